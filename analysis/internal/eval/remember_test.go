package eval_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/source"
)

func treeOf(files map[string]string) *source.Tree {
	tree := source.EmptyTree()
	for name, text := range files {
		tree = tree.Apply(source.Change{Path: name, Kind: source.SetBuffer, Text: text})
	}
	return tree
}

func postsInJSON(count int) string {
	posts := make([]string, count)
	for i := range posts {
		posts[i] = fmt.Sprintf(`{"slug": "p%d", "title": "Post %[1]d", "rank": %d, "tags": ["a"]}`, i, i*7%count)
	}
	return "[" + strings.Join(posts, ",\n") + "]"
}

func TestOnePostAmongManyTakesTheSameSteps(t *testing.T) {
	const all = "import posts from './posts.json';\n" +
		"const all = (least = 0) => posts.filter((p) => p.rank >= least).map((p) => ({ ...p }));\n"
	many := map[string]int{"call": 12_000} // Without the steps that its entries add, this passes the budget.
	for name, code := range map[string]string{
		"find":          "export const title = (slug) => posts.find((p) => p.slug === slug).title",
		"call":          "export const title = (slug) => all().find(({ slug: own }) => slug === own && true).title",
		"sort in place": "export const title = (slug) => all(0).sort((a, b) => b.rank - a.rank).filter((p) => p.slug === slug)[0].title",
		"copy and sort": "export const title = (slug) => { const l = [...posts].sort((a, b) => a.rank - b.rank); " +
			"return l[l.findIndex((p) => p.slug === slug)].title }",
		"includes": "export const title = (slug) => posts.map((p) => p.slug).includes(slug) ? 'Post ' + slug.slice(1) : ''",
		"loop": "function bySlug() { const m = {}; for (const p of posts) m[p.slug] = p; return m }\n" +
			"export const title = (slug) => bySlug()[slug].title",
	} {
		var steps []int
		for _, count := range []int{500, cmp.Or(many[name], 1500)} {
			x := index.SinglePass(treeOf(map[string]string{"posts.json": postsInJSON(count), "main.ts": all + code}))
			evaluator := eval.New(eval.Host{Resolver: modules.NewResolver(".")})
			for i, slug := range []facts.Text{"p3", "p150"} {
				in, before := evaluator.Start(x.View()), x.Computed()
				title, _ := in.Export("main.ts", "title")
				if got := in.Call(title, in.Parameter(slug)).Value.AsText(); got != "Post "+slug[1:] {
					t.Errorf("%s: the title of %s among %d is %s", name, slug, count, got)
				}
				if i == 1 {
					steps = append(steps, in.Steps()+1000*int(x.Computed()-before))
				}
			}
		}
		if steps[1] > steps[0] || steps[1] > 1000 {
			t.Errorf("%s: a second post takes %v steps", name, steps)
		}
	}
}

func TestARememberedResultIsEachCallersOwn(t *testing.T) {
	const dear = "function dear(extra = {}) { const l = []; for (let i = 0; i < 100; i++) l.push({ i }); " +
		"extra.seen = true; return { l, again: l } }\n"
	for code, want := range map[string]string{
		"const a = dear(); a.l.push(1); return [a.again.length, dear().l.length]":   "[101, 100]",
		"const a = dear(); a.l[0].i = 'changed'; return [a.l[0].i, dear().l[0].i]":  "['changed', 0]",
		"const extra = {}; dear(extra); return extra":                               "{seen: true}",
		"const a = dear().l; a.reverse(); return [a[0].i, dear().l[0].i, a.length]": "[99, 0, 100]",
	} {
		value := exportX(treeOf(map[string]string{"main.tsx": dear + "export const x = (() => { " + code + " })()"}))
		if got := show(value, 0); got != want {
			t.Errorf("%s gives %s, want %s", code, got, want)
		}
	}
}

func TestARememberedCallStillThrows(t *testing.T) {
	const code = "function dear() { for (let i = 0; i < 200; i++); throw 'gone' }\nexport const page = () => { dear(); return 1 }"
	evaluator, view := eval.New(eval.Host{Resolver: modules.NewResolver(".")}), index.New(treeOf(map[string]string{"a.ts": code})).View()
	for range 2 {
		in := evaluator.Start(view)
		page, _ := in.Export("a.ts", "page")
		if outcome := in.Call(page); len(outcome.Throws) != 1 || outcome.Throws[0].Maybe != nil || !outcome.Value.Vague() {
			t.Errorf("got %+v", outcome)
		}
	}
}

func TestAHostSuppliesModulesAndFilesWithTheirDependenciesAndPlaces(t *testing.T) {
	note := func(in *eval.Interpreter, name string) eval.Value {
		text := in.View().Read(name).Text
		return in.NewObject(eval.Property{
			Key:   "default",
			Value: eval.Text(facts.Text(text)).At(source.Span{File: name, End: len(text)}, "note"),
		})
	}
	evaluator := eval.New(eval.Host{
		Resolver: modules.NewResolver("."),
		File:     func(in *eval.Interpreter, name string) (eval.Value, bool) { return note(in, name), true },
		Module: func(in *eval.Interpreter, _, specifier string) (eval.Value, bool) {
			return note(in, "b.txt"), specifier == "virtual:b"
		},
	})
	read := index.NewSingle(func(v *index.View) eval.Value {
		value, _ := evaluator.Start(v).Export("main.ts", "x")
		return value
	})
	x := index.New(treeOf(map[string]string{
		"main.ts": "import a from './a.txt'; import b from 'virtual:b'; export const x = [a, b]", "a.txt": "one", "b.txt": "two",
	}))
	read.Get(x.View())
	edited := x.Tree().Apply(source.Change{Path: "a.txt", Kind: source.SetBuffer, Text: "three"})
	x.MoveTo(edited)
	value := read.Get(x.View())
	got, place := show(value, 0), value.Items()[0].Value.Trail()[0].Span
	if got != "['three', 'two']" || place != (source.Span{File: "a.txt", End: 5}) {
		t.Errorf("got %s from %v", got, place)
	}
}

func TestACycleIsUnknownFromEitherEnd(t *testing.T) {
	files := map[string]string{
		"a.ts": "import { b } from './b'; export const a = [b]; export const sound = ['fine']",
		"b.ts": "import { a, sound } from './a'; export const b = [a]; export const x = [a, sound]",
	}
	view, evaluator := index.New(treeOf(files)).View(), eval.New(eval.Host{Resolver: modules.NewResolver(".")})
	if x, _ := evaluator.Start(view).Export("b.ts", "x"); show(x, 0) != "[?, ['fine']]" {
		t.Errorf("got %s", show(x, 0))
	}
}

// smallBlog is some code over a hundred posts, whose calls share one index.
type smallBlog struct {
	*index.Index
	evaluator *eval.Evaluator
}

func newBlog(code string, host eval.Host) smallBlog {
	host.Resolver = modules.NewResolver(".")
	return smallBlog{index.SinglePass(treeOf(map[string]string{"posts.json": postsInJSON(100), "main.ts": code})), eval.New(host)}
}

func (b smallBlog) call(name string, ambient any) (text facts.Text, steps int) {
	in := b.evaluator.Start(b.View())
	in.SetAmbient(ambient)
	function, _ := in.Export("main.ts", name)
	return in.Call(function).Value.AsText(), in.Steps()
}

func TestAListOfAllPostsIsMadeOnceAndStaysEachCallersOwn(t *testing.T) {
	const code = "import posts from './posts.json';\n" +
		"const all = () => posts.filter((p) => p.rank >= 0).map((p) => ({ ...p })).filter((p) => p.title);\n" +
		"export const count = () => all().length;\n" +
		"export const changed = () => { const own = all(); own.push(1); own[0].title = 'x'; " +
		"return [own.length, own[0].title, all().length, all()[0].title].join() }"
	blog := newBlog(code, eval.Host{})
	if got, _ := blog.call("changed", nil); got != "101,x,100,Post 0" {
		t.Errorf("after a change to one caller's list: %s", got)
	}
	if got, steps := blog.call("count", nil); got != "100" || steps > 5 {
		t.Errorf("another caller counts %s posts in %d steps", got, steps)
	}
}

func TestACallIsRememberedForEachAmbientValueOnlyIfItAsksForThat(t *testing.T) {
	const code = "import posts from './posts.json';\n" +
		"const titles = () => posts.map((p) => p.title);\n" +
		"const localised = () => posts.map((p) => locale() + p.slug);\n" +
		"export const title = () => titles()[3];\n" +
		"export const path = () => localised()[3]"
	locale := func(in *eval.Interpreter, _ eval.Value, _ []eval.Value) (eval.Value, bool) {
		text, _ := in.Ambient().(facts.Text)
		return eval.Text(text), true
	}
	blog := newBlog(code, eval.Host{Call: locale})
	call := func(name string, ambient facts.Text) facts.Text {
		text, _ := blog.call(name, ambient)
		return text
	}
	english, before := call("title", "en/"), blog.Computed()
	if german := call("title", "de/"); english != "Post 3" || german != english || blog.Computed() != before {
		t.Errorf("the titles are %s and %s, the second after %d more queries", english, german, blog.Computed()-before)
	}
	if english, german := call("path", "en/"), call("path", "de/"); english != "en/p3" || german != "de/p3" {
		t.Errorf("the paths are %s and %s", english, german)
	}
}

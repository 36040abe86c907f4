package index

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"geo-lsp/analysis/source"
	"geo-lsp/internal/testsite"
)

func typing(name, text string) source.Change {
	return source.Change{Path: name, Kind: source.SetBuffer, Text: text}
}

func textOf(v *View, name string) string {
	if file := v.Read(name); file != nil {
		return file.Text
	}
	return ""
}

func (x *Index) apply(changes ...source.Change) {
	tree := x.tree.Apply(changes...)
	x.MoveTo(tree)
	_ = x.Settle(context.Background())
}

func (x *Index) size() (nodes int) {
	for _, table := range *x.tables.Load() {
		nodes += table.size()
	}
	return nodes
}

func TestAnEqualResultSparesItsReaders(t *testing.T) {
	length := NewQuery(func(v *View, name string) int { return len(textOf(v, name)) }).StopAtEqual()
	reader := NewQuery(func(v *View, _ string) int { return length.Get(v, "a") }).Watched()
	x := New(source.EmptyTree())
	x.apply(typing("a", "one"))
	reader.Get(x.View(), "r")

	x.apply(typing("a", "two"))
	if stale := reader.Forgotten(x); len(stale) > 0 {
		t.Errorf("an edit that kept the length forgot %v", stale)
	}
	x.apply(typing("a", "three"))
	if stale := reader.Forgotten(x); len(stale) != 1 || reader.Get(x.View(), "r") != 5 {
		t.Errorf("an edit that changed the length forgot %v", stale)
	}
}

func TestFailedLookUpsAndListingsAreDependencies(t *testing.T) {
	exists := NewQuery(func(v *View, name string) bool { return v.IsFile(name) })
	count := NewQuery(func(v *View, dir string) int { entries, _ := v.List(dir); return len(entries) })
	x := New(source.EmptyTree())
	exists.Get(x.View(), "dir/a")
	count.Get(x.View(), "dir")

	x.apply(typing("dir/a", ""))
	if !exists.Get(x.View(), "dir/a") || count.Get(x.View(), "dir") != 1 {
		t.Error("a new file went unnoticed")
	}
	before := x.Computed()
	x.apply(typing("dir/a", "text"))
	if exists.Get(x.View(), "dir/a"); count.Get(x.View(), "dir") != 1 || x.Computed() != before {
		t.Error("a file's text disturbed those who only asked whether it exists")
	}
}

func TestAPanicReachesEveryReaderUntilAnEditClearsIt(t *testing.T) {
	number := NewQuery(func(v *View, name string) int { return 10 / len(textOf(v, name)) })
	x := New(source.EmptyTree())
	for range 2 {
		func() {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			number.Get(x.View(), "a")
		}()
	}
	x.apply(typing("a", "xx"))
	if got := number.Get(x.View(), "a"); got != 5 {
		t.Errorf("got %d", got)
	}
}

func TestSweepingKeepsTheIndexFromGrowing(t *testing.T) {
	target := NewQuery(textOf)
	link := NewQuery(func(v *View, name string) string { return target.Get(v, textOf(v, name)) }).Watched()
	x := New(source.EmptyTree())
	for i := range 100 {
		x.apply(typing("page", "target"+strconv.Itoa(i)))
		link.Get(x.View(), "page")
		x.Sweep()
	}
	if x.size() != 4 {
		t.Errorf("%d nodes are left for two queries and their two files", x.size())
	}
}

func TestBulkyResultsAreLetGoButStillPassEditsOn(t *testing.T) {
	tree := NewQuery(textOf).Bulky()
	summary := NewQuery(func(v *View, name string) string { return tree.Get(v, name) + tree.Get(v, "shared") })
	x := New(source.EmptyTree())
	var names []string
	for i := range 2 * keptBulky {
		names = append(names, strconv.Itoa(i))
	}
	if _, err := Map(t.Context(), x, names, func(name string) string { return summary.Get(x.View(), name) }); err != nil {
		t.Fatal(err)
	}
	for name, recomputed := range map[string]int64{"0": 1, "shared": 0} {
		before := x.Computed()
		if tree.Get(x.View(), name); x.Computed()-before != recomputed {
			t.Errorf("%s was computed %d more times", name, x.Computed()-before)
		}
	}
	x.apply(typing("0", "reloaded"), typing("1", "let go"))
	if got := summary.Get(x.View(), "0") + ", " + summary.Get(x.View(), "1"); got != "reloaded, let go" {
		t.Errorf("got %q", got)
	}
}

// summing gives each file, which holds digits and the names of later files, a small sum
// over them, so that edits often leave a value equal and often change what it reads.
func summing() (get func(v *View, name string) int) {
	var plain, stopping Query[string, int]
	get = func(v *View, name string) int {
		if name[0]%3 == 0 {
			return plain.Get(v, name)
		}
		return stopping.Get(v, name)
	}
	sum := func(v *View, name string) (total int) {
		for _, char := range textOf(v, name) {
			if char <= '9' {
				total += int(char - '0')
			} else if total%2 == 0 {
				total += get(v, string(char))
			}
		}
		return total % 3
	}
	plain, stopping = NewQuery(sum), NewQuery(sum).StopAtEqual()
	return get
}

func TestAnyEditsEndAsAColdComputation(t *testing.T) {
	const files = "abcdefg"
	get := summing()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()

	testsite.Property(t, 500, func(rt *rapid.T) {
		x := New(source.EmptyTree())
		trees := []*source.Tree{x.Tree()}
		for range rapid.IntRange(1, 40).Draw(rt, "steps") {
			at := rapid.IntRange(0, len(files)-1).Draw(rt, "file")
			text := rapid.SliceOfN(rapid.SampledFrom(strings.Split("012"+files[at+1:], "")), 0, 4).Draw(rt, "text")
			tree := trees[len(trees)-1].Apply(typing(files[at:at+1], strings.Join(text, "")))
			trees = append(trees, tree)
			if rapid.IntRange(0, 5).Draw(rt, "go back") == 5 {
				tree = trees[rapid.IntRange(0, len(trees)-1).Draw(rt, "to")]
			}
			x.MoveTo(tree)
			if rapid.Bool().Draw(rt, "cancel") && errors.Is(x.Settle(cancelled), context.Canceled) {
				continue
			}
			if err := x.Settle(t.Context()); err != nil {
				rt.Fatal(err)
			}
			cold := SinglePass(tree).View()
			for _, name := range strings.Split(files, "") {
				if got, want := get(x.View(), name), get(cold, name); got != want {
					rt.Fatalf("%s is %d, want %d", name, got, want)
				}
			}
			if rapid.Bool().Draw(rt, "sweep") {
				x.Sweep()
			}
			if numbered := len(x.byID) - len(x.unused); numbered != x.size() {
				rt.Fatalf("%d nodes are kept, of which %d are in use", numbered, x.size())
			}
		}
	})
}

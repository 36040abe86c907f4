package nextjs

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax"
)

// affects is a set of the facts that a piece of code may change.
type affects uint8

const (
	affectsTitle affects = 1 << iota
	affectsDescription
	affectsRobots
	affectsCanonical
	affectsAlternates
	affectsLang
	affectsStatus

	affectsHead = affectsTitle | affectsDescription | affectsRobots | affectsCanonical | affectsAlternates
)

// mark is a place that may change a fact if it is rendered or run. Marks are
// found by syntax alone, so none is missed; rendering then tells which ones count.
type mark struct {
	affects affects
	doubt   facts.Doubt
	// export is the one export that leads to the mark, or "" if others may.
	export string
	// dormant is set in a server action or an event handler, which count only if rendering is seen to call them.
	dormant bool
	// toSignIn is set for a redirect that looks like a login check.
	toSignIn bool
}

func (m *mark) span() source.Span { return m.doubt.Span }

var marksOf = index.NewQuery(func(v *index.View, name string) []mark {
	module := modules.Load(v, name)
	if module.Err != nil {
		return []mark{{affects: affectsHead | affectsStatus, doubt: facts.DoubtFrom(module.Err, wholeFile(name))}}
	}
	finder := markFinder{Module: module, dormant: hasDirective(module, module.Root, "use server")}
	for _, statement := range module.Root.Children {
		finder.export = soleExport(module, statement)
		finder.visit(statement)
	}
	if modules.IsMarkdown(name) && tagHints(modules.ProseOfMDX(v.Read(name).Text))&hintMarks != 0 {
		finder.export = ""
		finder.add(affectsHead, nil, reason.CompetingTag, "%s writes a head tag")
	}
	return finder.marks
})

// soleExport names what a statement exports, if nothing else in its file uses that.
func soleExport(module *modules.Module, statement *syntax.Node) string {
	declaration := statement.Field("declaration")
	name := declaration.Field("name")
	if declaration.Kind() == "lexical_declaration" && len(slices.Collect(declaration.All("variable_declarator"))) == 1 {
		name = declaration.Child("variable_declarator").Field("name")
	}
	if name.Kind() != "identifier" || statement.Child("default") != nil || strings.Count(module.Text, module.Source(name)) > 1 {
		return ""
	}
	return module.Source(name)
}

func hasDirective(module *modules.Module, block *syntax.Node, directive string) bool {
	text, _ := module.StringValue(block.First().First())
	return text == directive && block.First().Kind() == "expression_statement"
}

type markFinder struct {
	*modules.Module
	marks   []mark
	export  string
	dormant bool
}

func (f *markFinder) add(what affects, n *syntax.Node, code reason.Code, format string) {
	f.marks = append(f.marks, mark{
		affects: what, export: f.export, dormant: f.dormant,
		doubt:    doubt(code, f.Span(n), format, path.Base(f.Path)),
		toSignIn: what == affectsStatus && signInPath().MatchString(f.Source(n)),
	})
}

func (f *markFinder) visit(n *syntax.Node) {
	dormant := f.dormant
	switch n.Kind() {
	case "ERROR":
		if hintsOf(f.Source(n))&hintMarks != 0 {
			f.add(affectsHead|affectsLang|affectsStatus, n, reason.SyntaxError, "%s has a syntax error near a head tag or a redirect")
		}
	case "jsx_element":
		if f.Source(n.First().Field("name")) == "svg" {
			return
		}
	case "string", "template_string":
		f.markup(n)
	case "pair":
		if name, _ := f.StringValue(n.Field("value")); f.Source(n.Field("key")) == "name" && strings.EqualFold(name, "robots") {
			f.add(affectsRobots, n, reason.CompetingTag, "%s may build a robots tag")
		}
	case "jsx_opening_element", "jsx_self_closing_element":
		f.element(n)
	case "jsx_attribute":
		name := f.Source(n.First())
		f.dormant = dormant || name == "action" || name == "formAction" || len(name) > 2 && name[:2] == "on" && name[2] <= 'Z'
	case "statement_block":
		f.dormant = dormant || hasDirective(f.Module, n, "use server")
	case "call_expression":
		f.call(n)
	case "export_statement":
		if from, _ := f.StringValue(n.Field("source")); from == "next/navigation" {
			f.add(affectsStatus, n, reason.Conditional, "%s passes on a function that may end the render")
		}
	}
	for _, child := range n.Children {
		f.visit(child)
	}
	f.dormant = dormant
}

// markup finds a tag that is written as a string, to be inserted as HTML.
func (f *markFinder) markup(n *syntax.Node) {
	text := f.Source(n)
	if strings.Contains(text, "<meta") && strings.Contains(text, "robots") {
		f.add(affectsRobots, n, reason.CompetingTag, "%s holds a robots tag as text")
	}
	if strings.Contains(text, "<link") && strings.Contains(text, "canonical") {
		f.add(affectsCanonical, n, reason.CompetingTag, "%s holds a canonical link as text")
	}
}

func (f *markFinder) call(n *syntax.Node) {
	callee := n.Field("function")
	name := f.Source(callee)
	if binding := f.Bindings[name]; binding != nil && binding.From != "" {
		name = binding.Imported
	}
	if callee.Kind() == "member_expression" {
		name = f.Source(callee.Field("property"))
		// Response.redirect and res.redirect make or send a response; they end no render.
		if owner := f.Bindings[f.Source(callee.Field("object"))]; interruptions[name] != 0 && (owner == nil || owner.From != "next/navigation") {
			return
		}
	}
	switch tag, _ := f.StringValue(n.Field("arguments").First()); {
	case interruptions[name] != 0, name == "protect", name == "redirectToSignIn":
		f.add(affectsStatus, n, reason.Conditional, "%s may call "+name+"()")
		f.marks[len(f.marks)-1].toSignIn = f.marks[len(f.marks)-1].toSignIn || name == "protect" || name == "unauthorized"
	case name == "useEffect":
		f.dormant = true
	case name == "createElement" && f.Source(callee.Field("object")) != "document" && (tag == "title" || tag == "meta" || tag == "link"):
		f.add(affectsHead, n, reason.CompetingTag, "%s may create a <"+tag+">")
	}
}

func (f *markFinder) element(opening *syntax.Node) {
	tag := f.Source(opening.Field("name"))
	var what affects
	switch tag {
	case "html", "Html":
		// The <Html> of an email library is no part of the page.
		if binding := f.Bindings[tag]; binding == nil || binding.From == "next/document" {
			f.add(affectsLang, opening, reason.CompetingTag, "%s may render another <html>")
		}
		return
	case "title":
		what = affectsTitle
	case "meta":
		what = f.byAttribute(opening, "name", metaAffects)
	case "link":
		what = f.byAttribute(opening, "rel", linkAffects)
		if language, unknown := literalAttribute(f.Module, opening, "hrefLang"); !unknown && language.node == nil {
			what &^= affectsAlternates
		}
	default:
		if name, _ := literalAttribute(f.Module, opening, "name"); strings.EqualFold(name.text, "robots") {
			f.add(affectsRobots, opening, reason.CompetingTag, "%s may render a robots tag")
		}
		if binding := f.Bindings[tag]; binding != nil && slices.Contains(headPackages, binding.From) && !strings.HasSuffix(tag, "JsonLd") {
			f.add(affectsHead, opening, reason.CompetingTag, "%s renders a package that writes head tags")
		}
	}
	if what != 0 {
		f.add(what, opening, reason.CompetingTag, "%s may render a <"+tag+"> of its own")
	}
}

func (f *markFinder) byAttribute(opening *syntax.Node, name string, classify func(facts.Text) affects) affects {
	value, unknown := literalAttribute(f.Module, opening, name)
	if unknown {
		return classify(facts.Hole)
	}
	return classify(facts.Text(value.text))
}

func metaAffects(name facts.Text) affects {
	switch {
	case !name.Whole():
		return affectsDescription | affectsRobots
	case strings.EqualFold(string(name), "description"):
		return affectsDescription
	case isNamedMeta(string(name)):
		return affectsRobots
	}
	return 0
}

func linkAffects(rel facts.Text) affects {
	switch words := strings.Fields(strings.ToLower(string(rel))); {
	case !rel.Whole():
		return affectsCanonical | affectsAlternates
	case slices.Contains(words, "canonical"):
		return affectsCanonical
	case slices.Contains(words, "alternate"):
		return affectsAlternates
	}
	return 0
}

// markSearch gathers the marks that a route file leads to.
type markSearch struct {
	view      *index.View
	routeFile string
	// thorough is off for a route that is in doubt anyway. A client component's
	// redirect, which nearly always waits for data, is then not looked into.
	thorough bool
	marks    []mark
}

func (s *markSearch) add(found reached) {
	if !s.thorough && found.hints&(hintClient|hintHeadTag) == hintClient && !s.mayOnlyRedirect(found.file) && !signInRedirects.Get(s.view, found.file) {
		return
	}
	for _, m := range marksOf.Get(s.view, found.file) {
		wanted := m.export == "" || slices.Contains(found.names, m.export) || slices.Contains(found.names, "*")
		if wanted && !slices.Contains(s.marks, m) {
			s.marks = append(s.marks, m)
		}
	}
}

// mayOnlyRedirect reports whether a file is the route's own, and so short that it may do nothing but redirect.
func (s *markSearch) mayOnlyRedirect(file string) bool {
	const short = 2 << 10
	return file == s.routeFile && len(s.view.Read(file).Text) < short
}

// signInRedirects says whether a file has a line that redirects to a login page.
var signInRedirects = index.NewQuery(func(v *index.View, name string) bool {
	for _, rest := range strings.Split(v.Read(name).Text, "redirect(")[1:] {
		if line, _, _ := strings.Cut(rest, "\n"); signInPath().MatchString(line) {
			return true
		}
	}
	return false
})

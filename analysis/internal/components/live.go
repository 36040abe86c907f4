package components

import (
	"slices"
	"strings"
	"unicode"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax"
)

// leadsToTags reports whether any of the code behind some symbols may write a head tag.
func (w *Walker) leadsToTags(v *index.View, symbols []modules.Symbol) bool {
	search := markSearch{Walker: w, view: v, thorough: true}
	w.eachReached(v, symbols, hintMarks, search.add)
	return slices.ContainsFunc(search.marks, writesTag)
}

func writesTag(m Mark) bool { return !m.dormant && m.Affects&head.AnyTag != 0 }

// Unseen lists the places that may write a tag though the render did not see them do so. Those are
// the marks in code that the components of some files refer to, outside the branches that did not run.
func (t *Tree) Unseen(files ...string) []Mark {
	search := liveSearch{Tree: t, done: map[liveCode]bool{}, found: t.hidden}
	for _, file := range files {
		module := modules.Load(t.view, file)
		if t.Opaque || module.Err != nil || module.Root.Broken() {
			search.export(modules.Symbol{File: file, Name: "default"}, false)
		}
	}
	return search.found
}

type liveSearch struct {
	*Tree
	done  map[liveCode]bool
	found []Mark
}

// liveCode is a declaration. blind is set if it is reached through an element that was not rendered, so that what
// the render saw of it elsewhere says nothing.
type liveCode struct {
	node  *syntax.Node
	blind bool
}

func (s *liveSearch) export(symbol modules.Symbol, blind bool) {
	if !modules.IsCode(symbol.File) || !s.walker.leadsToTags(s.view, []modules.Symbol{symbol}) {
		return
	}
	module := modules.Load(s.view, symbol.File)
	export := module.Exports[symbol.Name]
	if module.Err != nil || modules.IsMarkdown(symbol.File) {
		search := markSearch{Walker: s.walker, view: s.view, thorough: true}
		s.walker.eachReached(s.view, []modules.Symbol{symbol}, hintMarks, search.add)
		s.found = append(s.found, slices.DeleteFunc(search.marks, func(m Mark) bool { return !writesTag(m) })...)
		return
	}
	if export == nil || module.Root.Broken() {
		s.code(module, module.Root, blind)
		return
	}
	s.binding(module, export, blind)
	for statement := range module.Root.All("expression_statement") { // Such as Page.getLayout = ...
		s.code(module, statement, blind)
	}
}

func (s *liveSearch) binding(module *modules.Module, binding *modules.Binding, blind bool) {
	switch {
	case binding == nil:
	case binding.From != "":
		s.imported(module, modules.Import{Specifier: binding.From, Name: binding.Imported}, blind)
	case binding.Local != "" && module.Bindings[binding.Local] != binding:
		s.binding(module, module.Bindings[binding.Local], blind)
	default:
		s.code(module, binding.Declaration, blind)
	}
}

func (s *liveSearch) imported(module *modules.Module, imported modules.Import, blind bool) {
	for _, symbol := range s.walker.Resolver.Providers(s.view, module.Path, imported) {
		s.export(symbol, blind)
	}
}

func (s *liveSearch) code(module *modules.Module, code *syntax.Node, blind bool) {
	if code == nil || s.done[liveCode{code, blind}] {
		return
	}
	s.done[liveCode{code, blind}] = true
	marks := s.walker.marks.Get(s.view, module.Path)
	code.Walk(func(n *syntax.Node) bool {
		span := module.Span(n)
		seen := !blind && s.seen[span]
		if !blind && s.skipped[span] || n.Kind() == "jsx_closing_element" || n.Kind() == "import_statement" || isBrowserOnly(module, n) {
			return false
		}
		if !seen {
			s.addTagsAt(span, marks)
		}
		switch n.Kind() {
		case "jsx_opening_element", "jsx_self_closing_element":
			name, _, _ := strings.Cut(module.Source(n.Field("name")), ".")
			if name != "" && unicode.IsUpper(rune(name[0])) {
				s.binding(module, module.Bindings[name], !seen)
			}
			if seen {
				s.markSeen(module, n.Field("name"))
			}
		case "identifier", "shorthand_property_identifier":
			if n.Role() != "name" {
				s.binding(module, module.Bindings[module.Source(n)], blind)
			}
		case "call_expression":
			if seen {
				s.markSeen(module, n.Field("function"))
			}
			for _, specifier := range module.Loaded(n) {
				s.imported(module, modules.Import{Specifier: specifier, Name: "*"}, blind)
			}
		}
		return true
	})
}

// markSeen settles the mark on the name of a package's component or function that a model has answered for.
func (s *liveSearch) markSeen(module *modules.Module, name *syntax.Node) {
	s.seen[module.Span(name)] = true
}

// isBrowserOnly recognises a call that is given the option ssr: false.
func isBrowserOnly(module *modules.Module, n *syntax.Node) bool {
	if n.Kind() != "call_expression" {
		return false
	}
	for pair := range n.Field("arguments").Child("object").All("pair") {
		if key, _ := module.KeyName(pair.Field("key")); key == "ssr" && pair.Field("value").Kind() == "false" {
			return true
		}
	}
	return false
}

// Mentions reports whether any file that a route file leads to holds a word.
func (w *Walker) Mentions(v *index.View, files []string, word string) bool {
	seen := map[string]bool{}
	for ; len(files) > 0; files = files[1:] {
		if file := files[0]; !seen[file] {
			if seen[file] = true; mentions.Get(v, [2]string{file, word}) {
				return true
			}
			for _, symbol := range w.Outline(v, file).Imports {
				files = append(files, symbol.File)
			}
		}
	}
	return false
}

var mentions = index.NewQuery(func(v *index.View, asked [2]string) bool {
	file := v.Read(asked[0])
	return file != nil && strings.Contains(file.Text, asked[1])
}).StopAtEqual()

func (s *liveSearch) addTagsAt(span source.Span, marks []Mark) {
	for _, m := range marks {
		if m.Span() == span && writesTag(m) && !slices.Contains(s.found, m) {
			s.found = append(s.found, m)
		}
	}
}

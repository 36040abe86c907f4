package components

import (
	"slices"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/syntax"
)

// traits is what a file's syntax shows about how it renders. It has no positions, so most edits leave it equal.
type traits struct {
	// confirmed holds the hints that are true, of those that neither marks nor content settle.
	confirmed Hint
	// showsChildren is set when children are put straight into JSX or returned.
	showsChildren bool
	// namesLocale is set when some name in the code is about a locale.
	namesLocale bool
}

// Holds reports whether a file has what a hint stands for. It is parsed only if its bytes suggest so.
func (w *Walker) Holds(v *index.View, file string, wanted Hint) bool {
	hinted := w.Outline(v, file).Hints & wanted
	return hinted&plainHints != 0 || hinted != 0 && w.traits.Get(v, file).confirmed&wanted != 0
}

func (w *Walker) readTraits(v *index.View, file string) traits {
	module := modules.Load(v, file)
	if module == nil || module.Err != nil {
		return traits{}
	}
	f := traitFinder{Module: module, names: w.names, called: map[string]bool{}, parameters: map[string]bool{}}
	module.Root.Walk(f.visit)
	if f.called["useState"] && f.called["useEffect"] {
		f.confirmed |= hintEffect
	}
	if f.exportsIndirectly() {
		f.confirmed |= hintIndirectDefault
	}
	return f.traits
}

type traitFinder struct {
	*modules.Module
	traits
	names              *Framework
	called, parameters map[string]bool
}

func (f *traitFinder) visit(n *syntax.Node) bool {
	switch n.Kind() {
	case "import_statement":
		if slices.ContainsFunc(f.ImportsOf(n), f.names.readsRequest) {
			f.confirmed |= HintRequest
		}
	case "call_expression":
		f.called[importedName(f.Module, n.Field("function"))] = true
	case "pair":
		f.option(n)
	case "jsx_opening_element":
		if importedName(f.Module, n.Field("name")) == "Suspense" {
			f.confirmed |= HintSuspense
		}
	case "jsx_expression", "return_statement":
		f.showsChildren = f.showsChildren || importedName(f.Module, n.First().Unwrap()) == "children"
	case "identifier", "property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		f.namesLocale = f.namesLocale || anyOf(wordsOf(f.Source(n)), []string{"locale", "locales", "localized", "lang", "lng"})
	}
	if f.readsQuery(n) {
		f.confirmed |= HintSearchParams
	}
	return true
}

func (f *traitFinder) option(pair *syntax.Node) {
	key, _ := f.KeyName(pair.Field("key"))
	switch value, _ := f.StringValue(pair.Field("value").Unwrap()); {
	case key == "cache" && value == "no-store":
		f.confirmed |= HintRequest
	case key == "ssr" && f.imports(f.names.Lazy):
		f.confirmed |= hintBrowserOnly
	}
}

func (f *traitFinder) imports(specifier string) bool {
	for _, binding := range f.Bindings {
		if binding.From == specifier {
			return true
		}
	}
	return false
}

// readsQuery reports whether a node takes the query out of a function's first parameter.
func (f *traitFinder) readsQuery(n *syntax.Node) bool {
	switch {
	case syntax.IsFunction(n):
		parameters := modules.Parameters(n)
		if len(parameters) == 0 {
			return false
		}
		f.parameters[f.Source(parameters[0])] = true
		return f.takesQuery(parameters[0])
	case n.Kind() == "member_expression":
		return f.Source(n.Field("property")) == f.names.QueryProp && f.parameters[f.Source(n.Field("object"))]
	case n.Kind() == "variable_declarator":
		value := n.Field("value").Unwrap()
		if value.Kind() == "await_expression" {
			value = value.First()
		}
		return f.takesQuery(n.Field("name")) && f.parameters[f.Source(value)]
	}
	return false
}

func (f *traitFinder) takesQuery(pattern *syntax.Node) bool {
	return pattern.Kind() == "object_pattern" && slices.ContainsFunc(pattern.Children, func(entry *syntax.Node) bool {
		return f.Source(entry) == f.names.QueryProp || f.Source(entry.First()) == f.names.QueryProp
	})
}

func (f *traitFinder) exportsIndirectly() bool {
	export := f.Exports["default"]
	if export == nil {
		return f.Whole != nil
	}
	if local := f.Bindings[export.Local]; local != nil {
		export = local
	}
	value := export.Declaration
	if value.Kind() == "variable_declarator" {
		value = value.Field("value")
	}
	value = value.Unwrap()
	return !syntax.IsFunction(value) && value.Kind() != "class_declaration" && value.Kind() != "class"
}

// importedName is what an expression is called where it comes from: the property of a member, or the name before any `as`.
func importedName(module *modules.Module, n *syntax.Node) string {
	if n.Kind() == "member_expression" {
		return module.Source(n.Field("property"))
	}
	name := module.Source(n)
	if binding := module.Bindings[name]; binding != nil && binding.From != "" && binding.Imported != "default" {
		return binding.Imported
	}
	return name
}

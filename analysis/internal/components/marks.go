package components

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax"
)

// Mark is a place that may change a fact if it is rendered or run. Marks are
// found by syntax alone; rendering then tells which ones count.
type Mark struct {
	Affects head.Kind
	Doubt   facts.Doubt
	// export is the one export that leads to the mark, or "" if others may.
	export string
	// dormant is set in a server action or an event handler, which count only if rendering is seen to call them.
	dormant bool
	// ToSignIn is set for a redirect that looks like a login check.
	ToSignIn bool
	// InHelper is set in a declaration that holds no JSX, and so does its work for its caller.
	InHelper bool
}

// Span returns the place.
func (m *Mark) Span() source.Span { return m.Doubt.Span }

func (w *Walker) readMarks(v *index.View, name string) []Mark {
	module := modules.Load(v, name)
	if module.Err != nil {
		return []Mark{{Affects: head.AnyTag | head.Status, Doubt: facts.DoubtFrom(module.Err, source.Span{File: name})}}
	}
	f := markFinder{Module: module, names: w.names, markPlace: markPlace{dormant: modules.HasDirective(module.Text, "use server")}}
	f.powerOf = func(imported modules.Import) power { return w.powerOfImport(v, name, imported) }
	for _, statement := range module.Root.Children {
		first := len(f.marks)
		if f.visit(statement); len(f.marks) > first {
			f.describe(f.marks[first:], statement)
		}
	}
	if modules.IsMarkdown(name) {
		f.prose(modules.ProseOfMDX(v.Read(name).Text))
	}
	return f.marks
}

// describe tells the marks of a top-level statement what they are part of.
func (f *markFinder) describe(marks []Mark, statement *syntax.Node) {
	holdsJSX := false
	statement.Walk(func(n *syntax.Node) bool {
		holdsJSX = holdsJSX || isElement(n)
		return !holdsJSX
	})
	export := f.soleExport(statement)
	for i := range marks {
		marks[i].export, marks[i].InHelper = export, !holdsJSX
	}
}

// soleExport names what a statement exports, if nothing else in its file uses that.
func (f *markFinder) soleExport(statement *syntax.Node) string {
	declaration := statement.Field("declaration")
	name := declaration.Field("name")
	if declaration.Kind() == "lexical_declaration" && len(slices.Collect(declaration.All("variable_declarator"))) == 1 {
		name = declaration.Child("variable_declarator").Field("name")
	}
	if name.Kind() != "identifier" || statement.Child("default") != nil || modules.IsMarkdown(f.Path) {
		return ""
	}
	if f.uses == nil {
		f.uses = map[string]int{}
		f.Root.Walk(func(n *syntax.Node) bool {
			if n.Kind() == "identifier" || n.Kind() == "shorthand_property_identifier" {
				f.uses[f.Source(n)]++
			}
			return true
		})
	}
	// Code with a syntax error may hide a use.
	if f.uses[f.Source(name)] > 1 || f.Root.Broken() {
		return ""
	}
	return f.Source(name)
}

// codeSpan matches inline code, in which a tag is only text.
var codeSpan = regexp.MustCompile("`[^`\n]*`")

// prose marks what the text of an MDX file may render. It is not parsed, so whatever looks like a tag counts.
func (f *markFinder) prose(text string) {
	const tags = hintHeadTag | hintHTMLComponent
	if tagHints(text)&tags != 0 && tagHints(codeSpan.ReplaceAllString(text, ""))&tags != 0 {
		f.add(head.AnyTag, nil, reason.CompetingTag, "%s writes a head tag")
	}
	for statement := range f.Root.All("import_statement") {
		for _, imported := range f.ImportsOf(statement) {
			f.usePackage(statement, imported)
		}
	}
}

func hasDirective(module *modules.Module, block *syntax.Node, directive string) bool {
	text, _ := module.StringValue(block.First().First())
	return text == directive && block.First().Kind() == "expression_statement"
}

type markFinder struct {
	*modules.Module
	markPlace
	names   *Framework
	powerOf func(modules.Import) power
	marks   []Mark
	// uses counts each name in the file.
	uses map[string]int
}

// markPlace is what the code around a node says about it.
type markPlace struct {
	dormant, inDrawing, inAsync bool
	// awaited is set within the callee of a call that may be waited for.
	awaited bool
	// returned is the expression that the function gives back.
	returned *syntax.Node
}

// add records a mark. The first verb of the format takes the file's name.
func (f *markFinder) add(what head.Kind, n *syntax.Node, code reason.Code, format string, arguments ...any) *Mark {
	f.marks = append(f.marks, Mark{
		Affects: what, dormant: f.dormant,
		Doubt:    facts.Doubtf(code, f.Span(n), format, append([]any{path.Base(f.Path)}, arguments...)...),
		ToSignIn: what == head.Status && NamesSignIn(f.Source(n)),
	})
	return &f.marks[len(f.marks)-1]
}

func (f *markFinder) visit(n *syntax.Node) {
	if n.Kind() == "import_statement" && !n.Broken() || n.Kind() == "jsx_closing_element" {
		return
	}
	outer := f.markPlace
	f.enter(n)
	f.inspect(n)
	callee, awaited := f.awaitedCallee(n), f.awaited && n.Kind() == "member_expression"
	for _, child := range n.Children {
		f.awaited = awaited || child == callee
		f.visit(child)
	}
	f.markPlace = outer
}

// enter notes what a node means for the code inside it.
func (f *markFinder) enter(n *syntax.Node) {
	switch n.Kind() {
	case "jsx_element":
		f.inDrawing = hostName(f.Module, n) != "foreignObject" && (f.inDrawing || isDrawing(f.Module, n))
	case "jsx_attribute":
		name := f.Source(n.First())
		f.dormant = f.dormant || name == "action" || name == "formAction" || len(name) > 2 && name[:2] == "on" && name[2] <= 'Z'
	case "statement_block":
		f.dormant = f.dormant || hasDirective(f.Module, n, "use server")
	case "return_statement":
		f.returned = n.First().Unwrap()
	case "call_expression":
		f.dormant = f.dormant || importedName(f.Module, n.Field("function")) == "useEffect"
	}
	if syntax.IsFunction(n) {
		f.inAsync, f.returned = n.Child("async") != nil, n.Field("body").Unwrap()
	}
}

func (f *markFinder) inspect(n *syntax.Node) {
	switch n.Kind() {
	case "ERROR":
		if hints := f.names.scan(f.Source(n), ""); hints&hintMarks != 0 || hints&hintHTMLComponent != 0 && f.isOfPage("Html") {
			f.add(head.AnyTag|head.Lang|head.Status, n, reason.SyntaxError, "%s has a syntax error near a head tag or a redirect")
		}
	case "string", "template_string":
		f.markup(n)
	case "pair":
		key, _ := f.KeyName(n.Field("key"))
		if name, _ := f.StringValue(n.Field("value")); key == "name" && strings.EqualFold(name, "robots") {
			f.add(head.Robots, n, reason.CompetingTag, "%s may build a robots tag")
		}
	case "jsx_opening_element", "jsx_self_closing_element":
		f.element(n)
	case "identifier", "shorthand_property_identifier":
		f.reference(n)
	case "member_expression":
		f.member(n)
	case "call_expression":
		f.call(n)
	case "export_statement":
		f.reexport(n)
	}
}

func (f *markFinder) reexport(statement *syntax.Node) {
	for _, imported := range f.ImportsOf(statement) {
		if f.names.isNavigation(imported.Specifier) && (imported.Name == "*" || f.names.Interruptions[imported.Name] != 0) {
			f.add(head.Status, statement, reason.Conditional, "%s passes on a function that may end the render")
		}
		f.awaited = true // Whoever imports it may wait for it.
		f.usePackage(statement, imported)
	}
}

// markup finds a tag that is written as a string, to be inserted as HTML.
func (f *markFinder) markup(n *syntax.Node) {
	text := f.Source(n)
	holds := func(tag, word string) bool {
		return strings.Contains(text, tag) && strings.Contains(strings.ToLower(text), word)
	}
	if holds("<meta", "robots") {
		f.add(head.Robots, n, reason.CompetingTag, "%s holds a robots tag as text")
	}
	if holds("<link", "canonical") {
		f.add(head.Canonical, n, reason.CompetingTag, "%s holds a canonical link as text")
	}
}

func (f *markFinder) call(n *syntax.Node) {
	callee := n.Field("function")
	name, owner := importedName(f.Module, callee), f.Source(callee.Field("object"))
	// Response.redirect and res.redirect make or send a response; they end no render.
	interrupts := f.names.Interruptions[name] != 0 && (owner == "" || f.Bindings[owner] != nil && f.names.isNavigation(f.Bindings[owner].From))
	imported := f.Bindings[f.Source(callee)]
	changesSession := slices.Contains(sessionCalls, name) && imported != nil && imported.Imported == name &&
		f.inAsync && !f.Client && f.names.isRouteFile(f.Path)
	switch tag, _ := f.StringValue(n.Field("arguments").First()); {
	case interrupts, changesSession, slices.Contains(loginCalls, name):
		m := f.add(head.Status, n, reason.Conditional, "%s may call %s()", name)
		m.Doubt.Aside = f.names.Interruptions[name] == 404
		m.ToSignIn = m.ToSignIn || name == "unauthorized" || slices.Contains(loginCalls, name)
	case name == "createElement" && !strings.HasSuffix(owner, "document") && (tag == "title" || tag == "meta" || tag == "link"):
		f.add(head.AnyTag, n, reason.CompetingTag, "%s may create a <%s>", tag)
	}
	f.loginOption(n)
	for _, specifier := range f.Loaded(n) {
		if whole := (modules.Import{Specifier: specifier, Name: "*"}); f.names.isNavigation(specifier) {
			f.add(head.Status, n, reason.Conditional, "%s loads functions that may end the render")
		} else {
			f.awaited = true
			f.usePackage(n, whole)
		}
	}
}

func (f *markFinder) element(opening *syntax.Node) {
	tag := f.Source(opening.Field("name"))
	var what head.Kind
	switch tag {
	case "html", "Html":
		if f.isOfPage(tag) {
			f.add(head.Lang, opening, reason.CompetingTag, "%s may render another <html>")
		}
		return
	case "title":
		if !f.inDrawing {
			what = head.Title
		}
	case "meta":
		what = head.MetaKind(f.attributeText(opening, "name"), f.attributeText(opening, "property"))
	case "link":
		language, unknown := literalAttribute(f.Module, opening, "hrefLang")
		what = head.LinkKind(f.attributeText(opening, "rel"), unknown || language.node != nil)
	default:
		if standsForHTML(f.Module, opening) {
			f.add(head.Lang, opening, reason.CompetingTag, "%s may render another <html>")
		}
		if name, _ := literalAttribute(f.Module, opening, "name"); strings.EqualFold(name.text, "robots") {
			f.add(head.Robots, opening, reason.CompetingTag, "%s may render a robots tag")
		}
	}
	if what != 0 {
		f.add(what, opening, reason.CompetingTag, "%s may render a <%s> of its own", tag)
	}
}

// isOfPage tells the <Html> of a page from that of an email library.
func (f *markFinder) isOfPage(tag string) bool {
	binding := f.Bindings[tag]
	return binding == nil || binding.From == f.names.Document
}

// standsForHTML picks a component of a design system that is told to be the <html>.
func standsForHTML(module *modules.Module, opening *syntax.Node) bool {
	as, _ := literalAttribute(module, opening, "as")
	return as.text == "html"
}

func (f *markFinder) attributeText(opening *syntax.Node, name string) facts.Text {
	value, unknown := literalAttribute(f.Module, opening, name)
	if unknown {
		return facts.Hole
	}
	return facts.Text(value.text)
}

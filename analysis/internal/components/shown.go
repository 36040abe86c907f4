package components

import (
	"cmp"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/source"
)

// Shown is what a route file's component puts into the body that syntax alone does not tell.
type Shown struct {
	// Links lists the links whose targets are computed, where those come out known.
	Links []facts.Link
	// Bodies lists the content files whose prose is rendered.
	Bodies []string
}

// Source returns the one content file that is rendered, or "".
func (s *Shown) Source() string {
	if len(s.Bodies) != 1 {
		return ""
	}
	return s.Bodies[0]
}

// The most items of one list that are followed, for any page and for one of the many URLs of a pattern.
// A sidebar that lists all posts would otherwise cost the square of their number.
const (
	mostItems         = maxRendered
	mostItemsOfOneURL = 24
)

// shower walks the tree that a component returns, through the components that compute links or render prose.
type shower struct {
	*Walker
	Shown
	view               *index.View
	in                 *eval.Interpreter
	mostItems, visited int
	// passed lists the bodies that have only gone into some unknown child, which may as well be a count of their words.
	passed []string
}

// Show runs a route file's component. oneOfMany is set for one URL of a route with parameters.
func (w *Walker) Show(v *index.View, file string, call Call, oneOfMany bool) *Shown {
	s := &shower{Walker: w, view: v, in: w.Evaluator.Start(v), mostItems: mostItems}
	if modules.IsMarkdown(file) {
		return &Shown{Bodies: []string{file}}
	}
	if oneOfMany {
		s.mostItems = mostItemsOfOneURL
	} else if !w.MayShow(v, file) {
		return &Shown{}
	}
	if component, found := s.in.Export(file, "default"); found {
		s.noteBody(component)
		s.walk(s.in.Call(component, call.Props(s.in)).Value.Awaited(), true, 0)
	}
	if s.Bodies == nil && len(s.passed) == 1 && oneOfMany {
		s.Bodies = s.passed
	}
	if s.in.Assumed() != nil { // Nothing would say that these are only a best reading.
		s.Links = nil
	}
	return new(s.Shown)
}

// ReadsContent reports whether a route file, or any that it imports, reads the repository's files or a collection.
func (w *Walker) ReadsContent(v *index.View, file string) (found bool) {
	w.eachBehind(v, file, hintContent, func(behind reached) {
		found = found || modules.IsMarkdown(behind.file) || slices.ContainsFunc(w.Resolver.Imports(v, behind.file), importsContent)
	})
	return found
}

// MayShow reports whether Show can find anything for a route file that has only one URL.
func (w *Walker) MayShow(v *index.View, file string) bool {
	found := modules.IsMarkdown(file)
	w.eachBehind(v, file, hintUnknownLink|hintProse, func(behind reached) { found = found || w.shows(v, behind) })
	return found
}

func (w *Walker) leadsToShown(v *index.View, symbols []modules.Symbol) (found bool) {
	w.eachReached(v, symbols, hintUnknownLink|hintProse, func(behind reached) { found = found || w.shows(v, behind) })
	return found
}

func (w *Walker) shows(v *index.View, behind reached) bool {
	return behind.hints&hintProse != 0 && w.showsProse.Get(v, behind.file) ||
		behind.hints&hintUnknownLink != 0 && w.contents.Get(v, behind.file).hidesLinks
}

func importsContent(imported modules.Import) bool {
	name := strings.TrimPrefix(imported.Specifier, "node:")
	return name == "fs" || strings.HasPrefix(name, "fs/") || strings.HasSuffix(name, "/content") || strings.HasSuffix(name, ".source") ||
		hintIf(everyHint, name, "contentlayer", "content-collections", "velite", "fumadocs-core", "nextra/pages") != 0
}

// rendersProse knows the packages that turn Markdown into elements by their names.
func rendersProse(imported modules.Import) bool {
	return hintIf(everyHint, imported.Specifier, "mdx", "markdown", "markdoc", "remark", "contentlayer", "nextra", "fumadocs") != 0
}

// proseWords are how code without a package puts HTML or compiled MDX on a page.
var proseWords = []string{"InnerHTML", "new Function"}

// proseHints tells from a file's name and imports whether it may read content, and whether it may render it.
func proseHints(name string, imports []modules.Import) (hints Hint) {
	if modules.IsMarkdown(name) {
		return hintContent | hintProse
	}
	for i, imported := range imports {
		switch {
		case i > 0 && imported.Specifier == imports[i-1].Specifier:
		case importsContent(imported):
			hints |= hintContent | hintProse
		case rendersProse(imported):
			hints |= hintProse
		}
	}
	return hints
}

func (w *Walker) readShowsProse(v *index.View, file string) bool {
	return (proseHints(file, w.Resolver.Imports(v, file))|hintIf(hintProse, v.Read(file).Text, proseWords...))&hintProse != 0
}

func (s *shower) noteBody(value eval.Value) bool {
	file := value.Body()
	if file != "" && content.IsProse(file) && !slices.Contains(s.Bodies, file) {
		s.Bodies = append(s.Bodies, file)
	}
	return file != ""
}

// walk goes through what is rendered. sure is off under a condition that is not known.
func (s *shower) walk(value eval.Value, sure bool, depth int) {
	if s.visited++; s.visited > maxRendered || depth > maxRenderDepth {
		return
	}
	switch choices := value.Choices(); {
	case len(choices) > 1:
		for _, choice := range choices {
			s.walk(choice, false, depth+1)
		}
	case value.Kind == eval.List:
		items := value.Items()
		for _, item := range items[:min(len(items), s.mostItems)] {
			s.walk(item.Value, sure && item.Gap == nil, depth+1)
		}
	case value.Kind == eval.Element:
		s.element(value.JSX(), sure, depth+1)
	case value.Vague() && content.IsProse(value.Body()) && !slices.Contains(s.passed, value.Body()):
		s.passed = append(s.passed, value.Body())
	}
}

func (s *shower) element(e eval.JSX, sure bool, depth int) {
	var imported modules.Import
	if binding := e.Module.Bindings[strings.Split(e.Tag, ".")[0]]; binding != nil && !e.Local() {
		imported = modules.Import{Specifier: binding.From, Name: binding.Imported}
	}
	switch {
	case e.Tag == "script" || e.Tag == "svg" || isEmailPackage(imported.Specifier):
		return
	case e.Tag == "a" || imported.Specifier == s.names.Link:
		s.link(e, sure)
	case !e.IsComponent():
		if html, _ := literalAttribute(e.Module, e.Opening, "dangerouslySetInnerHTML"); html.node != nil {
			s.noteBody(s.in.Passed(e, "dangerouslySetInnerHTML").Get("__html"))
		}
	case s.localisedLink(e, sure):
	case s.component(e, imported, sure, depth):
		return
	}
	s.walk(s.in.Children(e), sure, depth)
}

// component reports whether it has dealt with the element's children too.
func (s *shower) component(e eval.JSX, imported modules.Import, sure bool, depth int) bool {
	isOwn := imported.Specifier == "" || s.Resolver.Resolve(s.view, e.Module.Path, imported.Specifier).Package == ""
	if imported.Specifier != "" && isOwn && !s.leadsToShown(s.view, s.Resolver.Providers(s.view, e.Module.Path, imported)) {
		return false
	}
	component := s.in.Component(e)
	switch {
	case s.noteBody(component):
	case component.Kind == eval.Function:
		s.walk(s.in.Call(component, s.in.Props(e)).Value.Awaited(), sure, depth)
		return true
	case isOwn || rendersProse(imported):
		props, _ := s.in.Props(e).Properties()
		for _, prop := range props {
			s.noteBody(prop.Value)
		}
	}
	return false
}

func (s *shower) link(e eval.JSX, sure bool) {
	written, computed := literalAttribute(e.Module, e.Opening, "href")
	if masked, _ := literalAttribute(e.Module, e.Opening, "as"); !computed || masked.node != nil {
		return // Syntax has found it, or the URL is another.
	}
	href := s.in.Attribute(e, "href")
	target, known := href.Whole()
	if !known || !isInternal(target, s.ownHost()) {
		return
	}
	// A target that is written out is wrong wherever it is shown. One that is put together may never be.
	place, verbatim := s.placeOf(href, target)
	if !verbatim && !sure {
		return
	}
	if !verbatim {
		place = e.Module.Span(cmp.Or(written.node, e.Opening))
	}
	if e.Tag != "a" && strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//") {
		target = s.BasePath(s.view) + target
	}
	s.Links = append(s.Links, facts.Link{URL: facts.Text(target), Span: place})
}

// LinkTarget is the property by which a modelled link component says where it leads: a function of its href and its locale.
const LinkTarget = "\x00link target"

// localisedLink reports whether an element is such a link.
func (s *shower) localisedLink(e eval.JSX, sure bool) bool {
	written, computed := literalAttribute(e.Module, e.Opening, "href")
	if written.node == nil || !strings.Contains(e.Tag, "Link") {
		return false
	}
	locate := s.in.Member(s.in.Component(e), LinkTarget)
	if locate.Kind != eval.Function {
		return false
	}
	href := s.in.Attribute(e, "href")
	target, known := s.in.Call(locate, href, s.in.Attribute(e, "locale")).Value.Whole()
	place, verbatim := s.placeOf(href, string(href.AsText()))
	if !verbatim || !computed {
		place = e.Module.Span(written.node)
	}
	if known && isInternal(target, s.ownHost()) && (sure || verbatim || !computed) {
		if strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//") {
			target = s.BasePath(s.view) + target
		}
		s.Links = append(s.Links, facts.Link{URL: facts.Text(target), Span: place})
	}
	return true
}

// placeOf finds where a target is written out in full.
func (s *shower) placeOf(href eval.Value, target string) (source.Span, bool) {
	at := head.SpanOf(href, source.Span{})
	if at.End == 0 {
		return at, false
	}
	const longestLine = 1000
	file := s.view.Read(at.File)
	return at, file != nil && at.End <= len(file.Text) && at.End-at.Start < longestLine && strings.Contains(file.Text[at.Start:at.End], target)
}

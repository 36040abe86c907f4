package nextjs

import (
	"encoding/json"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// rendering is what one route file's component does that bears on the facts.
type rendering struct {
	file string
	tags []headTag
	// thrown lists the calls that may end the render, in order.
	thrown []interruption
	// unseen lists the marks that rendering neither reached nor ruled out.
	unseen []mark
}

// headTag is a <title>, <meta>, <link> or <html> that is rendered.
type headTag struct {
	affects affects
	// name is the name of a <meta>, or the language of a <link>.
	name    string
	content facts.Tag
	span    source.Span
	maybe   []facts.Doubt
	// inNextHead is set inside next/head, which works only in the Pages Router.
	inNextHead bool
}

// interruption is a redirect, a not-found or an error that is thrown.
type interruption struct {
	// status is 0 for an error.
	status   int
	location facts.Text
	span     source.Span
	maybe    []facts.Doubt
	// late is set when the response may have begun by then: in a nested component or in generateMetadata.
	late bool
	file string
}

func (r *rendering) addThrows(throws []eval.Throw, file string, late bool) {
	for _, thrown := range throws {
		status, _ := thrown.Value.Get("status").Int()
		r.thrown = append(r.thrown, interruption{status, thrown.Value.Get("location").AsText(), thrown.Span, thrown.Maybe, late, file})
	}
}

// layoutKey identifies a layout with its parameters, so that the routes under it share one rendering.
type layoutKey struct {
	File     string
	Segments []string
	Values   parameters
	InDoubt  bool
}

func (q *request) renderItems(items []item) (all []*rendering) {
	for _, it := range items {
		p := q.propsFor(it)
		if it.isLeaf {
			if it.file != "" {
				all = append(all, q.render(q.view, it.file, p))
			}
			continue
		}
		values := parameters{}
		for _, segment := range p.segments {
			values[parameterName(segment)] = q.parameters[parameterName(segment)]
		}
		for _, file := range []string{it.file, it.folder.template} {
			if file != "" {
				key, _ := json.Marshal(layoutKey{file, p.segments, values, p.inDoubt}) // Strings always encode.
				all = append(all, q.layouts.Get(q.view, string(key)))
			}
		}
	}
	return all
}

func (a *adapter) renderLayout(v *index.View, encoded string) *rendering {
	var key layoutKey
	_ = json.Unmarshal([]byte(encoded), &key) // renderItems wrote it.
	return a.render(v, key.File, props{segments: key.Segments, values: key.Values, inDoubt: key.InDoubt, promised: a.settings.Get(v, "").behaves.Major >= 16})
}

// render follows a route file's component, if anything behind it could change a fact.
func (a *adapter) render(v *index.View, file string, p props) *rendering {
	search := markSearch{view: v, routeFile: file, thorough: !p.inDoubt}
	a.eachBehind(v, file, hintMarks, search.add)
	marks := search.marks
	if len(marks) == 0 && (p.inDoubt || a.outlines.Get(v, file).hints&hintThrow == 0) {
		return &rendering{file: file}
	}
	r := &renderer{adapter: a, view: v, in: a.evaluator.Start(v), rendering: &rendering{file: file}}
	r.follows = func(importer string, imported modules.Import) bool {
		search.marks = nil
		a.eachReached(v, a.resolver.Providers(v, importer, imported), hintMarks, search.add)
		return slices.ContainsFunc(search.marks, func(m mark) bool { return !m.dormant })
	}
	// Settling a condition is dear, and for a route that is in doubt anyway it would prove nothing.
	if p.inDoubt && !slices.ContainsFunc(marks, func(m mark) bool { return m.affects != affectsStatus && m.span().File == file }) {
		r.in.Follows = r.follows
	}
	if component, found := r.in.Export(file, "default"); found && !modules.IsMarkdown(file) {
		r.walk(r.evaluate(place{}, false, func() eval.Value { return r.in.Call(component, p.build(r.in, file)) }), place{})
	}
	for _, m := range marks {
		if !m.dormant && m.export != "generateMetadata" && (m.affects != affectsLang || m.span().File == file) && !r.settles(m) {
			r.unseen = append(r.unseen, m)
		}
	}
	return r.rendering
}

// renderer walks the tree that a component returns.
type renderer struct {
	*adapter
	*rendering
	view *index.View
	in   *eval.Interpreter
	// follows decides whether an imported component is worth calling.
	follows func(importer string, imported modules.Import) bool
	// visit, if set, sees everything that is rendered, and the components that are not followed.
	visit   func(value eval.Value, opaque bool)
	visited int
}

// place is where in the tree the walk is.
type place struct {
	maybe      []facts.Doubt
	depth      int
	inNextHead bool
}

// maxRendered and maxRenderDepth bound the walk; what lies beyond stays unseen.
const (
	maxRendered    = 20_000
	maxRenderDepth = 200
)

func (r *renderer) settles(m mark) bool {
	at := m.span()
	seen := slices.ContainsFunc(r.tags, func(tag headTag) bool { return tag.span == at }) ||
		slices.ContainsFunc(r.thrown, func(i interruption) bool { return i.span == at })
	// A branch of the route's own file that a known condition left out stays out, unless its function is also passed on.
	return seen || at.File == r.file && slices.ContainsFunc(r.in.Skipped, func(skipped source.Span) bool {
		return skipped.File == at.File && skipped.Start <= at.Start && at.End <= skipped.End
	})
}

// evaluate runs one request of the interpreter and records what it throws.
func (r *renderer) evaluate(at place, late bool, run func() eval.Value) eval.Value {
	value := run().Awaited()
	for i := range r.in.Throws {
		r.in.Throws[i].Maybe = append(slices.Clip(r.in.Throws[i].Maybe), at.maybe...)
	}
	r.addThrows(r.in.Throws, r.file, late)
	r.in.Throws = nil
	return value
}

func (r *renderer) walk(value eval.Value, at place) {
	if r.visited++; r.visited > maxRendered || at.depth > maxRenderDepth {
		return
	}
	at.depth++
	switch choices := value.Choices(); {
	case len(choices) > 1:
		at.maybe = append(slices.Clip(at.maybe), value.Doubts()...)
		for _, choice := range choices {
			r.walk(choice, at)
		}
	case value.Kind == eval.List:
		for _, item := range value.Items() {
			inner := at
			inner.maybe = append(slices.Clip(at.maybe), item.Gap...)
			r.walk(item.Value, inner)
		}
	case value.Kind == eval.Element:
		r.element(value, at)
	case r.visit != nil:
		r.visit(value, value.Vague())
	}
}

func (r *renderer) element(value eval.Value, at place) {
	e := value.JSX()
	binding := e.Module.Bindings[strings.Split(e.Tag, ".")[0]]
	from := ""
	if binding != nil && !e.Local() {
		from = binding.From
	}
	switch {
	case e.Tag == "svg" || e.Tag == "noscript":
		return
	case !e.IsComponent() || from == "next/document" && e.Tag == "Html":
		r.hostElement(e, at)
	case from == "next/head" || from == "next/document":
		at.inNextHead = true
	case from == "" || r.follows(e.Module.Path, modules.Import{Specifier: from, Name: binding.Imported}):
		if component := r.in.Component(e); component.Kind == eval.Function {
			r.walk(r.evaluate(at, true, func() eval.Value { return r.in.Call(component, r.in.Props(e)) }), at)
			return
		}
	}
	if r.visit != nil {
		r.visit(value, e.IsComponent())
	}
	// A component that is not followed is taken to show its children.
	r.walk(r.evaluate(at, false, func() eval.Value { return r.in.Children(e) }), at)
}

func (r *renderer) hostElement(e eval.JSX, at place) {
	tag := headTag{span: e.Module.Span(e.Opening), maybe: at.maybe, inNextHead: at.inNextHead}
	var content eval.Value
	switch e.Tag {
	case "html", "Html":
		tag.affects, content = affectsLang, r.in.Attribute(e, "lang")
	case "title":
		tag.affects, content = affectsTitle, r.titleText(e)
	case "meta":
		name := r.in.Attribute(e, "name").AsText()
		tag.affects, tag.name, content = metaAffects(name), string(name), r.in.Attribute(e, "content")
	case "link":
		tag.affects, content = linkAffects(r.in.Attribute(e, "rel").AsText()), r.in.Attribute(e, "href")
		if language := r.in.Attribute(e, "hrefLang"); isFalse(language) {
			tag.affects &^= affectsAlternates
		} else {
			tag.name = string(language.AsText())
		}
	default:
		return
	}
	evidence := evidenceOf(content, tag.span, "<"+e.Tag+"> in JSX")
	if tag.affects == affectsLang && content.Kind == eval.Undefined && evidence.Provenance == facts.Exact {
		evidence.Provenance = facts.Absent
	}
	if tag.content = textTag(content, evidence); tag.content.Missing() && content.Kind == eval.String {
		tag.content.Present = true // Unlike metadata, JSX serves an empty value.
	}
	r.tags = append(r.tags, tag)
}

// titleText reads a <title>. React takes a single child only.
func (r *renderer) titleText(e eval.JSX) eval.Value {
	if children, ok := r.in.Children(e).Elements(); ok && len(children) == 1 {
		return children[0]
	}
	return eval.Doubtful(doubt(reason.NotEvaluable, e.Module.Span(e.Opening), "the <title> does not have exactly one child"))
}

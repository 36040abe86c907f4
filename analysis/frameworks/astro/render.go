package astro

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax/template"
)

// renderer walks the markup of one page in the order of its output.
type renderer struct {
	*request
	in  *eval.Interpreter
	doc *document
	// anchor is the first element of the page's own markup.
	anchor source.Span
	// props, locals and response are the page's.
	props, locals, response eval.Value
	guard                   *facts.Doubt
	setsCookie              bool
	// starlightRoute is the route data of a page of the docs.
	starlightRoute eval.Value

	// calls holds the slots of each component so far. A piece of markup finds its own through slotsVariable.
	calls []slots
	// captured holds the slots that code has turned into strings.
	captured []filling
	// maybe says why the current markup may not be rendered, and because holds the condition that let it be.
	maybe   []facts.Doubt
	because []facts.Step
	// wrapper is the only doubt in maybe while the markup is merely inside a component that is not read.
	wrapper facts.Doubt
	// text, if set, gathers the output in place of the document.
	text            *gathered
	depth, rendered int
}

// The limits of one page.
const (
	maxDepth      = 60
	maxComponents = 20_000
)

func (q *request) newRenderer() *renderer {
	r := &renderer{request: q, in: q.evaluator.Start(q.view), doc: &document{}, anchor: wholeFile(q.route.file)}
	r.props, r.locals, r.response = r.in.NewRecord(), r.in.NewRecord(), newResponse(r.in, undefined, undefined)
	if !q.route.pattern.Dynamic() || q.onRequest {
		return r
	}
	list := q.paths.Get(q.view, q.route.id())
	switch props, listed := list.paths[q.name]; {
	case listed && props.Kind != eval.Undefined:
		r.props = props
	case listed:
	case q.pattern && list.open == nil:
		r.props = eval.Doubtful(q.parameterDoubt())
	case list.possible[q.name].Kind == eval.Object:
		r.props = list.possible[q.name]
	default:
		r.props = list.sample
	}
	return r
}

func (q *request) parameterDoubt() facts.Doubt {
	return facts.Doubtf(reason.RouteParameters, wholeFile(q.route.file), "the value depends on the parameters of %s", q.route.pattern)
}

// respond runs the route. It gives undefined if a page was rendered, and otherwise the response that code made.
func (r *renderer) respond() eval.Value {
	switch file := r.route.file; r.route.kind {
	case endpointRoute:
		handler, found := r.in.Export(file, "GET")
		if !found {
			handler, found = r.in.Export(file, "ALL")
		}
		if !found {
			return newResponse(r.in, undefined, r.in.NewObject(key("status", number(http.StatusNotFound)))).At(wholeFile(file), "")
		}
		if response := r.in.Call(handler, r.context(r.props)).Value.Awaited(); response.Kind != eval.Undefined {
			return response
		}
		return eval.Doubtful(facts.Doubtf(reason.RouteHandler, wholeFile(file), "%s gives no response", path.Base(file)))
	case markdownRoute:
		r.anchor = content.Place(r.view, content.Field{File: file})
		r.markdown(file, true, undefined)
	case starlightRoute:
		r.starlightPage(r.props, nil)
	default:
		return r.renderPage(file)
	}
	return undefined
}

func (r *renderer) renderPage(file string) eval.Value {
	module, script := r.run(file, r.props, nil)
	if module == nil {
		return undefined
	}
	nodes := module.Template.Root().Nodes
	if at := slices.IndexFunc(nodes, func(n *template.Node) bool { return n.Kind == template.Element }); at >= 0 {
		r.anchor = spanIn(module, nodes[at].Tag)
	}
	switch {
	case !script.Renders && len(script.Returns) == 0:
		return eval.Doubtful(facts.Doubtf(reason.NotEvaluable, wholeFile(file), "the script of %s throws", path.Base(file)))
	case !script.Renders:
		return eval.Either(script.Maybe, script.Returns...).Awaited()
	case len(script.Returns) > 0:
		at := head.SpanOf(script.Returns[0], wholeFile(file))
		why := facts.Doubtf(reason.Conditional, at, "%s may answer before its page is rendered: %s", path.Base(file), script.Maybe[0].Text)
		if r.doubts = append(r.doubts, why); r.onRequest && slices.ContainsFunc(script.Returns, leadsToLogin) {
			r.guard = &why
		}
	}
	r.nodes(nodes, script.Frame)
	return undefined
}

func leadsToLogin(response eval.Value) bool {
	status, _ := response.Get("status").Int()
	location := strings.ToLower(string(dig(response, headersKey, "location").AsText()))
	isRefused := status == http.StatusUnauthorized || status == http.StatusForbidden
	return isRefused || containsAny(location, "login", "signin", "sign-in", "auth")
}

// run runs the script of a component. It gives no module for one that cannot be read.
func (r *renderer) run(file string, props eval.Value, given slots) (*modules.Module, eval.Script) {
	module := modules.Load(r.view, file)
	if module.Err != nil {
		r.opaque(facts.DoubtFrom(module.Err, wholeFile(file)), true)
		return nil, eval.Script{}
	}
	if faults := module.Template.Faults; len(faults) > 0 {
		why := facts.Doubtf(reason.SyntaxError, spanIn(module, faults[0].Range), "%s has %s", path.Base(file), faults[0].What)
		// Half-typed markup may hide any tag, but one in a footer should not make every title unknown.
		r.opaque(why, headTagInText.MatchString(module.Text) || strings.Contains(module.Text, "<slot"))
		r.doubts = append(r.doubts, why)
	}
	r.calls = append(r.calls, given)
	call := number(len(r.calls) - 1)
	var script eval.Script
	r.noteJSON(func() {
		script = r.in.RunScript(module, func() []eval.Property {
			if !strings.Contains(module.Text, "Astro") { // The object is dear to make, and icons and their like never use it.
				return []eval.Property{key(slotsVariable, call)}
			}
			return []eval.Property{key("Astro", r.global(file, props, given)), key(slotsVariable, call)}
		})
	})
	return module, script
}

func (r *renderer) component(file string, props eval.Value, given slots) {
	if r.rendered++; r.depth >= maxDepth || r.rendered > maxComponents {
		r.opaque(facts.Doubtf(reason.BudgetExceeded, wholeFile(file), "components nest or repeat past the limit at %s", path.Base(file)),
			r.headWriters.Get(r.view, file))
		return
	}
	// Under an unknown condition nothing would end a component that renders itself, and a second round adds nothing.
	if r.maybe != nil && r.doc.open[file] > 1 {
		r.doc.hide(r.maybe[0])
		return
	}
	module, script := r.run(file, props, given)
	if module == nil {
		return
	}
	if write, writes := module.Mutation("Astro"); writes && changesProps(module, write) {
		// Its caller's expressions have all been evaluated by then, but are not here.
		r.in.Assume(facts.Doubtf(reason.Mutated, module.Span(write.Node), "%s changes an object that it is given", path.Base(file)))
	}
	r.depth++
	r.doc.enter(file)
	defer func() { r.depth, r.doc.open[file] = r.depth-1, r.doc.open[file]-1 }()
	markup := func() { r.nodes(module.Template.Root().Nodes, script.Frame) }
	switch {
	case script.Renders && len(script.Returns) == 0:
		markup()
	case script.Renders:
		r.perhaps(script.Maybe, markup)
	case len(script.Returns) == 0:
		why := facts.Doubtf(reason.NotEvaluable, wholeFile(file), "the script of %s throws", path.Base(file))
		r.opaque(why, r.headWriters.Get(r.view, file))
	}
}

// changesProps reports whether a write that may go through `Astro` assigns to something inside a prop.
func changesProps(module *modules.Module, write modules.Write) bool {
	target := write.Node.Field("left")
	return target.Field("object") != nil && !containsAny(module.Source(target), "locals", "response") &&
		module.Source(target.Field("object")) != "Astro.props"
}

// likely reports whether the current markup is under no condition. A component nearly always renders its children.
func (r *renderer) likely() bool { return r.maybe == nil || r.maybe[0] == r.wrapper }

// perhaps renders markup that may not really be rendered. With no reason it certainly is.
func (r *renderer) perhaps(why []facts.Doubt, render func()) {
	if len(why) == 0 {
		render()
		return
	}
	outer := r.maybe
	r.maybe = why
	r.in.Perhaps(why, render)
	r.maybe = outer
}

func (r *renderer) nodes(nodes []*template.Node, frame eval.Frame) {
	for _, n := range nodes {
		switch n.Kind {
		case template.Text:
			r.written(n, frame.Module())
		case template.Code:
			r.value(r.in.Evaluate(frame, n.Expression), spanIn(frame.Module(), n.Range), nil)
		case template.Element:
			r.element(n, frame)
		}
	}
}

// value renders what an expression gives. Of the markup in it, only what passes a filter counts.
func (r *renderer) value(value eval.Value, at source.Span, wanted func(*template.Node, eval.Frame) bool) {
	if r.depth++; r.depth > 4*maxDepth {
		value = eval.Doubtful(facts.Doubtf(reason.BudgetExceeded, at, "markup nests deeper than the limit"))
	}
	defer func() { r.depth-- }()
	value = value.Awaited()
	fragment, frame, isMarkup := value.Markup()
	switch choices := value.Choices(); {
	case len(choices) > 1 && r.text == nil:
		for _, choice := range choices {
			r.perhaps(doubtsOf(value), func() { r.value(choice, at, wanted) })
		}
	case isMarkup:
		outer := r.because
		if trail := value.Trail(); len(trail) > 0 && trail[0].Span != spanIn(frame.Module(), fragment.Range) {
			r.because = trail
		}
		for _, n := range fragment.Nodes {
			if wanted == nil || wanted(n, frame) {
				r.nodes([]*template.Node{n}, frame)
			}
		}
		r.because = outer
	case value.Kind == eval.List:
		for _, item := range value.Items() {
			if item.Gap != nil && r.text == nil {
				r.doc.hide(item.Gap[0])
			}
			r.perhaps(item.Gap, func() { r.value(item.Value, at, wanted) })
		}
	case value.Kind == eval.Function:
		r.value(r.in.Call(value).Value, at, wanted)
	case isNullish(value) || value.Kind == eval.Boolean && eval.IsFalse(value):
	case r.text != nil:
		r.text.add(value, r.maybe)
	case value.Vague() || value.Kind == eval.Element:
		r.unknownOutput(value, at)
	case value.AsText() != "":
		r.doc.addText(value)
		if strings.Trim(string(value.AsText()), htmlSpace) != "" {
			r.startBody()
		}
	}
}

const htmlSpace = " \t\n\f\r"

// unknownOutput accounts for a value that may be any markup. In the body it is taken for text, as it nearly always is.
func (r *renderer) unknownOutput(value eval.Value, at source.Span) {
	if !r.doc.inBody || value.Kind == eval.Element {
		why := doubtsOf(value)[0]
		why.Span = cmp.Or(why.Span, at)
		r.opaque(why, false)
	}
	r.doc.addText(value)
}

func (r *renderer) written(n *template.Node, module *modules.Module) {
	text := module.Text[n.Start:n.End]
	switch {
	case r.text != nil:
		r.text.addWritten(text, spanIn(module, n.Range), r.maybe)
	case strings.Trim(text, htmlSpace+source.BOM) != "":
		r.startBody()
		r.doc.addText(str(strings.Trim(text, htmlSpace)))
	}
}

// opaque accounts for output that is not known. It may hold head tags if it is in the head, or if something suggests so.
func (r *renderer) opaque(why facts.Doubt, suspect bool) {
	if r.text != nil {
		r.text.markup = true
		return
	}
	if r.doc.hide(why); suspect || !r.doc.inBody {
		r.doc.gaps = append(r.doc.gaps, gap{len(r.doc.tags), why})
	}
	r.doc.hasProse = r.doc.hasProse || r.doc.inBody && r.doc.chrome == 0
}

// startBody notes output that a parser does not allow in the head.
func (r *renderer) startBody() {
	if doc := r.doc; !doc.inBody && r.maybe == nil && doc.inert == 0 {
		doc.inBody, doc.assumed = true, r.in.Assumed()
	}
}

package astro

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/syntax"
	"geo-lsp/analysis/syntax/template"
)

// element renders an element of a template, whatever it names.
func (r *renderer) element(n *template.Node, frame eval.Frame) {
	switch {
	case n.Name == "" || n.Name == "Fragment":
		r.children(n, frame)
	case n.Name == "slot" && n.Attribute("is:inline") == nil:
		verbatim := r.text != nil && r.text.verbatim
		if verbatim {
			r.text.verbatim = false
			defer func() { r.text.verbatim = true }()
		}
		r.slot(n, frame)
	case r.text != nil:
		r.text.markup = true
	case n.Expression != nil:
		r.named(r.in.Evaluate(frame, n.Expression), n, frame)
	default:
		r.htmlElement(strings.ToLower(n.Name), n, frame)
	}
}

// children renders what an element holds, which a directive may replace.
func (r *renderer) children(n *template.Node, frame eval.Frame) {
	if attribute := n.Attribute("set:html"); attribute != nil {
		r.raw(r.attributeValue(attribute, frame, false), spanIn(frame.Module(), attribute.Range))
	} else if attribute := n.Attribute("set:text"); attribute != nil {
		r.value(r.attributeValue(attribute, frame, false), spanIn(frame.Module(), attribute.Range), nil)
	} else {
		r.nodes(n.Children, frame)
	}
}

// attributeValue evaluates an attribute of an element, or a prop of a component.
func (r *renderer) attributeValue(a *template.Attribute, frame eval.Frame, isProp bool) eval.Value {
	module := frame.Module()
	switch {
	case a.Expression != nil:
		return r.in.Evaluate(frame, a.Expression)
	case a.Value == nil && isProp:
		return eval.Bool(true).At(spanIn(module, a.Range), "")
	case a.Value == nil:
		return str("").At(spanIn(module, a.Range), "")
	}
	text, span := strings.ReplaceAll(module.Text[a.Value.Start:a.Value.End], "\r\n", "\n"), spanIn(module, *a.Value)
	if quote := module.Text[span.Start-1]; (quote == '"' || quote == '\'') && span.End < a.End {
		span.Start, span.End = span.Start-1, span.End+1
	}
	// The compiler pastes the value into code, where a backslash escapes. That of 7 leaves the entities of a prop as they are.
	if isProp || r.version.Major < 7 {
		text = syntax.Unescape(text)
	}
	if !isProp || r.version.Major < 7 {
		text = syntax.DecodeEntities(text)
	}
	return str(text).At(span, "")
}

// named renders a tag whose name is a variable.
func (r *renderer) named(value eval.Value, n *template.Node, frame eval.Frame) {
	at := spanIn(frame.Module(), n.Tag)
	name, isName := r.in.Whole(value)
	var file string
	if value.Kind == eval.Function {
		file, _ = r.in.Member(value, componentKey).Whole()
	}
	switch choices := value.Choices(); {
	case len(choices) > 1:
		for _, choice := range choices {
			r.perhaps(doubtsOf(value), func() { r.named(choice, n, frame) })
		}
	case isName:
		r.htmlElement(strings.ToLower(name), n, frame)
	case n.Attribute("client:only") != nil:
		r.island(at)
	case n.Attribute("server:defer") != nil:
		r.startBody()
		r.slotsOf(n, frame)["fallback"].render()
	case modules.IsTemplate(file):
		r.component(file, r.propsOf(n, frame), r.givenTo(n, frame))
	case isMarkdown(file) || path.Ext(file) == ".mdoc":
		r.markdown(file, eval.IsTrue(r.in.Member(value, layoutKey)), r.propsOf(n, frame))
	case eval.IsTrue(value.Get(assetKey)):
		r.startBody()
	case r.packaged(value, n, frame):
	default:
		r.foreignComponent(value, file, n, frame)
	}
}

func (r *renderer) givenTo(n *template.Node, frame eval.Frame) slots {
	if n.Attribute("set:html") != nil || n.Attribute("set:text") != nil {
		return slots{defaultSlot: {func() { r.children(n, frame) }}}
	}
	return r.slotsOf(n, frame)
}

// island accounts for a component that is rendered only in the browser.
func (r *renderer) island(at source.Span) {
	if r.startBody(); r.doc.chrome == 0 && r.maybe == nil {
		r.doc.island = cmp.Or(r.doc.island, at)
	}
}

// foreignComponent accounts for a component of a package, or of another framework, which may render its children or not.
func (r *renderer) foreignComponent(value eval.Value, file string, n *template.Node, frame eval.Frame) {
	at := spanIn(frame.Module(), n.Tag)
	if value.Kind == eval.Function && file == "" {
		file = head.SpanOf(value, source.Span{}).File
	}
	why := facts.Doubtf(reason.NotEvaluable, at, "the component %s is not read", n.Name)
	steersCrawlers := func(a template.Attribute) bool {
		return containsAny(strings.ToLower(a.Name), "noindex", "robots", "canonical")
	}
	suspect := soundsLikeHead(n.Name) || soundsLikeHead(packageOf(value)) || slices.ContainsFunc(n.Attributes, steersCrawlers)
	switch {
	case file == "":
		r.opaque(why, suspect)
	case r.headWriters.Get(r.view, file) || suspect:
		r.opaque(why, true)
	default:
		r.doc.hide(why)
		r.doc.hasProse = r.doc.hasProse || r.doc.chrome == 0
	}
	given, outer := r.givenTo(n, frame), r.wrapper
	if r.likely() {
		r.wrapper = why
	}
	defer func() { r.wrapper = outer }()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		r.perhaps([]facts.Doubt{why}, given[name].render)
	}
}

// propsOf evaluates what a component is given. Of two of one name the later counts.
func (r *renderer) propsOf(n *template.Node, frame eval.Frame) eval.Value {
	props := r.in.NewRecord()
	for i := range n.Attributes {
		attribute := &n.Attributes[i]
		prefix, _, _ := strings.Cut(attribute.Name, ":")
		if slices.Contains([]string{"set", "client", "transition", "server"}, prefix) && prefix != attribute.Name {
			continue
		}
		var value eval.Value
		r.noteJSON(func() { value = r.attributeValue(attribute, frame, true) })
		if attribute.Name != "" {
			value = r.in.NewObject(eval.Property{Key: attribute.Name, Value: value, Span: spanIn(frame.Module(), attribute.Range)})
		}
		r.in.Apart(func() eval.Value {
			r.in.Spread(props, value)
			return undefined
		})
	}
	return props
}

// wantedAttributes lists those that bear on a fact, besides id. Leaving the others alone saves most of the work.
var wantedAttributes = map[string][]string{
	"html": {"lang"}, "meta": {"name", "property", "content", "http-equiv"}, "link": {"rel", "href", "hreflang", "type"},
	"a": {"href", "name"}, "area": {"href"}, "script": {"type", "src"}, "base": {"href"},
	"img": {"src", "alt", "role", "aria-hidden", "aria-label", "aria-labelledby", "hidden", "width", "height"},
}

func (r *renderer) htmlElement(name string, n *template.Node, frame eval.Frame) {
	e := element{name: name, span: spanIn(frame.Module(), n.Tag), attributes: r.attributesOf(name, n, frame)}
	switch {
	case name == "title" && r.doc.foreign == 0:
		e.text = r.titleText(n, frame)
	case name == "script":
		e.text = r.scriptText(n, frame, e.attribute("type"))
	case name == "html" && r.version.Major < 7 && !isOutermost(n, frame.Module()):
		r.opaque(facts.Doubtf(reason.NotEvaluable, e.span, "the compiler may drop an <html> that follows other markup"), true)
	}
	leave := r.open(e)
	if name != "title" && name != "script" && name != "style" && !template.IsVoid(name) {
		r.children(n, frame)
	}
	leave()
}

// isOutermost reports whether no HTML element of a file comes before an element.
func isOutermost(n *template.Node, module *modules.Module) bool {
	first := true
	module.Template.Root().Walk(func(other *template.Node) bool {
		isContent := other.Kind == template.Element && other.Expression == nil && other.Name != "" && other.Name != "html"
		first = first && (other.Start >= n.Start || !isContent || other.End > n.End)
		return first && other.Start < n.Start
	})
	return first
}

// attributesOf evaluates the wanted attributes of an element. Of two of one name the earlier counts.
func (r *renderer) attributesOf(tag string, n *template.Node, frame eval.Frame) (values map[string]eval.Value) {
	wanted := append(slices.Clip(wantedAttributes[tag]), "id")
	add := func(name string, value eval.Value) {
		if values == nil {
			values = map[string]eval.Value{}
		}
		earlier, given := values[name]
		if nullish, known := earlier.Nullish(); !given || nullish {
			values[name] = value
		} else if !known {
			values[name] = eval.Either(earlier.Doubts(), earlier, value)
		}
	}
	for i := range n.Attributes {
		attribute := &n.Attributes[i]
		switch name := strings.ToLower(attribute.Name); {
		case name == "":
			spread := r.attributeValue(attribute, frame, false)
			for _, name := range wanted {
				add(name, r.asServed(spread.Get(name)))
			}
		case slices.Contains(wanted, name):
			add(name, r.asServed(r.attributeValue(attribute, frame, false)))
		}
	}
	return values
}

// asServed gives the string that an attribute is served as, or undefined for one that is left out.
func (r *renderer) asServed(value eval.Value) eval.Value {
	switch {
	case value.Kind == eval.String || value.Vague():
		return value
	case isNullish(value) || value.Kind == eval.Boolean && eval.IsFalse(value) && r.version.Major < 5:
		return undefined.Derived(value)
	}
	return r.in.Apart(func() eval.Value {
		if value.Kind == eval.List {
			return r.in.Method(value, "join")
		}
		return r.in.Concatenate(value)
	})
}

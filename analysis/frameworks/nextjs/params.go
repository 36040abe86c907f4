package nextjs

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/routing"
	"geo-lsp/analysis/reason"
)

// props is what a page or layout is called with.
type props struct {
	// pattern holds the route's parameters that the file can see, and values is that pattern filled in.
	pattern, values string
	// query is given to pages only.
	query  string
	isPage bool
	// perRequest is set when an error would not fail the build, but be served.
	perRequest bool
	// inDoubt is set when no fact of the route can be proven anyway.
	inDoubt bool
	locale  requestLocale
}

func (q *request) propsFor(it item) props {
	p := props{isPage: it.isLeaf, locale: q.requestLocale()}
	// One URL of a route with parameters is worth settling, since its data decides whether it exists.
	p.inDoubt = len(q.doubts) > 0 && (q.pattern != nil || !q.route.dynamic())
	var visible routing.Pattern
	for f := it.folder; f != nil; f = f.parent {
		if segment := brackets.Segment(f.name); segment.Kind != routing.Fixed {
			visible = slices.Insert(visible, 0, segment)
		}
	}
	if len(visible) > 0 {
		values := q.parameters
		if slices.ContainsFunc(visible, func(segment routing.Segment) bool { return values[segment.Name()] == nil }) {
			values = visible.Unknown()
			maps.Copy(values, q.parameters)
		}
		p.pattern = visible.String()
		p.values, _ = visible.Fill(values)
	}
	if it.isLeaf && q.query != "" && !q.settings.export && q.optionsOf(q.route).dynamic != "force-static" {
		p.query = q.query
	}
	return p
}

func (p props) build(in *eval.Interpreter, s *settings, file string) eval.Value {
	in.SetAmbient(p.locale)
	params, pattern := in.NewObject(), brackets.Parse(p.pattern)
	values, _ := pattern.Match(routing.Split(p.values))
	for _, segment := range pattern {
		if value := parameterValue(in, segment, values, file); value.Kind != eval.Undefined {
			in.Assign(params, segment.Name(), value)
		}
	}
	wrap := func(value eval.Value) eval.Value {
		if s.behaves.Major >= 16 { // params and searchParams can then only be awaited.
			return eval.Promised(value)
		}
		return value
	}
	result := in.NewOpenObject(facts.Doubtf(reason.RuntimeData, wholeFile(file), "the value is a prop that is given at run time"),
		eval.Property{Key: "params", Value: wrap(params)})
	if p.isPage {
		in.Assign(result, "searchParams", wrap(searchParams(in, p.query)))
	}
	return result
}

// parameterValue gives both spellings of a parameter that has two. Whether it arrives
// decoded differs between versions, and between pages and metadata.
func parameterValue(in *eval.Interpreter, segment routing.Segment, values routing.Parameters, file string) eval.Value {
	why := facts.Doubtf(reason.RouteParameters, wholeFile(file), "the value depends on the parameter %s", segment.Text)
	parts, matched := values[segment.Name()]
	joined := strings.Join(parts, "/")
	decoded, err := url.PathUnescape(joined)
	switch {
	case !matched || segment.Kind >= routing.Rest && slices.Contains(parts, facts.Hole) || err != nil:
		return eval.Doubtful(why)
	case len(parts) == 0:
		return eval.Value{Kind: eval.Undefined}
	case strings.Contains(joined, facts.Hole) || eval.Escape(joined, "/") == joined:
		return spelt(in, segment, parts, why)
	case strings.Count(decoded, "/") != len(parts)-1:
		return eval.Doubtful(why)
	}
	return eval.Either([]facts.Doubt{why},
		spelt(in, segment, strings.Split(eval.Escape(decoded, "/"), "/"), why), spelt(in, segment, strings.Split(decoded, "/"), why))
}

func spelt(in *eval.Interpreter, segment routing.Segment, parts []string, why facts.Doubt) eval.Value {
	elements := make([]eval.Value, len(parts))
	for i, part := range parts {
		var doubts []facts.Doubt
		if part == facts.Hole {
			doubts = append(doubts, why)
		}
		if (routing.Pattern{segment}).Locale() != "" { // There are few, so what depends on one is worth remembering.
			elements[i] = eval.Text(facts.Text(part), doubts...)
		} else {
			elements[i] = in.Parameter(facts.Text(part), doubts...)
		}
	}
	if segment.Kind == routing.One {
		return elements[0]
	}
	return in.NewList(elements...)
}

func searchParams(in *eval.Interpreter, query string) eval.Value {
	result := in.NewObject()
	values, _ := url.ParseQuery(query)
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		var elements []eval.Value
		for _, value := range values[name] {
			elements = append(elements, eval.Text(facts.Text(value)))
		}
		if len(elements) == 1 {
			in.Assign(result, name, elements[0])
		} else if len(elements) > 1 {
			in.Assign(result, name, in.NewList(elements...))
		}
	}
	return result
}

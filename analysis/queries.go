package analysis

import (
	"reflect"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
)

// factQueries remembers an adapter's answers. If the adapter panics, the answer is unknown and says so.
type factQueries struct {
	site     index.Query[*facts.Site]
	routes   index.Query[routeList]
	robots   index.Query[*facts.Robots]
	sitemaps index.Query[*facts.Sitemaps]
	page     index.Query[*facts.Page]
	target   index.Query[rules.Target]
	content  index.Query[*facts.Content]
	resource index.Query[*facts.Resource]
}

type routeList struct {
	paths []string
	// failure is set when the adapter could not list them.
	failure *facts.Doubt
}

func newFactQueries(adapter facts.Adapter, root string) *factQueries {
	q := &factQueries{
		site: whole(adapter.Site, func(d facts.Doubt) *facts.Site {
			return &facts.Site{Framework: facts.Generic, Root: root, Unlisted: &d}
		}),
		routes: whole(
			func(v *index.View) routeList { return routeList{paths: adapter.Routes(v)} },
			func(d facts.Doubt) routeList { return routeList{failure: &d} }),
		robots: whole(adapter.Robots, func(d facts.Doubt) *facts.Robots {
			return &facts.Robots{Resource: *unknownResource("/robots.txt", d)}
		}),
		sitemaps: whole(adapter.Sitemaps, func(d facts.Doubt) *facts.Sitemaps {
			return &facts.Sitemaps{Files: facts.Unknown[[]*facts.Sitemap](d), RootURLs: facts.Unknown[[]facts.Text](d)}
		}),
		page:     byPath(adapter.Page, unknownPage).StopAtEqual(deepEqual),
		content:  byPath(adapter.Content, unknownContent),
		resource: byPath(adapter.Resource, unknownResource),
	}
	q.target = index.NewQuery(func(v *index.View, path string) rules.Target { return targetOf(q.page.Get(v, path)) }).
		StopAtEqual(func(a, b rules.Target) bool { return a == b })
	return q
}

// whole declares a query about the site as a whole. Every route may read it, so an equal value stops an edit.
func whole[V any](ask func(*index.View) V, unknown func(facts.Doubt) V) index.Query[V] {
	return byPath(
		func(v *index.View, _ string) V { return ask(v) },
		func(_ string, d facts.Doubt) V { return unknown(d) },
	).StopAtEqual(deepEqual)
}

func byPath[V any](ask func(*index.View, string) V, unknown func(string, facts.Doubt) V) index.Query[V] {
	return index.NewQuery(func(v *index.View, path string) (value V) {
		if panicked := attempt(func() { value = ask(v, path) }); panicked != nil {
			return unknown(path, crashDoubt("reading "+describeSubject(path), panicked))
		}
		return value
	})
}

func deepEqual[V any](a, b V) bool { return reflect.DeepEqual(a, b) }

func unknownPage(path string, d facts.Doubt) *facts.Page { return facts.UnknownPage(path, d) }

func unknownContent(_ string, d facts.Doubt) *facts.Content { return facts.UnknownContent(d) }

func unknownResource(path string, d facts.Doubt) *facts.Resource {
	return &facts.Resource{
		Path: path, Origin: facts.Opaque,
		Status: facts.Unknown[int](d), ContentType: facts.Unknown[string](d), Body: facts.UnknownTag(d),
	}
}

func targetOf(page *facts.Page) rules.Target {
	target := rules.Target{
		Responder: page.Responder, Route: page.Route, Location: page.Location,
		Noindex:    page.Noindex.Known && page.Noindex.Value,
		Provenance: min(page.Status.Provenance, page.Noindex.Provenance),
	}
	if page.Status.Known {
		target.Status = page.Status.Value
	}
	return target
}

// attempt runs f and returns the value that it panicked with, or nil.
func attempt(f func()) (panicked any) {
	defer func() { panicked = recover() }()
	f()
	return nil
}

func crashDoubt(doing string, panicked any) facts.Doubt {
	err := reason.Errorf(reason.InternalError, "geo-lsp failed while %s: %v", doing, panicked)
	return facts.Doubt{Code: err.Code, Text: err.Message}
}

func describeSubject(path string) string {
	if path == "" {
		return "the site"
	}
	return path
}

package engine

import (
	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/frameworks"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/reason"
)

// factQueries remembers an adapter's answers. If the adapter panics, the answer is unknown and says so.
type factQueries struct {
	site     index.Single[*facts.Site]
	routes   index.Single[routeList]
	robots   index.Single[*facts.Robots]
	sitemaps index.Single[*facts.Sitemaps]
	page     index.Query[string, *facts.Page]
	content  index.Query[string, *facts.Content]
	ids      index.Query[string, facts.Fact[[]string]]
	resource index.Query[string, *facts.Resource]
	// builds is nil unless the site's pages are stored.
	builds facts.BuildTeller

	// sitemapOutlines holds the sitemaps without their entries, and entryUnits the sorted keys of those.
	sitemapOutlines index.Single[[]*facts.Sitemap]
	sitemapDoubts   index.Single[[]facts.Doubt]
	entryUnits      index.Single[[]string]
	entry           index.Query[string, *entrySubject]
}

type routeList struct {
	paths []string
	// failure is set when the adapter could not list them.
	failure *facts.Doubt
}

// newFactQueries declares the queries. Unless discovers is set, the routes are only those that the adapter lists.
func newFactQueries(adapter facts.Adapter, root string, cfg *config.Config, discovers bool) *factQueries {
	var more *discovery
	q := &factQueries{
		site: whole(adapter.Site, func(d facts.Doubt) *facts.Site {
			return &facts.Site{Framework: frameworks.Generic.Name, Guessed: true, Root: root, Unlisted: &d}
		}),
		routes: whole(
			func(v *index.View) routeList {
				if !discovers {
					return routeList{paths: adapter.Routes(v)}
				}
				return routeList{paths: more.extend(v, adapter.Routes(v))}
			},
			func(d facts.Doubt) routeList { return routeList{failure: &d} }),
		robots: whole(adapter.Robots, func(d facts.Doubt) *facts.Robots {
			return &facts.Robots{Resource: *unknownResource("/robots.txt", d)}
		}),
		sitemaps: whole(adapter.Sitemaps, func(d facts.Doubt) *facts.Sitemaps {
			return &facts.Sitemaps{Files: facts.Unknown[[]*facts.Sitemap](d), RootURLs: facts.Unknown[[]facts.Text](d)}
		}),
		page:     byPath(adapter.Page, unknownPage).StopAtEqual(),
		content:  byPath(adapter.Content, unknownContent),
		resource: byPath(adapter.Resource, unknownResource),
	}
	findIDs := func(v *index.View, path string) facts.Fact[[]string] { return q.content.Get(v, path).IDs }
	if finder, ok := adapter.(facts.IDFinder); ok {
		findIDs = finder.IDs
	}
	q.ids = byPath(findIDs, func(_ string, d facts.Doubt) facts.Fact[[]string] { return facts.Unknown[[]string](d) })
	q.builds, _ = adapter.(facts.BuildTeller)
	q.declareEntries()
	more = newDiscovery(q, cfg)
	return q
}

// whole declares a query about the site as a whole. Every route may read it, so an equal value stops an edit.
func whole[V any](ask func(*index.View) V, unknown func(facts.Doubt) V) index.Single[V] {
	return index.NewSingle(func(v *index.View) (value V) {
		if panicked := attempt(func() { value = ask(v) }); panicked != nil {
			return unknown(crashDoubt("reading the site", panicked))
		}
		return value
	}).StopAtEqual()
}

func byPath[V any](ask func(*index.View, string) V, unknown func(string, facts.Doubt) V) index.Query[string, V] {
	return index.NewQuery(func(v *index.View, path string) (value V) {
		if panicked := attempt(func() { value = ask(v, path) }); panicked != nil {
			return unknown(path, crashDoubt("reading "+path, panicked))
		}
		return value
	})
}

func unknownPage(path string, d facts.Doubt) *facts.Page { return facts.UnknownPage(path, d) }

func unknownContent(_ string, d facts.Doubt) *facts.Content { return facts.UnknownContent(d) }

func unknownResource(path string, d facts.Doubt) *facts.Resource {
	return &facts.Resource{
		Path: path, Origin: facts.Opaque,
		Status: facts.Unknown[int](d), ContentType: facts.Unknown[string](d), Body: facts.UnknownTag(d),
	}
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

package analysis

import (
	"errors"
	"slices"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/rules"
)

// window implements rules.Site for one computation, whose view records what the checks read.
type window struct {
	driver *driver
	view   *index.View
}

func (w window) Config() *config.Config    { return w.driver.config }
func (w window) Facts() *facts.Site        { return w.driver.facts.site.Get(w.view, "") }
func (w window) Routes() []string          { return w.driver.facts.routes.Get(w.view, "").paths }
func (w window) Robots() *facts.Robots     { return w.driver.facts.robots.Get(w.view, "") }
func (w window) Sitemaps() *facts.Sitemaps { return w.driver.facts.sitemaps.Get(w.view, "") }

func (w window) Page(path string) *facts.Page       { return w.driver.facts.page.Get(w.view, path) }
func (w window) Target(path string) rules.Target    { return w.driver.facts.target.Get(w.view, path) }
func (w window) Content(path string) *facts.Content { return w.driver.facts.content.Get(w.view, path) }

func (w window) Resource(path string) *facts.Resource {
	return w.driver.facts.resource.Get(w.view, path)
}

func (w window) Count(key string) int { return min(len(w.tallied(key)), rules.Many) }

func (w window) Tallied(key string) []string {
	if routes := w.tallied(key); len(routes) < rules.Many {
		return slices.Clone(routes)
	}
	return nil
}

// errNeedsAllRoutes ends a check that asks about all routes during a partial analysis.
var errNeedsAllRoutes = errors.New("the check needs all routes")

func (w window) tallied(key string) []string {
	if w.driver.focus != "" {
		panic(errNeedsAllRoutes)
	}
	w.view.DependOn(w.driver.recounted, key)
	return w.driver.tallies.routes[key]
}

func (w window) Derived(derivation *rules.Derivation, key string) any {
	query, ok := w.driver.derived.Load(derivation)
	if !ok {
		query, _ = w.driver.derived.LoadOrStore(derivation, w.driver.newDerivedQuery(derivation))
	}
	return query.(index.Query[any]).Get(w.view, key)
}

func (d *driver) newDerivedQuery(derivation *rules.Derivation) index.Query[any] {
	query := index.NewQuery(func(v *index.View, key string) any { return derivation.Compute(window{d, v}, key) })
	if derivation.Equal != nil {
		return query.StopAtEqual(derivation.Equal)
	}
	return query
}

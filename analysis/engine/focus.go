package engine

import (
	"path"
	"slices"
	"strings"
	"sync"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/source"
)

// locator is an adapter that can tell from paths alone which routes a file is a page or layout of.
type locator interface {
	RoutesOf(v *index.View, file string, most int) []string
}

// maxFocused bounds the routes and the sitemap entries that a partial analysis judges.
const maxFocused = 8

// listFocusedSubjects picks the few subjects most likely to have findings in the focused file.
func (d *driver) listFocusedSubjects() {
	if !source.Within(d.focus, d.root) {
		d.staleUnits = nil
		return
	}
	isPost := content.IsProse(d.focus)
	if isPost {
		defer d.prepareForPost()()
	}
	if adapter, ok := d.adapter.(locator); ok {
		// The full analysis meets the same panic, and reports it.
		attempt(func() { d.routes = adapter.RoutesOf(d.index.View(), d.focus, maxFocused) })
	}
	if _, locates := d.adapter.(locator); len(d.routes) == 0 && (isPost || !locates) {
		d.routes = d.routesNamedLike(d.focus)
	}
	d.routes = slices.Sorted(slices.Values(d.routes))
	if isPost { // The checks of the site as a whole would look at all other posts.
		d.staleUnits = nil
	}
	for _, route := range d.routes {
		d.staleUnits = append(d.staleUnits, pageUnit(route))
	}
	if !isPost {
		d.listFocusedEntries()
	}
}

// prepareForPost uses the other cores while one runs the site's list of all posts, which a post's facts wait for.
func (d *driver) prepareForPost() (wait func()) {
	var helper sync.WaitGroup
	helper.Go(func() {
		attempt(func() { // The checks meet the same panic, and report it.
			content.PrefetchFolder(d.index.View(), path.Dir(d.focus))
			d.context().Sitemaps()
		})
	})
	return helper.Wait
}

// routesNamedLike guesses the routes of a file from its name, which may have a date before it. A wrong guess costs only time.
func (d *driver) routesNamedLike(file string) (routes []string) {
	stem := strings.TrimSuffix(strings.ToLower(file), path.Ext(file))
	stem = strings.TrimSuffix(stem, "/index")
	attempt(func() {
		for _, route := range d.adapter.Routes(d.index.View()) {
			last := strings.ToLower(path.Base(route))
			if strings.HasSuffix(stem, "/"+last) || strings.HasSuffix(stem, "-"+last) {
				routes = append(routes, route)
			}
		}
	})
	return routes[:min(len(routes), maxFocused)]
}

func (d *driver) listFocusedEntries() {
	view := d.index.View()
	for _, unit := range d.facts.entryUnits.Get(view) {
		namesRoute := func(route string) bool { return strings.HasSuffix(unit, route) }
		if slices.ContainsFunc(d.routes, namesRoute) || d.focusIsSitemapOf(view, unit) {
			d.entries = append(d.entries, unit)
		}
		if len(d.entries) == maxFocused {
			break
		}
	}
	d.staleUnits = append(d.staleUnits, d.entries...)
}

func (d *driver) focusIsSitemapOf(v *index.View, entryUnit string) bool {
	return slices.ContainsFunc(d.facts.sitemapOutlines.Get(v), func(sitemap *facts.Sitemap) bool {
		return sitemap.File == d.focus && strings.HasPrefix(entryUnit, entryPrefix+sitemap.Path+" ")
	})
}

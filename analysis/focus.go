package analysis

import (
	"slices"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/source"
)

// locator is an adapter that can tell from paths alone which routes a file is a page or layout of.
type locator interface {
	RoutesOf(v *index.View, file string) []string
}

// maxFocused bounds the routes and the sitemap entries that a partial analysis judges.
const maxFocused = 8

// listFocusedSubjects picks the few subjects most likely to have findings in the focused file.
func (d *driver) listFocusedSubjects() {
	if !source.Within(d.focus, d.root) {
		d.staleUnits = nil
		return
	}
	if adapter, ok := d.adapter.(locator); ok {
		// The full analysis meets the same panic, and reports it.
		attempt(func() { d.routes = adapter.RoutesOf(d.index.View(), d.focus) })
	}
	d.routes = slices.Sorted(slices.Values(d.routes[:min(len(d.routes), maxFocused)]))
	for _, route := range d.routes {
		d.staleUnits = append(d.staleUnits, pageUnit(route))
	}
	for i, sitemap := range d.window().Sitemaps().Files.Value {
		for j, entry := range sitemap.Entries.Value {
			namesRoute := func(route string) bool { return strings.HasSuffix(string(entry.URL), route) }
			if len(d.entries) < maxFocused && (sitemap.File == d.focus || slices.ContainsFunc(d.routes, namesRoute)) {
				d.entries = append(d.entries, entryUnit(i, j))
			}
		}
	}
	slices.Sort(d.entries)
	d.staleUnits = append(d.staleUnits, d.entries...)
}

package nextjs

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/routing"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/source"
)

// Routes lists the pages, and with each pattern the URLs of it that source shows.
func (a *adapter) Routes(v *index.View) []string {
	pages := a.allRoutes.Get(v).pages
	var patterns []string
	urls := a.localisedPages(v)
	for _, pattern := range a.overviews.Get(v).dynamic {
		patterns = append(patterns, pattern.String())
	}
	a.expansions.Prefetch(v, patterns)
	for _, pattern := range patterns {
		urls = append(urls, a.expansions.Get(v, pattern).urls...)
	}
	if urls == nil {
		return pages
	}
	return lists.SortedSet(append(urls, pages...))
}

// expansion holds the URLs of a pattern.
type expansion struct {
	urls []string
	// complete is set when the site lists no others.
	complete bool
}

func (a *adapter) urlsOf(v *index.View, r *route) []string {
	if !r.dynamic() {
		return nil
	}
	return a.expansions.Get(v, r.pattern.String()).urls
}

func (a *adapter) expand(v *index.View, pattern string) (e expansion) {
	t := a.tableIn(v)
	r := t.at(routing.Split(pattern))
	if r == nil || r.responder != facts.Document || a.middleware.Get(v).hostRouting != nil {
		return e
	}
	if r.folder == nil {
		return a.expandPages(v, pattern)
	}
	listed := a.staticParams.Get(v, pattern)
	paths := slices.Collect(maps.Keys(listed.paths))
	e.complete = !listed.declared.IsZero() || len(listed.partial) > 0
	for _, entry := range listed.partial {
		if filled, whole := fillWhole(r.pattern, entry); whole {
			paths = append(paths, filled)
			continue
		}
		localised, all := a.inEachLocale(v, r, entry)
		paths, e.complete = append(paths, localised...), e.complete && all
	}
	for _, filled := range paths {
		e.urls = append(e.urls, a.servedAt(v, r, escapePath(filled))...)
	}
	e.urls = lists.SortedSet(e.urls)
	return e
}

// escapePath spells a path as a link to it does. Some sites list their parameters escaped already.
func escapePath(filled string) string {
	if unescaped, err := url.PathUnescape(filled); err == nil {
		filled = unescaped
	}
	return eval.Escape(filled, "/@:+&=,;$")
}

// routesNamedLike guesses the URLs that show a content file, for a first look that must be quick.
func (a *adapter) routesNamedLike(v *index.View, file string, most int) (paths []string) {
	stem := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/index")
	for _, listed := range a.Routes(v) {
		if last := path.Base(listed); len(paths) < most && len(last) > 1 && strings.HasSuffix(stem, last) {
			paths = append(paths, listed)
		}
	}
	return paths
}

// RoutesOf lists the first few routes of which a file is the page or a layout, without parsing any.
func (a *adapter) RoutesOf(v *index.View, file string, most int) (paths []string) {
	t := a.tableIn(v)
	if content.IsProse(file) && !source.Within(file, a.routers.Get(v).app) {
		return a.routesNamedLike(v, file, most)
	}
	routerDir := a.routers.Get(v).app
	if !source.Within(file, routerDir) {
		routerDir = a.routers.Get(v).pages
	}
	if !source.Within(file, routerDir) {
		return nil
	}
	for _, listed := range a.allRoutes.Get(v).pages {
		if len(paths) == most {
			break
		}
		if !mayLeadTo(file, listed, routerDir) {
			continue
		}
		if r := t.listed(listed); r != nil && (r.file == file || slices.Contains(t.wrappersOf(r), file)) {
			urls := a.urlsOf(v, r)
			paths = append(append(paths, listed), urls[:min(len(urls), 1, most-len(paths)-1)]...)
		}
	}
	return paths
}

// mayLeadTo spares a look at each route: the innermost plain folder of its files is in its path.
func mayLeadTo(file, listed, routerDir string) bool {
	dirs := routing.Split(strings.TrimPrefix(path.Dir(file), routerDir))
	for _, name := range slices.Backward(dirs) {
		if kindOfFolder(name) == addsSegment {
			return strings.Contains(listed, segmentOfFolder(name))
		}
	}
	return true
}

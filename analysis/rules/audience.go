package rules

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
)

// Public reports whether a page is meant for search, as far as source shows: it is
// served, and is not noindex, disallowed, excluded, behind a guard or on a private site.
func Public(cfg *config.Config, robots *SearchAccess, page *facts.Page) bool {
	if !isPage(page) || page.Guard != nil || noindex(page) {
		return false
	}
	// An owner who closes /admin/ or /draft.html means the page that is listed as /admin or /draft.
	spellings := append(addresses(page), strings.TrimSuffix(page.Path, "/")+"/")
	// The default language is often served without its prefix, and that is the path which a rule names.
	if page.Locale != "" {
		for _, spelling := range spellings {
			spellings = append(spellings, withoutLocale(page, spelling))
		}
	}
	return !slices.ContainsFunc(spellings, func(p string) bool { return !judged(cfg, p) || robots.Disallowed(p) })
}

// addresses lists the paths at which a page is served, its file's own among them.
func addresses(page *facts.Page) []string {
	if name := path.Base(page.File); path.Ext(name) == ".html" {
		return []string{page.Path, servedAt(page), path.Join(path.Dir(servedAt(page)), name)}
	}
	return []string{page.Path}
}

// Most checks ask this of every page, so it is worked out once.
var publicAt = derive(func(site Context, path string) bool {
	return Public(site.Config(), searchAccess(site), site.Page(path))
})

// public is false for a pattern whose URLs are judged in its place.
func public(site Context, page *facts.Page) bool {
	return !page.Expanded && publicAt.get(site, page.Path)
}

// isPage reports whether a route may answer with a document.
func isPage(page *facts.Page) bool {
	served := !page.Status.Known || page.Status.Value == http.StatusOK
	return served && (page.Responder == facts.Document || page.Responder == facts.Undetermined)
}

func noindex(page *facts.Page) bool { return page.Noindex.Known && page.Noindex.Value }

// judged reports whether the owner wants to hear about a path.
func judged(cfg *config.Config, path string) bool { return !cfg.Site.Private && !cfg.Excludes(path) }

// onPublic confines a page check to public pages.
func onPublic(check func(Context, *facts.Page) []Result) func(Context, *facts.Page) []Result {
	return func(site Context, page *facts.Page) []Result {
		if !public(site, page) {
			return nil
		}
		results := check(site, page)
		if !isInstance(page) || !slices.ContainsFunc(results, func(r Result) bool { return r.Verdict == Fail }) {
			return results
		}
		return shareCauses(page, results, sync.OnceValue(func() []Result { return check(site, site.Page(page.Route)) }))
	}
}

// tallyPublic counts each public page under the key that it is given, if any.
func tallyPublic(key func(Context, *facts.Page) string) func(Context, *facts.Page) []string {
	return func(site Context, page *facts.Page) []string {
		if !public(site, page) {
			return nil
		}
		if k := key(site, page); k != "" {
			return []string{k}
		}
		return nil
	}
}

// The keys by which a site with no public page is told from one whose routes are unknown.
const (
	publicPages  = "pages:public"
	listedRoutes = "pages:all"
)

// tallyAudience is the Tally of every check that asks whether a site is closed.
func tallyAudience(site Context, page *facts.Page) []string {
	if public(site, page) {
		return []string{listedRoutes, publicPages}
	}
	return []string{listedRoutes}
}

// closed reports whether the site as a whole is not for search, so that nothing is missing from it.
func closed(site Context) bool {
	// Where source shows every page, a site that lists none serves only an API.
	routesKnown := site.Count(listedRoutes) > 0 || site.Facts().ShowsAllRoutes && site.Facts().Unlisted == nil
	return site.Config().Site.Private || shut(site) || site.Count(publicPages) == 0 && routesKnown
}

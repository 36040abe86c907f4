package fixes

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"geo-lsp/analysis"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/rules"
)

// listed is a sitemap entry that names a known path.
type listed struct {
	sitemap *facts.Sitemap
	entry   *facts.SitemapEntry
	path    string
}

// addressBook is what a site's sitemaps say about its URLs.
type addressBook struct {
	// entries is keyed by rules.RouteKey.
	entries map[string][]listed
	// extensionless is set when pages stored as NAME.html are listed as /NAME.
	extensionless bool
}

func (d *draft) addressBook() *addressBook {
	notes := d.notes(d.site)
	if notes.book != nil {
		return notes.book
	}
	book := &addressBook{entries: map[string][]listed{}}
	notes.book = book
	for _, sitemap := range d.site.Sitemaps().Files.Value {
		for i := range sitemap.Entries.Value {
			entry := &sitemap.Entries.Value[i]
			if urlPath, own := rules.PathOf(d.site.Facts, d.site.Config, entry.URL); own {
				key := rules.RouteKey(urlPath)
				book.entries[key] = append(book.entries[key], listed{sitemap, entry, urlPath})
				book.extensionless = book.extensionless || isStatic(d.site) && urlPath == key && isFlatFile(d.site.Page(key))
			}
		}
	}
	return book
}

func (d *draft) entriesFor(urlPath string) []listed {
	return d.addressBook().entries[rules.RouteKey(urlPath)]
}

func isNext(site *analysis.Site) bool {
	return site.Facts.Next != nil && site.Facts.Framework == facts.NextApp
}
func isStatic(site *analysis.Site) bool { return site.Facts.Framework == facts.Static }
func isHTML(site *analysis.Site) bool   { return isStatic(site) || site.Facts.Framework == facts.Generic }

func isFlatFile(page *facts.Page) bool {
	return page.File != "" && !strings.HasPrefix(strings.ToLower(path.Base(page.File)), "index.")
}

// publicPath returns the URL path by which a page should be known. A static page has several. The
// site's own choice comes first, and failing that the one that every file server answers without a redirect.
func (d *draft) publicPath(page *facts.Page) string {
	route := escapePath(page.Path)
	if !isStatic(d.site) {
		return route
	}
	var choices []string
	if own, ok := rules.PathOf(d.site.Facts, d.site.Config, page.Canonical.Value); ok && page.Canonical.Present {
		choices = append(choices, own)
	}
	for _, l := range d.entriesFor(route) {
		choices = append(choices, l.path)
	}
	switch {
	case !isFlatFile(page):
		choices = append(choices, strings.TrimSuffix(route, "/")+"/")
	case !d.addressBook().extensionless:
		choices = append(choices, path.Join(path.Dir(route), escapePath(strings.ReplaceAll(path.Base(page.File), "%", "%25"))))
	}
	for _, choice := range choices {
		if other := d.site.Page(choice); other.File == page.File && other.Status.Value == http.StatusOK && !strings.Contains(choice, "?") {
			return escapePath(choice)
		}
	}
	return route
}

// belongsInSitemap reports whether a page is meant for search under its own URL, as far as source shows.
func (d *draft) belongsInSitemap(page *facts.Page) bool {
	notes := d.notes(d.site)
	if notes.access == nil {
		notes.access = rules.ReadAccess(d.site.Robots())
	}
	return rules.Public(d.site.Config, notes.access, page) && !d.defers(page)
}

// defers reports whether a page, by its own canonical, is a copy of another.
func (d *draft) defers(page *facts.Page) bool {
	named := rules.Locate(d.site.Facts, page.Canonical.Value, page.Path).Path
	inherited := page.Composition != nil && page.Composition.CanonicalInherited
	return page.Canonical.Present && !inherited && named != "" && rules.RouteKey(named) != rules.RouteKey(page.Path)
}

// escapePath percent-encodes what a URL may not hold, and leaves alone what is encoded already.
func escapePath(urlPath string) string {
	var out strings.Builder
	for i := range len(urlPath) {
		c := urlPath[i]
		escape := c <= ' ' || c > '~' || strings.IndexByte("\"#<>?\\^`{|}", c) >= 0
		if c == '%' {
			_, err := url.PathUnescape(urlPath[i:min(i+3, len(urlPath))])
			escape = err != nil
		}
		if escape {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// some names up to three items, and counts the rest.
func some(items []string) string {
	const named = 3
	switch last := len(items) - 1; {
	case last < 1:
		return strings.Join(items, "")
	case len(items) > named:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:named-1], ", "), len(items)-named+1)
	default:
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/cmd/geo-lsp/internal/style"
)

// fewRoutes is the most routes that are shown fact by fact unasked. More get a line each.
const fewRoutes = 6

// namedFact is a fact with the label that the text gives it.
type namedFact struct {
	name string
	Fact
}

func (r Route) facts() []namedFact {
	all := []namedFact{{"status", r.Status}, {"title", r.Title}, {"description", r.Description}, {"canonical", r.Canonical}, {"noindex", r.Noindex}, {"lang", r.Lang}}
	if r.page.Responder != facts.Document && r.page.Responder != facts.Undetermined {
		return all[:1]
	}
	return all
}

// WriteText prints the report for a person.
func (r *Routes) WriteText(page *style.Page, options TextOptions) error {
	total := 0
	for _, site := range r.Sites {
		total += len(site.Routes)
	}
	chains := r.asked || options.All
	for _, site := range r.Sites {
		page.Gap()
		page.Line(page.Bold(options.siteName(site.Root)), page.Dim("  "+string(site.Framework)))
		if !r.asked {
			printFact(page, namedFact{"robots.txt", site.RobotsTxt.counted()}, chains)
			printFact(page, namedFact{"sitemap.xml", site.SitemapURLs.counted()}, chains)
		}
		if !chains && total > fewRoutes {
			printRouteTable(page, site.Routes)
			continue
		}
		for _, route := range site.Routes {
			printRoute(page, route, chains)
		}
	}
	if !chains && total > 0 {
		page.Gap()
		page.Prose("", 0, "For where each value comes from, add --path /the/url or --all. For what a level means, run `geo-lsp explain exact`.", page.Dim)
	}
	return page.Flush()
}

// counted replaces a robots.txt body or a list of URLs with its size.
func (f Fact) counted() Fact {
	switch value := f.Value.(type) {
	case facts.Text:
		f.Value = style.Count(strings.Count(strings.TrimSpace(string(value)), "\n")+1, "line")
	case []facts.Text:
		f.Value = style.Count(len(value), "URL")
	}
	f.partial = ""
	return f
}

// text words a value. A served text is in quotes, so that no page can pass for "none" or "unknown".
func (f Fact) text() string {
	switch value := f.Value.(type) {
	case facts.Text:
		return `"` + style.Clean(value.String()) + `"`
	case bool:
		return map[bool]string{true: "yes", false: "no"}[value]
	case nil:
	default:
		return fmt.Sprint(value)
	}
	switch {
	case f.Known:
		return "none"
	case f.partial != "":
		return `partly known: "` + style.Clean(f.partial.String()) + `"`
	}
	return "unknown"
}

func paintProvenance(page *style.Page, level string) func(string) string {
	if level == facts.Candidate.String() || level == facts.Unmapped.String() {
		return page.Yellow
	}
	return page.Green
}

func printRoute(page *style.Page, route Route, chains bool) {
	page.Gap()
	page.Line(page.Bold(style.Clean(route.Path)), "  ", page.Dim(route.responder()))
	printed := map[string]bool{}
	for _, fact := range route.facts() {
		// One cause, such as middleware, often casts the same doubt on every fact.
		fact.doubts = slices.DeleteFunc(slices.Clone(fact.doubts), func(doubt Reason) bool { return printed[doubt.String()] && !chains })
		for _, doubt := range fact.doubts {
			printed[doubt.String()] = true
		}
		printFact(page, fact, chains)
	}
}

// responder says what answers the route.
func (r Route) responder() string {
	switch {
	case r.page.Location != "":
		return "redirects to " + style.Clean(r.page.Location.String())
	case r.page.Responder == facts.Nothing:
		return "no route or file matches"
	case r.File != nil:
		return style.Clean(*r.File)
	}
	return ""
}

func printFact(page *style.Page, fact namedFact, chain bool) {
	const nameWidth, levelWidth = 15, 11
	const indent = nameWidth + levelWidth
	lead := style.Pad("  "+fact.name, nameWidth) + paintProvenance(page, fact.Provenance)(style.Pad(fact.Provenance, levelWidth))
	page.Prose(lead, indent, fact.text(), style.Plain)
	margin := strings.Repeat(" ", indent)
	for i, place := range fact.Sources {
		if chain {
			page.Line(margin, page.Cyan(style.Clean(place.Link())), "  ", page.Dim(style.Clean(fact.notes[i])))
		}
	}
	for _, doubt := range fact.doubts {
		page.Prose(margin+page.Yellow("? "), indent+2, string(doubt.Code)+": "+doubt.String(), page.Dim)
	}
}

// printRouteTable gives each route a line, with the weakest provenance among its facts.
func printRouteTable(page *style.Page, routes []Route) {
	const statusWidth, indexWidth, levelWidth = 8, 9, 11
	if len(routes) == 0 {
		return
	}
	pathWidth := len("  route")
	for _, route := range routes {
		pathWidth = max(pathWidth, min(style.Width(route.Path)+2, page.Columns*2/5))
	}
	page.Gap()
	page.Line(page.Dim(style.Pad("  route", pathWidth) + "  " + style.Pad("status", statusWidth) + style.Pad("noindex", indexWidth) + style.Pad("weakest", levelWidth) + "title"))
	for _, route := range routes {
		weakest := slices.MinFunc(route.page.Evidence()[:6], func(a, b *facts.Evidence) int { return cmp.Compare(a.Provenance, b.Provenance) }).Provenance.String()
		noindex, title := route.Noindex.text(), route.Title.text()
		if len(route.facts()) == 1 {
			noindex, title, weakest = "", route.responder(), route.Status.Provenance
		}
		start := style.Pad("  "+style.Clean(route.Path), pathWidth) + "  " + style.Pad(route.Status.text(), statusWidth) + style.Pad(noindex, indexWidth)
		room := max(page.Columns-style.Width(start)-levelWidth, 10)
		page.Line(start, paintProvenance(page, weakest)(style.Pad(weakest, levelWidth)), style.Truncate(title, room))
	}
}

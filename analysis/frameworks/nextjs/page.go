package nextjs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/frameworks/nextjs/nextfacts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/components"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/reason"
)

func (a *adapter) Page(v *index.View, target string) *facts.Page {
	q := a.send(v, target)
	var page *facts.Page
	switch {
	case q.responder == facts.Document:
		page = q.document()
	case q.turnedAway:
		page = q.pageBehindMiddleware()
	default:
		page = q.otherAnswer()
	}
	page.Path = target
	if page.Guard == nil {
		page.Guard = q.guard
	}
	q.describeRoute(page)
	q.addHeaders(page)
	q.settleURL(page)
	head.Downgrade(page, q.doubts...)
	if q.passedMiddleware {
		head.Cap(page)
	}
	q.host.ApplyToPage(page)
	return page
}

func (q *request) document() *facts.Page {
	if q.route.folder == nil {
		return q.pagesRouterPage()
	}
	return q.appPage()
}

// pageBehindMiddleware gives middleware's answer with the tags of the page that it stands in front of,
// which are the best reading for a request that it lets through.
func (q *request) pageBehindMiddleware() *facts.Page {
	through := *q
	if q.guard == nil && len(q.doubts) == 0 || !through.findAny() || through.responder != facts.Document {
		return q.otherAnswer()
	}
	page := through.document()
	head.Downgrade(page, q.middleware.Get(q.view).doubt)
	page.Responder, page.Status, page.Location = q.responder, q.status, q.location
	return page
}

// describeRoute names the route that answers, or the listed one that a rule keeps from answering.
func (q *request) describeRoute(page *facts.Page) {
	r := q.route
	if r == nil {
		r = q.table.listed(q.fullPath)
	}
	page.File = q.file
	if r != nil {
		page.Route, page.File, page.Dynamic, page.Locale = r.listed, r.file, r.dynamic(), r.pattern.Locale()
	}
	if page.Anchor.IsZero() {
		page.Anchor = wholeFile(page.File)
	}
}

// otherAnswer describes an answer that is not a page of the site.
func (q *request) otherAnswer() *facts.Page {
	cause := q.status.Cause()
	var page *facts.Page
	switch q.responder {
	case facts.Handler:
		page = facts.UnknownPage("", facts.Doubtf(reason.RouteHandler, cause, "%s writes the response itself", path.Base(cause.File)))
		if q.route != nil {
			q.status = page.Status
		}
	case facts.Undetermined:
		page = facts.UnknownPage("", q.status.Doubts...)
	default:
		page = head.NotAPage(q.status)
	}
	page.Responder, page.Status, page.Location = q.responder, q.status, q.location
	return page
}

// addHeaders applies the X-Robots-Tag and Link headers.
func (q *request) addHeaders(page *facts.Page) {
	if page.Responder != facts.Document {
		return
	}
	if header, ok := q.headers["x-robots-tag"]; ok {
		head.AddDirective(page, header, facts.Directive{Header: true})
	}
	for _, evidence := range []*facts.Evidence{&page.Noindex.Evidence, &page.Directives.Evidence, &page.Canonical.Evidence} {
		evidence.Downgrade(facts.Candidate, q.headerDoubts...)
	}
	if link, ok := q.headers["link"]; ok {
		q.addLinkHeader(page, link)
	}
}

// appPage predicts a page of the App Router.
func (q *request) appPage() *facts.Page {
	items := q.table.itemsOf(q.route)
	perRequest := q.isPerRequest(items)
	if perRequest { // Behind a rewrite, only a prerendered page sees its own path.
		q.path = q.askedPath
	}
	merged := q.mergeMetadata(items)
	page := merged.page()
	page.Responder, page.Status = facts.Document, q.status
	page.Status.Steps = []facts.Step{{Span: page.Anchor, Note: "the route's page"}}
	page.Composition.Rewritten = q.rewritten || q.isRewriteTarget()

	rendered := q.renderItems(items, perRequest)
	applyLang(page, rendered)
	applyTags(page, rendered, perRequest)
	if i := slices.IndexFunc(items, func(it item) bool { return it.inSlot }); i >= 0 {
		slot := items[i].folder
		slotFile := wholeFile(cmp.Or(items[i].file, q.route.file))
		head.Downgrade(page, facts.Doubtf(reason.ParallelRoute, slotFile, "the route is rendered with the slot %s", slot.name))
	}
	head.Downgrade(page, merged.doubts...)
	for _, r := range rendered {
		head.Downgrade(page, r.Assumed...)
	}
	if perRequest && !q.settings.behaves.Before(15, 2) && !q.settings.limitsAICrawlers {
		nextfacts.OfPage(page).Streamed = merged.waits
	}
	q.hazardous = merged.hazardous || slices.ContainsFunc(append(rendered, &merged.Rendering), func(r *components.Rendering) bool {
		return slices.ContainsFunc(r.Thrown, func(thrown components.Interruption) bool { return thrown.Status == 0 })
	})
	return q.applyInterruptions(page, rendered, &merged.Rendering, perRequest)
}

// isRewriteTarget reports whether a rewrite may serve the page under another path.
func (q *request) isRewriteTarget() bool {
	for _, r := range slices.Concat(q.settings.beforeFiles, q.settings.afterFiles, q.settings.fallback) {
		destination, _, _ := strings.Cut(string(r.value.Get("destination").AsText()), "?")
		if at := strings.IndexAny(destination, ":"+facts.Hole); at >= 0 && !strings.Contains(destination, "://") {
			if strings.HasPrefix(q.path+"/", destination[:at]) {
				return true
			}
		} else if path.Clean(destination) == path.Clean(q.path) {
			return true
		}
	}
	return false
}

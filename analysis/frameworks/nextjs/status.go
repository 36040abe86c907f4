package nextjs

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/components"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/reason"
)

// isPerRequest reports whether source shows that the route is rendered anew for each request.
func (q *request) isPerRequest(items []item) bool {
	options := q.optionsOf(q.route)
	switch mode := options.dynamic; {
	case q.settings.export || mode == "force-static" || mode == "error":
		return false
	case mode == "force-dynamic" || options.revalidate == "0":
		return true
	}
	if q.route.dynamic() && !options.listsParams {
		return true
	}
	return q.walker.Holds(q.view, q.route.file, components.HintSearchParams) || slices.ContainsFunc(items, func(it item) bool {
		return it.file != "" && q.walker.Holds(q.view, it.file, components.HintRequest)
	})
}

// applyInterruptions accounts for redirect(), notFound() and their like.
func (q *request) applyInterruptions(
	page *facts.Page, rendered []*components.Rendering, metadata *components.Rendering, perRequest bool,
) *facts.Page {
	var doubts []facts.Doubt
	for _, r := range append(rendered, metadata) {
		for _, m := range r.Unseen {
			if m.Affects&head.Status != 0 && !metadata.Settles(m) {
				doubts = append(doubts, m.Doubt)
				// A login check in some component may be for a menu, but one in the file itself, or in a layout's helper, is for the page.
				forPage := m.Span().File == r.File || r.File != q.route.file && m.InHelper
				if m.ToSignIn && forPage && page.Guard == nil {
					page.Guard = &m.Doubt
				}
			}
		}
		for _, thrown := range r.Thrown {
			if len(thrown.Maybe) == 0 {
				own := page
				page = q.interrupt(page, thrown, perRequest)
				head.Downgrade(page, slices.Concat(r.Assumed, own.Status.Doubts)...)
				head.Downgrade(page, doubts...)
				return page
			}
			if why, counts := q.mayInterrupt(page, thrown); counts {
				doubts = append(doubts, why)
			}
		}
	}
	head.Downgrade(page, doubts...)
	if page.Guard != nil {
		page.Status.Known = false
	}
	return page
}

// mayInterrupt records a conditional throw. An error that is thrown under a condition is taken to be an assertion.
func (q *request) mayInterrupt(page *facts.Page, thrown components.Interruption) (why facts.Doubt, counts bool) {
	why = facts.Doubtf(reason.Conditional, thrown.Span,
		"%s may answer %d instead, because %s", path.Base(thrown.Span.File), thrown.Status, thrown.Maybe[0].Text)
	why.Aside = thrown.Status == 404
	redirects := thrown.Status == 307 || thrown.Status == 308
	inLayout := thrown.File != q.route.file && !thrown.Late && thrown.Maybe[0].Code != reason.RouteParameters
	leadsToLogin := redirects && (inLayout || components.NamesSignIn(string(thrown.Location)))
	if page.Guard == nil && (leadsToLogin || thrown.Status == 401 || thrown.Status == 403) {
		page.Guard = &why
	}
	return why, thrown.Status != 0
}

// interrupt describes a page whose render certainly ends early.
func (q *request) interrupt(page *facts.Page, thrown components.Interruption, perRequest bool) *facts.Page {
	evidence := facts.At(facts.Exact, thrown.Span, "ends the render")
	if thrown.Span.File != thrown.File || perRequest {
		evidence.Provenance = facts.File
	}
	status, isRedirect := thrown.Status, thrown.Status/100 == 3
	early := facts.Doubtf(reason.Conditional, thrown.Span, "the status depends on whether the response has begun when this runs")
	switch {
	case q.settings.export && isRedirect:
		status = 200 // A file cannot send a status, so a script redirects.
	case status == 0 || q.settings.export:
		why := facts.Doubtf(reason.NotEvaluable, thrown.Span, "%s throws while rendering", path.Base(thrown.Span.File))
		page.Status = facts.Unknown[int](why)
		head.Downgrade(page, page.Status.Doubts...)
		return page
	case q.settings.behaves.Major == 13 && !perRequest, perRequest && q.isSuspended(thrown):
		status = 200
		evidence.Downgrade(facts.Candidate, early)
	case thrown.Late || q.settings.streamsShell || q.settings.behaves.Major == 13 || q.isSuspended(thrown) || q.mayDefer():
		evidence.Downgrade(facts.Candidate, early)
	}
	if status == 200 && !isRedirect {
		page.Status = facts.Known(status, evidence)
		head.AddDirective(page, facts.Served("noindex", evidence), facts.Directive{})
		head.Downgrade(page, early)
		return page
	}
	ended := head.NotAPage(facts.Known(thrown.Status, evidence))
	ended.Status.Value, ended.Responder, ended.Anchor, ended.Composition = status, facts.Document, page.Anchor, page.Composition
	if isRedirect {
		ended.Responder, ended.Location = facts.Redirect, thrown.Location
		if strings.HasPrefix(string(thrown.Location), "/") {
			ended.Location = facts.Text(q.settings.basePath) + thrown.Location
		}
	}
	return ended
}

// isSuspended reports whether a loading file lets the response begin before the throwing file has run.
func (q *request) isSuspended(thrown components.Interruption) bool {
	for f := q.route.folder; f != nil; f = f.parent {
		wraps := strings.HasPrefix(thrown.File, f.dir+"/") && thrown.File != f.layout && thrown.File != f.template
		if f.loading != "" && wraps {
			return true
		}
	}
	return false
}

// mayDefer reports whether a layout may put the page inside a <Suspense>, or not show it at all.
func (q *request) mayDefer() bool {
	return slices.ContainsFunc(q.route.layoutFiles(), func(layout string) bool {
		return q.walker.LeadsTo(q.view, layout, components.HintSuspense) || !q.walker.ShowsChildren(q.view, layout)
	})
}

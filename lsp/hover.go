package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"geo-lsp/analysis"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/rules"
	"geo-lsp/analysis/source"
	"geo-lsp/fixes"
)

// A hover lists this many routes or steps, and counts the rest.
const (
	maxHoverRoutes = 5
	maxHoverSteps  = 10
)

// hovering builds one hover.
type hovering struct {
	*fileView
	markup
	at       int
	sections []string
	// span is what the first section is about.
	span source.Span
	// onFinding is set when the hover opens with a finding.
	onFinding bool
	// said holds the explanations given so far.
	said []string
}

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	v, err := s.viewFile(ctx, params.TextDocument.URI)
	if v == nil {
		return nil, err
	}
	h := &hovering{fileView: v, markup: markup{s.client.markdownHover}, at: v.offset(params.Position)}
	for _, finding := range v.FindingsIn(v.name) {
		if v.marked(finding.Span).Contains(h.at) {
			h.add(finding.Span, h.finding(finding))
			h.onFinding = true
		}
	}
	h.addFacts()
	h.addSitemapEntry()
	h.addRobotsLine()
	if len(h.sections) == 0 {
		return nil, nil
	}
	hover := &protocol.Hover{Contents: h.content(h.sections)}
	if v.marked(h.span).Contains(h.at) {
		hover.Range = new(v.rangeOf(h.span))
	}
	return hover, nil
}

func (h *hovering) add(span source.Span, section string) {
	h.span, h.sections = cmp.Or(h.span, span), append(h.sections, section)
}

// once keeps a hover about several things from repeating an explanation.
func (h *hovering) once(explanation string) string {
	if slices.Contains(h.said, explanation) {
		return ""
	}
	h.said = append(h.said, explanation)
	return explanation
}

func (h *hovering) finding(finding *analysis.Finding) string {
	heading := fmt.Sprintf("%s · %s · %s", h.bold(finding.Check.Name), finding.Check.Rule, finding.Severity)
	var routes string
	// The message names a single route itself.
	if len(finding.Routes) > 1 || len(finding.Routes) == 1 && !strings.Contains(finding.Message, finding.Routes[0]) {
		routes = fmt.Sprintf("%s %s", h.bold("Routes:"), someOf(finding.Routes, maxHoverRoutes, h.code))
	}
	return paragraphs(heading, sentences(h.text(sentence(finding.Message)), h.once(h.advice(finding.Check.Doc.Why))), routes,
		h.evidence(finding.Evidence, finding.Related...), h.remedies(finding, h.plansFor(finding)))
}

func (h *hovering) evidence(evidence facts.Evidence, related ...facts.Step) string {
	var items, advice []string
	for _, step := range slices.Concat(evidence.Steps, related) {
		if item := strings.TrimSpace(h.linkTo(step.Span) + " " + h.text(step.Note)); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	if more := len(items) - maxHoverSteps; more > 1 {
		items = append(items[:maxHoverSteps], fmt.Sprintf("and %d more", more))
	}
	for _, doubt := range evidence.Doubts {
		where := h.linkTo(doubt.Span)
		if where != "" {
			where = " (" + where + ")"
		}
		items = append(items, fmt.Sprintf("%s %s%s.", h.bold("Doubt:"), h.text(strings.TrimSuffix(doubt.Text, ".")), where))
		advice = append(advice, h.advice(doubt.Code.Remediation()))
	}
	level := evidence.Provenance
	if h.once(level.String()+bullets(items)) == "" {
		return ""
	}
	for i := range advice {
		advice[i] = h.once(advice[i])
	}
	return paragraphs(h.bold("Provenance")+" "+h.code(level.String())+h.once(": "+level.Meaning()+"."), bullets(items), sentences(advice...))
}

func (h *hovering) linkTo(span source.Span) string {
	switch {
	case span.IsZero():
		return ""
	case !h.exists(span.File):
		return h.text(h.Display(span.File))
	}
	return h.link(h.place(span), h.location(span))
}

func (h *hovering) remedies(finding *analysis.Finding, plans *fixes.Plans) string {
	var items []string
	for _, fix := range plans.Fixes {
		items = append(items, fmt.Sprintf("%s (%s, %s, verified at %s)", h.text(fix.Title), fix.Variant.ID, fix.Class, fix.Needs))
	}
	for _, fix := range plans.Suggestions {
		items = append(items, fmt.Sprintf("%s (%s, only a suggestion: %s)", h.text(fix.Title), fix.Variant.ID, h.text(whyOnlySuggested(fix))))
	}
	for _, blocked := range plans.Blocked {
		items = append(items, fmt.Sprintf("Unavailable (%s, %s): %s. %s", blocked.Variant.ID, h.advice(blocked.Variant.Change),
			h.text(h.whyBlocked(blocked)), h.advice(blocked.Reason.Remediation())))
	}
	if len(plans.Fixes) > 0 {
		return paragraphs(h.bold("Fixes"), bullets(items))
	}
	return paragraphs(fmt.Sprintf("%s (%s): %s", h.bold("Remedy"), finding.Check.Class, h.advice(finding.Check.Doc.Remedy)), bullets(items))
}

func (h *hovering) addSitemapEntry() {
	entries := h.sitemapEntriesAt(h.at)
	if len(entries) == 0 {
		return
	}
	var items []string
	access := rules.ReadAccess(entries[0].site.Robots())
	for _, entry := range entries[:min(len(entries), maxHoverRoutes)] {
		item := h.code(entry.url.String())
		if page := entry.target(); page != nil {
			item = strings.TrimSpace(fmt.Sprintf("%s: %s %s", item, h.text(indexing(entry.site, access, page)), h.linkTo(sourceOf(page))))
		}
		items = append(items, item)
	}
	if more := len(entries) - len(items); more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	h.add(entries[0].span, paragraphs(h.bold("Listed in the sitemap"), bullets(items)))
}

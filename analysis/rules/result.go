package rules

import (
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

func pass(evidence facts.Evidence, routes ...string) []Result {
	return []Result{{Verdict: Pass, Evidence: evidence, Routes: routes}}
}

// unknown gives the verdict on a fact that is not known, with the reason that its evidence holds.
func unknown(evidence facts.Evidence, routes ...string) []Result {
	code := reason.NotEvaluable
	if len(evidence.Doubts) > 0 {
		code = evidence.Doubts[0].Code
	}
	return []Result{{Verdict: NotEvaluated, Evidence: evidence, Reason: code, Routes: routes}}
}

// needsOrigin gives the verdict on a fact that cannot be judged until the owner declares the origin.
func needsOrigin(evidence facts.Evidence, routes ...string) []Result {
	return []Result{{Verdict: NotEvaluated, Evidence: evidence, Reason: reason.OriginUndeclared, Routes: routes}}
}

// failure describes a finding. It sits at the first step of its evidence.
type failure struct {
	evidence facts.Evidence
	value    string
	// cause defaults to the value.
	cause   string
	routes  []string
	related []facts.Step
	message wording
}

func fail(f failure) []Result {
	if f.cause == "" {
		f.cause = f.value
	}
	return []Result{{
		Verdict: Fail, Evidence: f.evidence, Routes: f.routes, Cause: f.cause, Value: f.value, Related: f.related,
		Message: func(routes []string) string { return f.message(routes) + caveat(f.evidence) },
	}}
}

// orPass returns the results, or a pass if there are none.
func orPass(results []Result, evidence facts.Evidence) []Result {
	if len(results) > 0 {
		return results
	}
	return pass(evidence)
}

// caveat words the doubt about a finding whose facts are not proven.
func caveat(evidence facts.Evidence) string {
	at := slices.IndexFunc(evidence.Doubts, facts.Doubt.BearsOnFindings)
	if evidence.Provenance.Proven() || at < 0 {
		return ""
	}
	return Caveat(evidence.Doubts[at])
}

// setAside returns the evidence with some doubts marked as not speaking against a finding.
func setAside(evidence facts.Evidence, isAside func(facts.Doubt) bool) facts.Evidence {
	if !slices.ContainsFunc(evidence.Doubts, isAside) {
		return evidence
	}
	evidence.Doubts = slices.Clone(evidence.Doubts)
	for i, doubt := range evidence.Doubts {
		evidence.Doubts[i].Aside = doubt.Aside || isAside(doubt)
	}
	return evidence
}

// ofText returns the evidence of a page's title or description. Whether a rule redirects
// the page, or the build lists it, changes nothing in that text.
func ofText(page *facts.Page, evidence facts.Evidence) facts.Evidence {
	return setAside(evidence, func(d facts.Doubt) bool {
		aboutListing := d.Code == reason.Clock && slices.Contains(page.Status.Doubts, d)
		return aboutListing || d.Code == reason.ConfigRule || d.Code == reason.ConfigUnreadable
	})
}

// Caveat is how a finding's message ends when a doubt bears on it.
func Caveat(doubt facts.Doubt) string { return " (unconfirmed: " + doubt.Text + ")" }

// movedTo returns the evidence with another place as its cause.
func movedTo(span source.Span, note string, evidence facts.Evidence) facts.Evidence {
	if span.IsZero() {
		return evidence
	}
	steps := append(make([]facts.Step, 0, len(evidence.Steps)+1), facts.Step{Span: span, Note: note})
	for _, step := range evidence.Steps {
		if step.Span != span {
			steps = append(steps, step)
		}
	}
	evidence.Steps = steps
	return evidence
}

// atRootLayout moves a failure to the root layout, so that all the routes which have it share one finding.
func atRootLayout(page *facts.Page, f failure) failure {
	if page.Composition == nil || len(page.Composition.Layers) == 0 {
		return f
	}
	f.related = append(f.related, f.evidence.Steps[:min(1, len(f.evidence.Steps))]...)
	f.evidence = movedTo(page.Composition.Layers[0].Anchor, "root layout", f.evidence)
	return f
}

// worthOpening adds to a failure the files that may hold what generic mode cannot read.
func worthOpening(site Context, f failure) failure {
	for _, file := range site.Facts().WorthOpening {
		f.related = append(f.related, facts.Step{Span: source.Span{File: file}, Note: "worth opening"})
	}
	return f
}

// doubtedFor reports whether any doubt has one of the codes.
func doubtedFor(evidence facts.Evidence, codes ...reason.Code) bool {
	return slices.ContainsFunc(evidence.Doubts, func(d facts.Doubt) bool { return slices.Contains(codes, d.Code) })
}

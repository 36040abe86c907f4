package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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

// wording words a finding, given all the routes that share its cause.
type wording func(routes []string) string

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
	if evidence.Provenance.Proven() || len(evidence.Doubts) == 0 {
		return ""
	}
	return " (unconfirmed: " + evidence.Doubts[0].Text + ")"
}

// movedTo returns the evidence with another place as its cause.
func movedTo(span source.Span, note string, evidence facts.Evidence) facts.Evidence {
	if span.IsZero() {
		return evidence
	}
	evidence.Steps = slices.DeleteFunc(slices.Clone(evidence.Steps), func(s facts.Step) bool { return s.Span == span })
	evidence.Steps = slices.Insert(evidence.Steps, 0, facts.Step{Span: span, Note: note})
	return evidence
}

// doubtedFor reports whether any doubt has one of the codes.
func doubtedFor(evidence facts.Evidence, codes ...reason.Code) bool {
	return slices.ContainsFunc(evidence.Doubts, func(d facts.Doubt) bool { return slices.Contains(codes, d.Code) })
}

// says words a finding in which the routes play no part.
func says(format string, args ...any) wording {
	return func([]string) string { return fmt.Sprintf(format, args...) }
}

// saysOf words a finding that opens with its routes. The verbs are for one route and for several.
func saysOf(singular, plural, format string, args ...any) wording {
	return func(routes []string) string {
		verb := plural
		if len(routes) == 1 {
			verb = singular
		}
		return some(routes) + " " + verb + " " + fmt.Sprintf(format, args...)
	}
}

// some names up to three items, and counts the rest.
func some(items []string) string {
	const named = 3
	if len(items) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:named-1], ", "), len(items)-named+1)
	}
	return join(items, "and")
}

func join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// quoted shows a site's text in a message, cut to a length that suits one line.
func quoted[T ~string](text T) string {
	const longest = 100
	shown := []rune(facts.Text(text).String())
	if len(shown) > longest {
		shown = append(shown[:longest], '…')
	}
	return strconv.Quote(string(shown))
}

package rules

import (
	"fmt"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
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

// fail returns a failure that sits at the first step of its evidence. The value is also its cause.
func fail(evidence facts.Evidence, value string, message func(routes []string) string) Result {
	worded := func(routes []string) string { return message(routes) + caveat(evidence) }
	return Result{Verdict: Fail, Evidence: evidence, Cause: value, Value: value, Message: worded}
}

// caveat words the doubt about a finding whose facts are not proven.
func caveat(evidence facts.Evidence) string {
	if evidence.Provenance.Proven() || len(evidence.Doubts) == 0 {
		return ""
	}
	return " (unconfirmed: " + evidence.Doubts[0].Text + ")"
}

// subject opens a sentence about some routes, with the form of the verb that agrees with them.
func subject(routes []string, singular, plural string) string {
	if len(routes) == 1 {
		return routes[0] + " " + singular
	}
	return some(routes) + " " + plural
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

package head

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// EvidenceOf says where a value that a file supplies comes from. The cause is
// the first place in that file which the value passed through, or else the anchor.
func EvidenceOf(value eval.Value, anchor source.Span, note string) facts.Evidence {
	var room [8]facts.Step
	steps := append(room[:0], facts.Step{Span: anchor, Note: note})
	for step := range value.Steps() {
		if step.Span.File == anchor.File && step.Span.End > 0 {
			steps[0].Span = step.Span
			break
		}
	}
	for step := range value.Steps() {
		// A place inside one that is already listed tells a reader nothing new.
		if slices.ContainsFunc(steps, func(s facts.Step) bool {
			return s.Span.File == step.Span.File && s.Span.Start <= step.Span.Start && step.Span.End <= s.Span.End
		}) {
			continue
		}
		if step.Note == "" {
			step.Note = "written here"
		} else if !strings.Contains(step.Note, " ") {
			step.Note = "through " + step.Note
		}
		steps = append(steps, step)
	}
	evidence := facts.Evidence{Provenance: facts.File, Steps: append([]facts.Step(nil), steps...)}
	if value.Literal && !value.Imported {
		evidence.Provenance = facts.Exact
	}
	return evidence
}

// WithDoubts adds the reasons why a value is unknown. Data from outside the repository makes it unmapped.
func WithDoubts(evidence facts.Evidence, doubts ...facts.Doubt) facts.Evidence {
	if len(doubts) == 0 {
		doubts = []facts.Doubt{facts.Doubtf(reason.NotEvaluable, evidence.Cause(), "the value is not of a kind that is evaluated here")}
	}
	level := facts.File
	for _, why := range doubts {
		switch why.Code {
		case reason.EnvUndeclared, reason.RuntimeData:
			level = facts.Unmapped
		case reason.RouteParameters:
			level = min(level, facts.Candidate)
		}
	}
	evidence.Downgrade(level, doubts...)
	return evidence
}

// UnknownTag describes a tag that may or may not be served.
func UnknownTag(evidence facts.Evidence, doubts ...facts.Doubt) facts.Tag {
	return facts.Tag{Fact: facts.Fact[facts.Text]{Evidence: WithDoubts(evidence, doubts...)}}
}

// TagOf describes a tag that is left out when its text is empty.
func TagOf(text facts.Text, evidence facts.Evidence, doubts []facts.Doubt) facts.Tag {
	switch truthy, known := eval.Text(text).Truth(); {
	case !known:
		return UnknownTag(evidence, doubts...)
	case !truthy:
		return facts.NotServed(evidence)
	case !text.Whole():
		evidence = WithDoubts(evidence, doubts...)
	}
	return facts.Served(text, evidence)
}

// TextTag is TagOf for a value that should be a string or nothing.
func TextTag(value eval.Value, evidence facts.Evidence) facts.Tag {
	if nullish, _ := value.Nullish(); nullish {
		return facts.NotServed(evidence)
	}
	if value.Kind != eval.String {
		return UnknownTag(evidence, value.Doubts()...)
	}
	return TagOf(value.AsText(), evidence, value.Doubts())
}

// EitherTag describes a tag that is one of two, for the given reasons.
func EitherTag(a, b facts.Tag, why []facts.Doubt) facts.Tag {
	evidence := a.And(b.Evidence)
	evidence.Provenance = min(evidence.Provenance, facts.File)
	switch {
	case a.Known && b.Known && a.Present == b.Present && a.Value == b.Value:
		a.Evidence = evidence
		return a
	case a.Present && b.Present:
		return facts.Served(facts.Hole, WithDoubts(evidence, why...))
	}
	return UnknownTag(evidence, why...)
}

// OverChoices reads a tag from each thing that a value may be.
func OverChoices(value eval.Value, read func(choice eval.Value) facts.Tag) (tag facts.Tag) {
	for i, choice := range value.Choices() {
		if i == 0 {
			tag = read(choice)
		} else {
			tag = EitherTag(tag, read(choice), value.Doubts())
		}
	}
	return tag
}

// SpanOf returns where a value is written, or else the fallback.
func SpanOf(value eval.Value, fallback source.Span) source.Span {
	for step := range value.Steps() {
		return step.Span
	}
	return fallback
}

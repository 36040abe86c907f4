// Package facts describes what a crawler receives from a site, and how well
// that is proven. Adapters produce facts and rules read them; neither knows the other.
package facts

import (
	"fmt"
	"strings"

	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Provenance says how well the source that determines a value is proven.
// The zero value is the weakest, so a forgotten label never overclaims.
type Provenance uint8

// The levels, from weakest to strongest.
const (
	Unmapped Provenance = iota
	Candidate
	File
	Absent
	Exact
)

var provenanceNames = [...]struct{ name, meaning string }{
	Unmapped:  {"unmapped", "the value comes from the environment, runtime data or a script, or only a URL was scanned"},
	Candidate: {"candidate", "this is the best reading, but something else may have a say"},
	File:      {"file", "the responsible file is known, but it holds no literal to edit"},
	Absent:    {"absent", "nothing supplies it, and the place for it is known"},
	Exact:     {"exact", "a literal supplies it, and nothing else has a say"},
}

func (p Provenance) String() string { return provenanceNames[p].name }

// Meaning explains the level in a phrase.
func (p Provenance) Meaning() string { return provenanceNames[p].meaning }

// Proven reports whether a known value at this level is promised to be what production serves.
func (p Provenance) Proven() bool { return p >= File }

// Editable reports whether the engine may write a fix at this level.
func (p Provenance) Editable() bool { return p >= Absent }

// Step is one place that had a part in a value.
type Step struct {
	Span source.Span
	// Note says what part, as in "title template" or "metadataBase".
	Note string
}

// Doubt is one reason why a value is unknown or its provenance was lowered.
type Doubt struct {
	Code reason.Code
	// Text is a clause that names the cause, as in "middleware.ts may run for this path".
	Text string
	Span source.Span
	// Variable names the environment variable that is the cause, if one is. Tested is set
	// when it only chooses between values, and is not itself a part of one.
	Variable string
	Tested   bool
	// Aside is set for a doubt that keeps a fact from being promised, but does not speak against a finding
	// that rests on it: a page that may answer 404 for other data still lacks its title.
	Aside bool
}

// BearsOnFindings reports whether a finding should be shown with the doubt.
// That a route takes parameters is no such doubt, since a finding is about its URLs, whichever they are.
func (d Doubt) BearsOnFindings() bool { return !d.Aside && d.Code != reason.RouteParameters }

// Doubtf returns a doubt whose text is formatted.
func Doubtf(code reason.Code, span source.Span, format string, arguments ...any) Doubt {
	text := format
	if strings.Contains(format, "%") { // Most doubts are made ready and never used.
		text = fmt.Sprintf(format, arguments...)
	}
	return Doubt{Code: code, Text: text, Span: span}
}

// Evidence is where a value comes from and what speaks against it.
type Evidence struct {
	Provenance Provenance
	// Steps is the chain of locations. The first is the cause: the line to
	// change, or for a missing value the place where it belongs.
	Steps  []Step
	Doubts []Doubt
}

// At returns evidence that starts from one place.
func At(level Provenance, span source.Span, note string) Evidence {
	return Evidence{Provenance: level, Steps: []Step{{span, note}}}
}

// Because returns the evidence of a value that nothing is known about.
func Because(doubts ...Doubt) Evidence { return Evidence{Doubts: doubts} }

// DoubtFrom turns an error, such as an unreadable file, into a doubt.
func DoubtFrom(err *reason.Error, span source.Span) Doubt {
	return Doubt{Code: err.Code, Text: err.Message, Span: span}
}

// Cause returns the first place of the chain, if there is one.
func (e Evidence) Cause() source.Span {
	if len(e.Steps) == 0 {
		return source.Span{}
	}
	return e.Steps[0].Span
}

// Downgrade lowers the provenance to at most level and records why. Without a doubt it does nothing.
func (e *Evidence) Downgrade(level Provenance, doubts ...Doubt) {
	if len(doubts) > 0 {
		*e = e.And(Evidence{Provenance: level, Doubts: doubts})
	}
}

// Limit keeps the provenance from being above a level, where something else has a say but leaves no doubt.
func (e *Evidence) Limit(level Provenance) { e.Provenance = min(e.Provenance, level) }

// And combines the evidence of two facts. The cause stays the receiver's, and provenance never rises.
func (e Evidence) And(other Evidence) Evidence {
	return Evidence{
		Provenance: min(e.Provenance, other.Provenance),
		Steps:      lists.Union(e.Steps, other.Steps),
		Doubts:     lists.Union(e.Doubts, other.Doubts),
	}
}

// Fact is one thing that a crawler receives. When it is not Known, Value holds
// no more than the known part, and the doubts say why.
type Fact[T any] struct {
	Known bool
	Value T
	Evidence
}

// Known returns a fact whose value is known in full.
func Known[T any](value T, evidence Evidence) Fact[T] {
	return Fact[T]{Known: true, Value: value, Evidence: evidence}
}

// Unknown returns a fact of which nothing is known.
func Unknown[T any](doubts ...Doubt) Fact[T] { return Fact[T]{Evidence: Because(doubts...)} }

// Hole stands in a Text for a run of unknown characters, which may be empty.
// U+FFFF is a noncharacter, so real text has no use for it.
const Hole = "\uFFFF"

// Text is a string that may be partly known, as in Hole + "/pricing".
type Text string

// Whole reports whether every character is known.
func (t Text) Whole() bool { return !strings.Contains(string(t), Hole) }

// String shows the text to a person.
func (t Text) String() string { return strings.ReplaceAll(string(t), Hole, "<unknown>") }

// Tag is the value of a tag or attribute, or the body of a file, that may be missing.
//
//	Known  Present
//	true   true     served with Value
//	true   false    not served
//	false  true     served, and Value is the known part
//	false  false    may or may not be served
type Tag struct {
	Fact[Text]
	Present bool
}

// Served returns a tag that is served with the given, perhaps partly known, text.
func Served(text Text, evidence Evidence) Tag {
	return Tag{Fact[Text]{Known: text.Whole(), Value: text, Evidence: evidence}, true}
}

// NotServed returns a tag that is known to be missing.
func NotServed(evidence Evidence) Tag { return Tag{Fact: Known(Text(""), evidence)} }

// UnknownTag returns a tag of which nothing is known.
func UnknownTag(doubts ...Doubt) Tag { return Tag{Fact: Unknown[Text](doubts...)} }

// Missing reports whether the tag is known not to be served.
func (t Tag) Missing() bool { return t.Known && !t.Present }

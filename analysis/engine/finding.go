package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/rules"
	"geo-lsp/analysis/source"
)

// Finding is one cause that makes a check fail, with all the routes it affects.
type Finding struct {
	// ID holds no position and no absolute path, so it survives unrelated edits and is the same in every clone.
	ID       string
	Check    *rules.Check
	Severity rules.Severity
	Message  string
	// Site is the site's root in the tree.
	Site string
	// Cause tells this finding from others of the check in the same file.
	Cause string
	// Value is the offending value, if the check names one.
	Value string
	// Routes is sorted.
	Routes []string
	Span   source.Span
	// Evidence is that of the route on which the failure is best proven.
	Evidence facts.Evidence
	Related  []facts.Step
	// SuppressedBecause is the reason that the suppression gives, for a finding in Site.Suppressed.
	SuppressedBecause string
}

func findingID(site, check, file, cause string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{site, check, file, cause}, "\x00")))
	return check + "-" + hex.EncodeToString(sum[:5])
}

// files lists, sorted, the files that the finding points into.
func (f *Finding) files() (names []string) {
	for _, step := range slices.Concat(f.Evidence.Steps, f.Related) {
		names = append(names, step.Span.File)
	}
	for _, doubt := range f.Evidence.Doubts {
		names = append(names, doubt.Span.File)
	}
	return lists.SortedSet(names)
}

func (f *Finding) equal(other *Finding) bool { return f == other || reflect.DeepEqual(f, other) }

func compareFindings(a, b *Finding) int {
	if order := compareSpans(a.Span, b.Span); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Check.Name, b.Check.Name), cmp.Compare(a.Cause, b.Cause))
}

func compareSpans(a, b source.Span) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

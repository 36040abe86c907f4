package engine

import (
	"path/filepath"
	"slices"
	"sync"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/source"
)

// outputFolders are names that say that a build filled a folder, whatever its pages show.
var outputFolders = []string{"dist", "_site", "build", "out"}

// Fold makes one finding of those that repeat a cause in the pages of a build, where one template is behind them all.
// It keeps the id and the place of the first. Baselines and contracts work with the finding of each file.
func (s *JudgedSite) Fold(findings []*Finding) []*Finding {
	if s.queries.builds == nil {
		return findings
	}
	type cause struct{ check, cause string }
	alike := map[cause][]*Finding{}
	for _, f := range findings {
		key := cause{f.Check.Name, f.Cause}
		alike[key] = append(alike[key], f)
	}
	isBuilt, joined := s.builtPages(), map[cause]bool{}
	var folded []*Finding
	var wordings map[string]*failure
	for _, f := range findings {
		switch key := (cause{f.Check.Name, f.Cause}); {
		case len(alike[key]) == 1 || !isBuilt(f):
			folded = append(folded, f)
		case !joined[key]:
			if wordings == nil {
				wordings = s.failuresByID()
			}
			joined[key] = true
			same := slices.DeleteFunc(slices.Clone(alike[key]), func(other *Finding) bool { return !isBuilt(other) })
			folded = append(folded, join(same, wordings[f.ID]))
		}
	}
	return folded
}

// Repeats returns the findings in pages that repeat the cause of an earlier one, if the site is the output of a build.
// It looks at the home page first, so that typing in pages written by hand costs nothing.
func (s *JudgedSite) Repeats() (repeats []*Finding) {
	if s.queries.builds == nil {
		return nil
	}
	isBuilt := s.builtPages()
	if !isBuilt(&Finding{Span: s.Facts.Anchor}) {
		return nil
	}
	seen := map[[2]string]bool{}
	for _, f := range s.Findings() {
		if key := [2]string{f.Check.Name, f.Cause}; source.IsHTML(f.Span.File) {
			if seen[key] {
				repeats = append(repeats, f)
			}
			seen[key] = true
		}
	}
	return repeats
}

// builtPages returns a test of whether a finding sits in a page that a build wrote.
func (s *JudgedSite) builtPages() func(*Finding) bool {
	files, known := s.snapshot.Files, map[string]bool{}
	isOutput := slices.Contains(outputFolders, filepath.Base(files.Abs(s.Facts.Root)))
	return func(f *Finding) bool {
		name := f.Span.File
		if _, seen := known[name]; !seen && source.IsHTML(name) {
			s.snapshot.read(func(v *index.View) { known[name] = isOutput && v.IsFile(name) || s.queries.builds.IsBuilt(v, name) })
		}
		return known[name]
	}
}

func (s *JudgedSite) failuresByID() map[string]*failure {
	all := map[string]*failure{}
	for judged := range s.allReports() {
		for _, f := range judged.failures {
			all[findingID(s.Facts.Root, f.check.Name, f.Span().File, f.Cause)] = f
		}
	}
	return all
}

// Wording returns a function that words some findings of one check and cause as if they were one.
func (s *JudgedSite) Wording() func(same []*Finding) string {
	wordings := sync.OnceValue(s.failuresByID)
	return func(same []*Finding) string { return join(same, wordings()[same[0].ID]).Message }
}

// join makes the first of some findings speak for them all, in the words of its failure.
func join(same []*Finding, first *failure) *Finding {
	joined, m := *same[0], &merger{}
	for _, f := range same {
		m.routes = append(m.routes, f.Routes...)
		if f != same[0] {
			m.relate(facts.Step{Span: f.Span, Note: AlsoHere})
		}
	}
	m.relate(joined.Related...)
	joined.Routes, joined.Related = lists.SortedSet(m.routes), m.related.Value
	// A wording that fails leaves that of the first page, which already says so.
	_ = attempt(func() { joined.Message = first.Message(joined.Routes) })
	return &joined
}

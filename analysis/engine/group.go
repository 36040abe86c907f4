package engine

import (
	"cmp"
	"maps"
	"slices"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/lists"
)

// group gathers the failures that share a check, a file and a cause.
type group struct {
	// shares is keyed by unit.
	shares map[string]index.Placed[[]*failure]
	// merged is nil when the shares have changed in a way that needs a look at them all.
	merged *merger
}

type merger struct {
	// unit and index locate the failure that speaks for the group.
	unit    string
	index   int
	routes  []string
	related index.Placed[[]facts.Step]
}

const maxRelated = 20

// AlsoHere is the note of a related place that has the same fault as a finding's own.
const AlsoHere = "also here"

// set replaces one unit's failures, and reports whether the finding may differ.
// Typing in one of many pages that share a layout's fault does not visit the others.
func (g *group) set(unit string, share []*failure, now *index.Revision) bool {
	old := g.shares[unit].At(now)
	if delete(g.shares, unit); len(share) > 0 {
		g.shares[unit] = index.Placed[[]*failure]{Value: share, Revision: now}
	}
	if g.merged == nil || !slices.EqualFunc(old, share, mergeAlike) {
		g.merged = nil
		return true
	}
	return unit == g.merged.unit
}

// share returns one unit's failures with their spans where they are now.
func (g *group) share(unit string, now *index.Revision) []*failure {
	g.shares[unit] = index.Placed[[]*failure]{Value: g.shares[unit].At(now), Revision: now}
	return g.shares[unit].Value
}

// mergeAlike reports whether two failures are the same in all that merge reads.
func mergeAlike(a, b *failure) bool {
	return compareFailures(a, b) == 0 && slices.Equal(a.Routes, b.Routes) && slices.Equal(a.Related, b.Related)
}

// compareFailures puts the best proven first, since a fault is as certain as its most certain instance.
func compareFailures(a, b *failure) int {
	return cmp.Or(cmp.Compare(b.Evidence.Provenance, a.Evidence.Provenance), compareSpans(a.Span(), b.Span()))
}

func (g *group) merge(now *index.Revision) *merger {
	m := &merger{related: index.Placed[[]facts.Step]{Revision: now}}
	var best *failure
	units := slices.Sorted(maps.Keys(g.shares))
	for _, unit := range units {
		for i, f := range g.share(unit, now) {
			m.routes = append(m.routes, f.Routes...)
			if best == nil || compareFailures(f, best) < 0 {
				best, m.unit, m.index = f, unit, i
			}
		}
	}
	m.routes = lists.SortedSet(m.routes)
	m.relate(best.Related...)
	for _, unit := range units {
		for _, f := range g.share(unit, now) {
			if f.Span() != best.Span() {
				m.relate(facts.Step{Span: f.Span(), Note: AlsoHere})
			}
			m.relate(f.Related...)
		}
	}
	return m
}

func (m *merger) relate(steps ...facts.Step) {
	for _, step := range steps {
		if len(m.related.Value) < maxRelated && !slices.Contains(m.related.Value, step) {
			m.related.Value = append(m.related.Value, step)
		}
	}
}

func (g *group) finding(root string, cfg *config.Config, now *index.Revision) *Finding {
	if g.merged == nil {
		g.merged = g.merge(now)
	}
	best := g.share(g.merged.unit, now)[g.merged.index]
	severity, _ := severityOf(cfg, best.check)
	finding := &Finding{
		ID:    findingID(root, best.check.Name, best.Span().File, best.Cause),
		Check: best.check, Severity: severity, Site: root, Cause: best.Cause, Value: best.Value,
		Routes: g.merged.routes, Span: best.Span(), Evidence: best.Evidence, Related: g.merged.related.At(now),
		SuppressedBecause: best.suppressedBecause,
	}
	if panicked := attempt(func() { finding.Message = best.Message(finding.Routes) }); panicked != nil {
		finding.Message = crashDoubt("wording "+best.check.Name, panicked).Text
	}
	return finding
}

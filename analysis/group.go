package analysis

import (
	"cmp"
	"maps"
	"slices"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
)

// group gathers the failures that share a check, a file and a cause.
type group struct {
	// shares is keyed by unit.
	shares map[string][]*failure
	// merged is nil when the shares have changed in a way that needs a look at them all.
	merged *merger
}

type merger struct {
	// unit and index locate the failure that speaks for the group.
	unit    string
	index   int
	routes  []string
	related []facts.Step
}

const maxRelated = 20

// set replaces one unit's failures, and reports whether the finding may differ.
// Typing in one of many pages that share a layout's fault does not visit the others.
func (g *group) set(unit string, share []*failure) bool {
	old := g.shares[unit]
	setOrDelete(g.shares, unit, share)
	if g.merged == nil || !slices.EqualFunc(old, share, mergeAlike) {
		g.merged = nil
		return true
	}
	return unit == g.merged.unit
}

// mergeAlike reports whether two failures are the same in all that merge reads.
func mergeAlike(a, b *failure) bool {
	return compareFailures(a, b) == 0 && slices.Equal(a.Routes, b.Routes) && slices.Equal(a.Related, b.Related)
}

// compareFailures puts the best proven first, since a fault is as certain as its most certain instance.
func compareFailures(a, b *failure) int {
	return cmp.Or(cmp.Compare(b.Evidence.Provenance, a.Evidence.Provenance), compareSpans(a.Span(), b.Span()))
}

func (g *group) merge() *merger {
	m := &merger{}
	var best *failure
	units := slices.Sorted(maps.Keys(g.shares))
	for _, unit := range units {
		for i, f := range g.shares[unit] {
			m.routes = append(m.routes, f.Routes...)
			if best == nil || compareFailures(f, best) < 0 {
				best, m.unit, m.index = f, unit, i
			}
		}
	}
	m.routes = sortedSet(m.routes)
	m.relate(best.Related...)
	for _, unit := range units {
		for _, f := range g.shares[unit] {
			if f.Span() != best.Span() {
				m.relate(facts.Step{Span: f.Span(), Note: "also here"})
			}
			m.relate(f.Related...)
		}
	}
	return m
}

func (m *merger) relate(steps ...facts.Step) {
	for _, step := range steps {
		if len(m.related) < maxRelated && !slices.Contains(m.related, step) {
			m.related = append(m.related, step)
		}
	}
}

func (g *group) finding(root string, cfg *config.Config) *Finding {
	if g.merged == nil {
		g.merged = g.merge()
	}
	best := g.shares[g.merged.unit][g.merged.index]
	severity, _ := severityOf(cfg, best.check)
	finding := &Finding{
		ID:    findingID(root, best.check.Name, best.Span().File, best.Cause),
		Check: best.check, Severity: severity, Site: root, Cause: best.Cause, Value: best.Value,
		Routes: g.merged.routes, Span: best.Span(), Evidence: best.Evidence, Related: g.merged.related,
		SuppressedBecause: best.suppressedBecause,
	}
	if panicked := attempt(func() { finding.Message = best.Message(finding.Routes) }); panicked != nil {
		finding.Message = crashDoubt("wording "+best.check.Name, panicked).Text
	}
	return finding
}

package engine

import (
	"maps"
	"slices"
	"strings"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/lists"
)

// results is a site's outcome.
type results struct {
	// reports is keyed by unit, and findings by groupKey.
	reports  ordered[placedReport]
	findings ordered[*Finding]
	// users lists the routes that use each file.
	users                 ordered[[]string]
	applicable, evaluated int
	// revision is what the spans of the findings belong to. A report that no edit has touched may be at an earlier one.
	revision *index.Revision
}

// frozen returns a copy that costs nothing and never changes.
func (r results) frozen() results {
	r.reports, r.findings, r.users = r.reports.frozen(), r.findings.frozen(), r.users.frozen()
	return r
}

type placedReport = index.Placed[*report]

// ledger updates a site's results by the difference between each unit's old report and its new one.
type ledger struct {
	results
	root   string
	config *config.Config

	groups map[string]*group
	// stale holds the keys of groups changed since the last commit.
	stale map[string]bool
	// mentions pairs the keys of groups with the files that their findings point into.
	mentions relation
	// usage pairs routes with their files; staleUsers holds the files whose routes changed since the last commit.
	usage      relation
	staleUsers []string

	// These count the units that mention each item.
	problems  multiset[Problem]
	commented multiset[string]
	needed    multiset[suppressionID]
}

type multiset[T comparable] map[T]int

func (m multiset[T]) add(items []T, times int) {
	for _, item := range items {
		if m[item] += times; m[item] == 0 {
			delete(m, item)
		}
	}
}

func newLedger(root string, cfg *config.Config, revision *index.Revision) *ledger {
	l := &ledger{
		root: root, config: cfg, groups: map[string]*group{}, stale: map[string]bool{},
		usage: newRelation(), mentions: newRelation(),
		problems: multiset[Problem]{}, commented: multiset[string]{}, needed: multiset[suppressionID]{},
	}
	l.results = results{
		reports: newOrdered[placedReport](), findings: newOrdered[*Finding](), users: newOrdered[[]string](),
		revision: revision,
	}
	return l
}

// moveTo follows the edits that lead to a later revision. Only findings that point into an edited file are visited.
func (l *ledger) moveTo(later *index.Revision) {
	shift := later.Since(l.revision)
	l.revision = later
	for _, file := range shift.Files() {
		for _, key := range l.mentions.owners[file] {
			l.stale[key] = true
		}
	}
	problems := make(multiset[Problem], len(l.problems))
	for problem, count := range l.problems {
		problem.Span = shift.Span(problem.Span)
		problems[problem] += count
	}
	l.problems = problems
}

func filePrefix(file string) string { return file + "\x00" }

// groupKey is shared by the failures that make one finding. It starts with their file.
func groupKey(f *failure) string {
	key := filePrefix(f.Span().File) + f.check.Name + "\x00" + f.Cause
	if f.suppressedBecause != "" {
		return key + "\x00suppressed"
	}
	return key
}

// set replaces a unit's report. With nil it removes the unit.
func (l *ledger) set(unit string, fresh *report) {
	var old placedReport
	if fresh == nil {
		old = l.reports.remove(unit)
	} else {
		old = l.reports.set(unit, placedReport{Value: fresh, Revision: l.revision})
	}
	shares := map[string][]*failure{}
	var files []string
	if old.Value != nil {
		l.count(old, -1)
		for _, f := range old.Value.failures {
			shares[groupKey(f)] = nil
		}
	}
	if fresh != nil {
		files = fresh.files
		l.count(placedReport{Value: fresh, Revision: l.revision}, 1)
		for _, f := range fresh.failures {
			key := groupKey(f)
			shares[key] = append(shares[key], f)
		}
	}
	for key, share := range shares {
		if l.groups[key] == nil {
			l.groups[key] = &group{shares: map[string]index.Placed[[]*failure]{}}
		}
		if l.groups[key].set(unit, share, l.revision) {
			l.stale[key] = true
		}
	}
	if route, ok := strings.CutPrefix(unit, pagePrefix); ok {
		added, removed := l.usage.set(route, files)
		l.staleUsers = append(append(l.staleUsers, added...), removed...)
	}
}

func (l *ledger) count(placed placedReport, times int) {
	r := placed.Value
	l.applicable += times * r.applicable
	l.evaluated += times * r.evaluated
	if len(r.problems) > 0 {
		l.problems.add(index.Moved(r.problems, l.revision.Since(placed.Revision)), times)
	}
	l.commented.add(r.commented, times)
	l.needed.add(r.needed, times)
}

// commit makes results of the reports so far, and returns the files whose findings may have changed.
func (l *ledger) commit() (files []string) {
	l.commitUsers()
	for _, key := range slices.Sorted(maps.Keys(l.stale)) {
		var finding *Finding
		if g := l.groups[key]; len(g.shares) > 0 {
			finding = g.finding(l.root, l.config, l.revision)
			l.mentions.set(key, finding.files())
			l.findings.set(key, finding)
		} else {
			delete(l.groups, key)
			l.mentions.set(key, nil)
			finding = l.findings.remove(key)
		}
		if finding != nil {
			files = append(files, finding.Span.File)
		}
	}
	l.stale = map[string]bool{}
	return slices.Compact(files)
}

func (l *ledger) commitUsers() {
	for _, file := range lists.SortedSet(l.staleUsers) {
		if routes := l.usage.owners[file]; len(routes) > 0 {
			l.users.set(file, slices.Clone(routes))
		} else {
			l.users.remove(file)
		}
	}
	l.staleUsers = nil
}

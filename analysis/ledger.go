package analysis

import (
	"maps"
	"slices"
	"strings"

	iradix "github.com/hashicorp/go-immutable-radix/v2"

	"geo-lsp/analysis/config"
)

// books is a site's outcome in persistent maps: a copy costs nothing and never changes.
type books struct {
	// reports is keyed by unit, and findings by groupKey.
	reports  *iradix.Tree[*report]
	findings *iradix.Tree[*Finding]
	// users lists the routes that use each file.
	users                 *iradix.Tree[[]string]
	applicable, evaluated int
}

// ledger updates a site's books by the difference between each unit's old report and its new one.
type ledger struct {
	books
	root   string
	config *config.Config

	pending *iradix.Txn[*report]
	groups  map[string]*group
	// stale holds the keys of groups changed since the last commit.
	stale map[string]bool
	// usage pairs routes with their files; staleUsers holds the files whose routes changed since the last commit.
	usage      relation
	staleUsers []string

	// These count the units that mention each item.
	problems multiset[Problem]
	comments multiset[ignoreComment]
	needed   multiset[suppressionID]
}

type multiset[T comparable] map[T]int

func (m multiset[T]) add(items []T, times int) {
	for _, item := range items {
		if m[item] += times; m[item] == 0 {
			delete(m, item)
		}
	}
}

func newLedger(root string, cfg *config.Config) *ledger {
	l := &ledger{
		books: books{reports: iradix.New[*report](), findings: iradix.New[*Finding](), users: iradix.New[[]string]()},
		root:  root, config: cfg, groups: map[string]*group{}, stale: map[string]bool{}, usage: newRelation(),
		problems: multiset[Problem]{}, comments: multiset[ignoreComment]{}, needed: multiset[suppressionID]{},
	}
	l.pending = l.reports.Txn()
	return l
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
	var old *report
	if fresh == nil {
		old, _ = l.pending.Delete([]byte(unit))
	} else {
		old, _ = l.pending.Insert([]byte(unit), fresh)
	}
	shares := map[string][]*failure{}
	var files []string
	if old != nil {
		l.count(old, -1)
		for _, f := range old.failures {
			shares[groupKey(f)] = nil
		}
	}
	if fresh != nil {
		files = fresh.files
		l.count(fresh, 1)
		for _, f := range fresh.failures {
			key := groupKey(f)
			shares[key] = append(shares[key], f)
		}
	}
	for key, share := range shares {
		if l.groups[key] == nil {
			l.groups[key] = &group{shares: map[string][]*failure{}}
		}
		if l.groups[key].set(unit, share) {
			l.stale[key] = true
		}
	}
	if route, ok := strings.CutPrefix(unit, pagePrefix); ok {
		added, removed := l.usage.set(route, files)
		l.staleUsers = append(append(l.staleUsers, added...), removed...)
	}
}

func (l *ledger) count(r *report, times int) {
	l.applicable += times * r.applicable
	l.evaluated += times * r.evaluated
	l.problems.add(r.problems, times)
	l.comments.add(r.comments, times)
	l.needed.add(r.needed, times)
}

// commit closes the books on the reports so far, and returns the files whose findings may have changed.
func (l *ledger) commit() (files []string) {
	l.reports = l.pending.Commit()
	l.pending = l.reports.Txn()
	l.commitUsers()
	findings := l.findings.Txn()
	for _, key := range slices.Sorted(maps.Keys(l.stale)) {
		var finding *Finding
		if g := l.groups[key]; len(g.shares) > 0 {
			finding = g.finding(l.root, l.config)
			findings.Insert([]byte(key), finding)
		} else {
			delete(l.groups, key)
			finding, _ = findings.Delete([]byte(key))
		}
		if finding != nil {
			files = append(files, finding.Span.File)
		}
	}
	l.findings, l.stale = findings.Commit(), map[string]bool{}
	return slices.Compact(files)
}

func (l *ledger) commitUsers() {
	users := l.users.Txn()
	for _, file := range sortedSet(l.staleUsers) {
		if routes := l.usage.routes[file]; len(routes) > 0 {
			users.Insert([]byte(file), slices.Clone(routes))
		} else {
			users.Delete([]byte(file))
		}
	}
	l.users, l.staleUsers = users.Commit(), nil
}

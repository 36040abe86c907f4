package analysis

import (
	"slices"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/rules"
)

// tallies holds, for each key that a check counts, the routes that have it.
type tallies struct {
	// routes and keys are inverses, and their lists are sorted.
	routes, keys map[string][]string
	changed      index.Signal
}

func newTallies() tallies {
	return tallies{routes: map[string][]string{}, keys: map[string][]string{}, changed: index.NewSignal()}
}

// set replaces a route's keys, and tells the readers of those for which that makes a visible difference.
func (t tallies) set(x *index.Index, route string, keys []string) {
	added, removed := difference(t.keys[route], keys)
	for _, key := range added {
		routes := t.routes[key]
		at, _ := slices.BinarySearch(routes, route)
		t.routes[key] = slices.Insert(routes, at, route)
		if len(routes) < rules.Many {
			x.Touch(t.changed, key)
		}
	}
	for _, key := range removed {
		at, _ := slices.BinarySearch(t.routes[key], route)
		routes := slices.Delete(t.routes[key], at, at+1)
		setOrDelete(t.routes, key, routes)
		if len(routes) < rules.Many {
			x.Touch(t.changed, key)
		}
	}
	setOrDelete(t.keys, route, keys)
}

func setOrDelete[V any](m map[string][]V, key string, list []V) {
	if len(list) == 0 {
		delete(m, key)
	} else {
		m[key] = list
	}
}

// difference compares two sorted lists.
func difference(before, after []string) (added, removed []string) {
	for len(before) > 0 && len(after) > 0 {
		switch {
		case before[0] < after[0]:
			removed, before = append(removed, before[0]), before[1:]
		case before[0] > after[0]:
			added, after = append(added, after[0]), after[1:]
		default:
			before, after = before[1:], after[1:]
		}
	}
	return append(added, after...), append(removed, before...)
}

package analysis

import "slices"

// relation pairs routes with keys, such as the titles they have or the files they use, and is updated by difference.
type relation struct {
	// routes and keys are inverses, and their lists are sorted.
	routes, keys map[string][]string
}

func newRelation() relation {
	return relation{routes: map[string][]string{}, keys: map[string][]string{}}
}

// set replaces a route's sorted keys, and returns those that it gained and lost.
func (r relation) set(route string, keys []string) (added, removed []string) {
	added, removed = difference(r.keys[route], keys)
	for _, key := range added {
		at, _ := slices.BinarySearch(r.routes[key], route)
		r.routes[key] = slices.Insert(r.routes[key], at, route)
	}
	for _, key := range removed {
		at, _ := slices.BinarySearch(r.routes[key], route)
		setOrDelete(r.routes, key, slices.Delete(r.routes[key], at, at+1))
	}
	setOrDelete(r.keys, route, keys)
	return added, removed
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

// sortedSet sorts a list in place and drops its repeats.
func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

// sameList reports whether two lists are equal, at no cost when they are one and the same.
func sameList(a, b []string) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

package engine

import "slices"

// relation pairs owners with keys, such as routes with the titles they have, and is updated by difference.
type relation struct {
	// owners and keys are inverses, and their lists are sorted.
	owners, keys map[string][]string
}

func newRelation() relation {
	return relation{owners: map[string][]string{}, keys: map[string][]string{}}
}

// set replaces an owner's sorted keys, and returns those that it gained and lost.
func (r relation) set(owner string, keys []string) (added, removed []string) {
	added, removed = difference(r.keys[owner], keys)
	for _, key := range added {
		at, _ := slices.BinarySearch(r.owners[key], owner)
		r.owners[key] = slices.Insert(r.owners[key], at, owner)
	}
	for _, key := range removed {
		at, _ := slices.BinarySearch(r.owners[key], owner)
		setOrDelete(r.owners, key, slices.Delete(r.owners[key], at, at+1))
	}
	setOrDelete(r.keys, owner, keys)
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
		case before[0] == after[0]:
			before, after = before[1:], after[1:]
		case before[0] < after[0]:
			removed, before = append(removed, before[0]), before[1:]
		default:
			added, after = append(added, after[0]), after[1:]
		}
	}
	return append(added, after...), append(removed, before...)
}

// sameList reports whether two lists are equal, at no cost when they are one and the same.
func sameList(a, b []string) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

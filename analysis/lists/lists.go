// Package lists joins, sorts, searches, groups and words short lists.
package lists

import (
	"fmt"
	"slices"
	"strings"
)

// Union returns the first list, followed by what only the second has. It changes neither.
func Union[T comparable](first, second []T) []T {
	all := slices.Clip(first)
	for i, item := range second {
		if slices.Contains(all, item) {
			continue
		}
		if len(all) == len(first) {
			all = append(make([]T, 0, len(first)+len(second)-i), first...)
		}
		all = append(all, item)
	}
	return all
}

// GroupBy gathers items that share a key, keeping the order in which keys first appear.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	at := map[K]int{}
	for _, item := range items {
		i, seen := at[key(item)]
		if !seen {
			i, at[key(item)] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// Some names up to three items, and counts the rest.
func Some(items []string) string {
	const named = 3
	if len(items) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:named-1], ", "), len(items)-named+1)
	}
	return Join(items, "and")
}

// Join words a list, as in "a, b or c".
func Join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// SortedSet sorts a list in place and drops its repeats.
func SortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

// First returns the first item that matches, or nil.
func First[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

package rules

import (
	"reflect"

	"geo-lsp/analysis/facts"
)

// derived is a Derivation whose value has a known type.
type derived[T any] struct{ *Derivation }

func derive[T any](compute func(site Site, key string) T) derived[T] {
	return derived[T]{&Derivation{Compute: func(site Site, key string) any { return compute(site, key) }}}
}

// deriveStable declares a small value without positions, at which an edit stops if it comes out the same.
func deriveStable[T any](compute func(site Site, key string) T) derived[T] {
	d := derive(compute)
	d.Equal = reflect.DeepEqual
	return d
}

func (d derived[T]) get(site Site, key string) T {
	value, _ := site.Derived(d.Derivation, key).(T)
	return value
}

// withoutPositions returns doubts that stay equal while their file is typed in.
func withoutPositions(doubts []facts.Doubt) (bare []facts.Doubt) {
	for _, doubt := range doubts {
		bare = append(bare, facts.Doubt{Code: doubt.Code, Text: doubt.Text})
	}
	return bare
}

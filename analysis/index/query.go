package index

import (
	"context"
	"reflect"

	"geo-lsp/analysis/internal/parallel"
)

// Query is a remembered function. Its results are shared, so no one may change them.
type Query[K comparable, V any] struct {
	kind    *kind
	compute func(v *View, key K) V
}

// NewQuery declares a query whose readers are forgotten whenever it is.
func NewQuery[K comparable, V any](compute func(v *View, key K) V) Query[K, V] {
	return Query[K, V]{newKind(func(v *View, key any) any { return compute(v, key.(K)) }), compute}
}

// StopAtEqual makes an edit go no further than this query when its result stays deeply equal, but for
// spans that the edit moved. It suits cheap summaries with many readers. Call it once, at declaration.
func (q Query[K, V]) StopAtEqual() Query[K, V] {
	q.kind.equal = func(a, b any) bool {
		_, crashed := a.(*crash)
		return !crashed && reflect.DeepEqual(a, b)
	}
	return q
}

// OnlyForEdits is StopAtEqual for a query that is no dearer to compute than to look up, and is there only to
// stop edits. A single pass does not remember it. Call it once, at declaration.
func (q Query[K, V]) OnlyForEdits() Query[K, V] {
	q.kind.onlyForEdits = true
	return q.StopAtEqual()
}

// Watched makes Forgotten report this query's keys. Call it once, at declaration.
func (q Query[K, V]) Watched() Query[K, V] {
	q.kind.watched = true
	return q
}

// Bulky lets a large site drop this query's results and compute them again when they are next
// wanted. It suits syntax trees, and excludes StopAtEqual. Call it once, at declaration.
func (q Query[K, V]) Bulky() Query[K, V] {
	q.kind.bulky = true
	return q
}

// Get returns the result for a key, computing it if need be.
func (q Query[K, V]) Get(v *View, key K) V {
	if q.kind.onlyForEdits && !v.index.tracking {
		return q.compute(v, key)
	}
	n := q.recentIn(v, key)
	if n == nil {
		n = v.index.run(nodeFor(v.index, q.kind, key))
		v.noteResult(n)
	}
	return result[V](v.index.current(n))
}

// recentIn returns the node for a key if it is the last of its kind that a computation has read, or else nil.
func (q Query[K, V]) recentIn(v *View, key K) *node {
	if n := v.recent[q.kind.slot].Load(); n != nil && n.kind == q.kind && n.key.(K) == key {
		return n
	}
	return nil
}

// Placed is Get for a result that is kept outside the index and seldom looked at, so its spans are not moved yet.
func (q Query[K, V]) Placed(x *Index, key K) Placed[V] {
	n := x.run(nodeFor(x, q.kind, key))
	x.moving.Lock()
	defer x.moving.Unlock()
	return Placed[V]{result[V](n.value), n.at.Load()}
}

// Prefetch computes the results for many keys on every core, for a caller that is about to Get them one by one.
func (q Query[K, V]) Prefetch(v *View, keys []K) {
	// A query cannot stop halfway, since its result is kept.
	_, _ = parallel.Map(context.Background(), keys, func(key K) *node { return v.index.run(nodeFor(v.index, q.kind, key)) })
}

// Forgotten returns the keys of a watched query that changes have invalidated since the last call.
func (q Query[K, V]) Forgotten(x *Index) []K {
	keys := make([]K, len(x.forgotten[q.kind]))
	for i, key := range x.forgotten[q.kind] {
		keys[i] = key.(K)
	}
	delete(x.forgotten, q.kind)
	return keys
}

// Single is a query with one result, such as the settings of a site.
type Single[V any] struct{ query Query[struct{}, V] }

// NewSingle declares a query without a key.
func NewSingle[V any](compute func(v *View) V) Single[V] {
	return Single[V]{NewQuery(func(v *View, _ struct{}) V { return compute(v) })}
}

// StopAtEqual is Query.StopAtEqual.
func (s Single[V]) StopAtEqual() Single[V] { return Single[V]{s.query.StopAtEqual()} }

// Get returns the result, computing it if need be.
func (s Single[V]) Get(v *View) V { return s.query.Get(v, struct{}{}) }

// Placed is Query.Placed.
func (s Single[V]) Placed(x *Index) Placed[V] { return s.query.Placed(x, struct{}{}) }

func result[V any](value any) V {
	if crashed, ok := value.(*crash); ok {
		panic(crashed.value)
	}
	return typed[V](value)
}

// typed allows for a nil result of an interface type, which a plain assertion rejects.
func typed[V any](value any) V {
	result, _ := value.(V)
	return result
}

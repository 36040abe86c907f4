package index

import (
	"maps"
	"sync"
)

// table holds the nodes of one kind by their keys. The index sees the keys only as values of its nodes.
// Whoever may run beside a query holds its lock.
type table interface {
	sync.Locker
	find(key any) *node
	put(n *node)
	remove(key any)
	size() int
}

type tableOf[K comparable] struct {
	sync.Mutex
	nodes map[K]*node
}

func (t *tableOf[K]) find(key any) *node { return t.nodes[key.(K)] }
func (t *tableOf[K]) put(n *node)        { t.nodes[n.key.(K)] = n }
func (t *tableOf[K]) remove(key any)     { delete(t.nodes, key.(K)) }
func (t *tableOf[K]) size() int          { return len(t.nodes) }

// table returns nil for a kind that no one has asked for.
func (x *Index) table(of *kind) table { return (*x.tables.Load())[of] }

func tableFor[K comparable](x *Index, of *kind) *tableOf[K] {
	if known, ok := x.table(of).(*tableOf[K]); ok {
		return known
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.table(of) == nil {
		more := maps.Clone(*x.tables.Load())
		more[of] = &tableOf[K]{nodes: map[K]*node{}}
		x.tables.Store(&more)
	}
	return x.table(of).(*tableOf[K])
}

// nodeFor returns the node for a key, which is new if there is none.
func nodeFor[K comparable](x *Index, of *kind, key K) *node {
	t := tableFor[K](x, of)
	t.Lock()
	defer t.Unlock()
	n, ok := t.nodes[key]
	if !ok {
		n = x.newNode(of, key)
		t.nodes[key] = n
	}
	return n
}

func (x *Index) newNode(of *kind, key any) *node {
	n := &node{kind: of, key: key}
	if x.tracking {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.add(n)
	}
	return n
}

// successor returns the node that stands for the same key as one that was dropped.
func (x *Index) successor(old *node) *node {
	t := x.table(old.kind)
	t.Lock()
	defer t.Unlock()
	n := t.find(old.key)
	if n == nil {
		n = x.newNode(old.kind, old.key)
		t.put(n)
	}
	return n
}

// inUse returns the node that now answers for another's key, or nil.
func (x *Index) inUse(like *node) *node { return x.table(like.kind).find(like.key) }

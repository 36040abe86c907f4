// Package index remembers what was computed from a workspace and what each
// computation read, so that an edit recomputes only what it touches.
//
// A Query is a pure function of a string key and of what it reads through its
// View: files, folders, failed look-ups and other queries. When a file changes,
// its readers are forgotten, then theirs, and so on. A query with an equality
// test is instead recomputed first and spares its readers if it comes out the
// same. Queries must not call themselves in a cycle.
package index

import (
	"slices"
	"sync"
	"sync/atomic"

	"geo-lsp/analysis/source"
)

// Index holds the results for one tree at a time. Views may be used
// concurrently, but never while a method that changes the index runs.
type Index struct {
	tree *source.Tree
	// tracking is off for a single pass, which then pays nothing for dependencies.
	tracking bool
	computed atomic.Int64

	mu    sync.Mutex // guards nodes, forgotten and every node's edges
	nodes map[nodeKey]*node
	graph
	// forgotten lists, for each watched query, the keys dropped since it was last asked.
	forgotten map[*kind][]string
	// suspects are dropped nodes whose readers stay until Settle has compared their values.
	suspects []*node
	// unread lists nodes that lost their last reader since the last Sweep.
	unread []*node
	// bulky lists the nodes of bulky queries computed since the last trim.
	bulky []*node
}

// kind identifies a query or a sort of input.
type kind struct {
	compute        func(*View, string) any
	equal          func(a, b any) bool
	watched, bulky bool
}

type nodeKey struct {
	kind *kind
	key  string
}

type node struct {
	nodeKey
	id   uint32
	once sync.Once
	// value is a *crash if the computation panicked.
	value          any
	reads, readers []edge
}

// crash is kept like a value, so that every reader meets the panic and an edit clears it.
type crash struct{ value any }

var contentInput, presenceInput, listingInput = NewSignal(), NewSignal(), NewSignal()

// New returns an index that follows edits.
func New(tree *source.Tree) *Index {
	index := SinglePass(tree)
	index.tracking = true
	return index
}

// SinglePass returns an index that records no dependencies, so any change makes it forget everything.
func SinglePass(tree *source.Tree) *Index {
	return &Index{tree: tree, nodes: map[nodeKey]*node{}, forgotten: map[*kind][]string{}}
}

// Tree returns the files that the results belong to.
func (x *Index) Tree() *source.Tree { return x.tree }

// Tracking reports whether the index follows edits.
func (x *Index) Tracking() bool { return x.tracking }

// View returns a view for use outside any query.
func (x *Index) View() *View { return &View{index: x} }

// Computed counts the queries run so far: a measure of work that no slow machine upsets.
func (x *Index) Computed() int64 { return x.computed.Load() }

// run returns the node for a query's key, computing it if no one has.
func (x *Index) run(key nodeKey) *node {
	x.mu.Lock()
	n := x.node(key)
	x.mu.Unlock()
	n.once.Do(func() {
		view := &View{index: x, recording: x.tracking && n.reads == nil} // A trimmed node still has its edges.
		defer func() {
			if panicked := recover(); panicked != nil {
				n.value = &crash{panicked}
			}
			x.connect(n, view.reads)
			view.reads, view.seen = nil, nil
		}()
		x.computed.Add(1)
		n.value = key.kind.compute(view, key.key)
	})
	return n
}

func (x *Index) connect(reader *node, reads []nodeKey) {
	if !x.tracking {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if reader.kind.bulky {
		x.bulky = append(x.bulky, reader)
	}
	reader.reads = slices.Grow(reader.reads, len(reads))
	for _, key := range reads {
		x.link(reader, x.node(key))
	}
}

func (x *Index) node(key nodeKey) *node {
	n, ok := x.nodes[key]
	if !ok {
		n = &node{nodeKey: key}
		x.nodes[key] = n
		x.add(n)
	}
	return n
}

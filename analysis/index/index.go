// Package index remembers what was computed from a workspace and what each
// computation read, so that an edit recomputes only what it touches.
//
// A Query is a pure function of a key and of what it reads through its
// View: files, folders, failed look-ups and other queries. When a file changes,
// its readers are forgotten, then theirs, and so on. A query with an equality
// test is instead recomputed first and spares its readers if it comes out the
// same. Queries must not call themselves in a cycle, except through GetUnlessCyclic.
//
// A result that differs only in that the edit moved its spans counts as the same.
// Its readers then hold spans of an earlier Revision, which are brought up to date
// when they are next asked for. So a query may copy and compare the spans that
// another gives it, but must not turn them into numbers or text, or keep them in a func.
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
	tree     *source.Tree
	revision *Revision
	// tracking is off for a single pass, which then pays nothing for dependencies.
	tracking bool
	computed atomic.Int64

	// tables is replaced when a kind is added, so that look-ups of different kinds share no lock.
	tables atomic.Pointer[map[*kind]table]

	mu sync.Mutex // guards waits, cyclic and every node's edges
	graph
	// forgotten lists, for each watched query, the keys dropped since it was last asked.
	forgotten map[*kind][]any
	// suspects are dropped nodes whose readers stay until Settle has compared their values.
	suspects []*node
	// unread lists nodes that lost their last reader since the last Sweep.
	unread []*node
	// bulky lists the nodes of bulky queries computed since the last trim.
	bulky []*node

	// waits and cyclic are those of GetUnlessCyclic.
	waits  map[*node]wait
	cyclic map[*node]bool

	moving sync.Mutex // guards mentions, and the value of a node that is behind the revision
	// mentions lists the files that a large value has spans in, so that edits elsewhere need no look at it.
	mentions map[*node]map[string]bool
}

// kind identifies a query or a sort of input.
type kind struct {
	compute                      func(v *View, key any) any
	equal                        func(a, b any) bool
	watched, bulky, onlyForEdits bool
	// slot is its place in View.recent.
	slot uint32
}

var kinds atomic.Uint32

func newKind(compute func(v *View, key any) any) *kind {
	return &kind{compute: compute, slot: kinds.Add(1) % recentSlots}
}

type node struct {
	kind *kind
	key  any
	id   uint32
	once sync.Once
	// value is a *crash if the computation panicked. Its spans are those of the revision `at`.
	value          any
	at             atomic.Pointer[Revision]
	reads, readers []edge
}

func (n *node) isComputed() bool { return n.at.Load() != nil }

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
	x := &Index{tree: tree}
	x.Reset()
	return x
}

// Tree returns the files that the results belong to.
func (x *Index) Tree() *source.Tree { return x.tree }

// Revision identifies the texts that the spans of the results now point into.
func (x *Index) Revision() *Revision { return x.revision }

// Tracking reports whether the index follows edits.
func (x *Index) Tracking() bool { return x.tracking }

// View returns a view for use outside any query.
func (x *Index) View() *View { return &View{index: x} }

// Computed counts the queries run so far: a measure of work that no slow machine upsets.
func (x *Index) Computed() int64 { return x.computed.Load() }

// run computes a query's node if no one has.
func (x *Index) run(n *node) *node {
	n.once.Do(func() {
		view := &View{index: x, node: n, recording: x.tracking && n.reads == nil} // A trimmed node still has its edges.
		defer func() {
			if panicked := recover(); panicked != nil {
				n.value = &crash{panicked}
			}
			n.at.Store(x.revision)
			x.connect(n, view.reads)
			view.reads, view.seen = nil, nil
		}()
		x.computed.Add(1)
		n.value = n.kind.compute(view, n.key)
	})
	return n
}

func (x *Index) connect(reader *node, reads []*node) {
	if !x.tracking {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if reader.kind.bulky {
		x.bulky = append(x.bulky, reader)
	}
	reader.reads = slices.Grow(reader.reads, len(reads))
	for _, read := range reads {
		x.link(reader, read)
	}
}

// current returns a computed node's value, with its spans where they are now.
func (x *Index) current(n *node) any {
	if n.at.Load() == x.revision {
		return n.value
	}
	x.moving.Lock()
	defer x.moving.Unlock()
	if at := n.at.Load(); at != x.revision {
		x.move(n, x.revision.Since(at))
		n.at.Store(x.revision)
	}
	return n.value
}

// largeValue is the number of spans from which it pays to remember which files they lie in.
const largeValue = 200

func (x *Index) move(n *node, shift Shift) {
	if files, known := x.mentions[n]; known && !shift.touchesAny(files) {
		return
	}
	found := survey(n.value, shift)
	if found.spans >= largeValue {
		x.mentions[n] = found.files
	}
	if found.moves {
		n.value = relocate(n.value, shift)
	}
}

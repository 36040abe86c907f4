// Package index remembers what was computed from a workspace and what each
// computation read, so that an edit recomputes only what it touches.
//
// A Query is a pure function of a string key and of what it reads through its
// View: files, folders, failed look-ups and other queries. When a file changes,
// its readers are forgotten, then theirs, and so on. A query with an equality
// test is instead recomputed at once and spares its readers if it comes out the
// same. Queries must not call themselves in a cycle.
package index

import (
	"maps"
	"path"
	"sync"
	"sync/atomic"

	"geo-lsp/analysis/source"
)

// Index holds the results for one tree at a time. Views may be used
// concurrently, but never while Apply or Touch runs.
type Index struct {
	tree *source.Tree
	// tracking is off for a single pass, which then pays nothing for dependencies.
	tracking bool
	computed atomic.Int64

	mu    sync.Mutex // guards nodes, forgotten and every node's edges
	nodes map[nodeKey]*node
	// forgotten lists, for each watched query, the keys dropped since it was last asked.
	forgotten map[*kind][]string
}

// kind identifies a query or a sort of input.
type kind struct {
	compute func(*View, string) any
	equal   func(a, b any) bool
	watched bool
}

type nodeKey struct {
	kind *kind
	key  string
}

type node struct {
	nodeKey
	once     sync.Once
	value    any
	panicked any
	reads    []*node
	readers  map[*node]struct{}
	// merged is the node that took over this one's readers.
	merged *node
}

// current returns the node that holds the readers which n once had.
func (n *node) current() *node {
	for n.merged != nil {
		n = n.merged
	}
	return n
}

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

// View returns a view for use outside any query.
func (x *Index) View() *View { return &View{index: x} }

// Computed counts the queries run so far: a measure of work that no slow machine upsets.
func (x *Index) Computed() int64 { return x.computed.Load() }

// Apply moves the index to the next tree. It reports true if everything was
// forgotten, in which case Forgotten lists nothing.
func (x *Index) Apply(changes ...source.Change) (reset bool) {
	tree, delta := x.tree.Apply(changes...)
	x.tree = tree
	if delta.Everything || !x.tracking {
		x.Reset()
		return true
	}
	var inputs []nodeKey
	for _, name := range delta.Content {
		inputs = append(inputs, nodeKey{contentInput.kind, name})
	}
	for _, name := range delta.Presence {
		inputs = append(inputs, nodeKey{presenceInput.kind, name}, nodeKey{listingInput.kind, path.Dir(name)})
	}
	x.invalidate(inputs)
	return false
}

// Reset forgets every result.
func (x *Index) Reset() {
	x.nodes, x.forgotten = map[nodeKey]*node{}, map[*kind][]string{}
}

// Touch forgets whatever depends on the given keys of a signal.
func (x *Index) Touch(signal Signal, keys ...string) {
	inputs := make([]nodeKey, len(keys))
	for i, key := range keys {
		inputs[i] = nodeKey{signal.kind, key}
	}
	x.invalidate(inputs)
}

func (x *Index) invalidate(inputs []nodeKey) {
	var suspects []*node
	for _, key := range inputs {
		if input, ok := x.nodes[key]; ok {
			delete(x.nodes, key)
			suspects = x.dropReaders(input, suspects)
		}
	}
	// A suspect may be recomputed from a result that a later one overturns; it
	// then becomes a suspect again, so the loop ends in a consistent state.
	for len(suspects) > 0 {
		old := suspects[0]
		suspects = suspects[1:]
		if len(old.readers) == 0 {
			continue
		}
		fresh := x.run(old.nodeKey)
		if old.panicked != nil || fresh.panicked != nil || !old.kind.equal(old.value, fresh.value) {
			suspects = x.dropReaders(old, suspects)
			continue
		}
		x.revive(old, fresh)
	}
}

// dropReaders forgets the readers of n, and theirs. Those with an equality test
// are returned as suspects, with their own readers left in place.
func (x *Index) dropReaders(n *node, suspects []*node) []*node {
	for reader := range n.readers {
		for _, read := range reader.reads {
			delete(read.current().readers, reader)
		}
		reader.reads = nil
		delete(x.nodes, reader.nodeKey)
		if reader.kind.watched {
			x.forgotten[reader.kind] = append(x.forgotten[reader.kind], reader.key)
		}
		if reader.kind.equal != nil {
			suspects = append(suspects, reader)
		} else {
			suspects = x.dropReaders(reader, suspects)
		}
	}
	return suspects
}

// revive puts back a node whose value proved unchanged, with the dependencies of
// its recomputation. Its readers, who may be thousands, are not visited.
func (x *Index) revive(old, fresh *node) {
	for _, read := range fresh.reads {
		readers := read.current().readers
		delete(readers, fresh)
		readers[old] = struct{}{}
	}
	maps.Copy(old.readers, fresh.readers)
	old.reads, fresh.reads, fresh.readers, fresh.merged = fresh.reads, nil, nil, old
	x.nodes[old.nodeKey] = old
}

// run returns the node for a query's key, computing it if no one has.
func (x *Index) run(key nodeKey) *node {
	x.mu.Lock()
	n := x.node(key)
	x.mu.Unlock()
	n.once.Do(func() {
		// A panic is kept like a value, so that every reader meets it and an edit clears it.
		defer func() { n.panicked = recover() }()
		x.computed.Add(1)
		n.value = key.kind.compute(&View{index: x, reader: n}, key.key)
	})
	return n
}

func (x *Index) node(key nodeKey) *node {
	n, ok := x.nodes[key]
	if !ok {
		n = &node{nodeKey: key}
		x.nodes[key] = n
	}
	return n
}

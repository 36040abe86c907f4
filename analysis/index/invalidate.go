package index

import (
	"context"
	"path"

	"geo-lsp/analysis/source"
)

// Apply moves the index to the next tree and settles it. It reports what MoveTo does.
func (x *Index) Apply(changes ...source.Change) (reset bool) {
	tree, _ := x.tree.Apply(changes...)
	reset = x.MoveTo(tree)
	_ = x.Settle(context.Background()) // Only cancellation makes it fail.
	return reset
}

// MoveTo makes the index answer for another tree, earlier or later; call Settle next.
// It reports true if everything was forgotten, in which case Forgotten lists nothing.
func (x *Index) MoveTo(tree *source.Tree) (reset bool) {
	if tree == x.tree {
		return false
	}
	delta := x.tree.Diff(tree)
	x.tree = tree
	if delta.Everything || !x.tracking {
		x.Reset()
		return true
	}
	x.Touch(contentInput, delta.Content...)
	x.Touch(presenceInput, delta.Presence...)
	for _, name := range delta.Presence {
		x.Touch(listingInput, path.Dir(name))
	}
	return false
}

// Reset forgets every result.
func (x *Index) Reset() {
	x.nodes, x.forgotten = map[nodeKey]*node{}, map[*kind][]string{}
	x.graph, x.suspects, x.unread, x.bulky = graph{}, nil, nil, nil
}

// Touch forgets whatever depends on the given keys of a signal; call Settle next.
func (x *Index) Touch(signal Signal, keys ...string) {
	for _, key := range keys {
		if input, ok := x.nodes[nodeKey{signal.kind, key}]; ok {
			delete(x.nodes, input.nodeKey)
			x.dropReaders(input)
		}
	}
}

// Settle finds out how far the changes so far reach. Until a call succeeds,
// queries may give stale results; one that is cancelled loses no work.
//
// A suspect may be recomputed from a result that a later one overturns. It then
// becomes a suspect again, so the loop ends in a consistent state.
func (x *Index) Settle(ctx context.Context) error {
	type trial struct {
		fresh *node
		same  bool
	}
	for len(x.suspects) > 0 {
		wave := x.suspects
		trials, err := Map(ctx, x, wave, func(old *node) trial {
			if !x.hasReaders(old) {
				return trial{}
			}
			fresh := x.run(old.nodeKey)
			return trial{fresh, old.kind.equal(old.value, fresh.value)}
		})
		if err != nil {
			return err
		}
		x.suspects = nil
		for i, old := range wave {
			switch fresh := trials[i].fresh; {
			case len(old.readers) == 0:
				x.discard(old)
			case x.nodes[old.nodeKey] != fresh:
				x.suspects = append(x.suspects, old)
			case trials[i].same:
				// The old node comes back, so its readers, who may be thousands, are not visited.
				x.merge(fresh, old)
				x.nodes[old.nodeKey] = old
			default:
				x.dropReaders(old)
			}
		}
	}
	return nil
}

func (x *Index) hasReaders(n *node) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return len(n.readers) > 0
}

// dropReaders discards a removed node, and forgets its readers and theirs.
// Those with an equality test become suspects, with their own readers left in place.
func (x *Index) dropReaders(n *node) {
	for len(n.readers) > 0 {
		reader := x.byID[n.readers[len(n.readers)-1].node]
		x.remove(reader)
		if reader.kind.watched {
			x.forgotten[reader.kind] = append(x.forgotten[reader.kind], reader.key)
		}
		if reader.kind.equal != nil {
			x.suspects = append(x.suspects, reader)
		} else {
			x.dropReaders(reader)
		}
	}
	x.discard(n)
}

func (x *Index) remove(n *node) {
	for i := range n.reads {
		if read := x.unlink(n.reads[i]); len(read.readers) == 0 {
			x.unread = append(x.unread, read)
		}
	}
	n.reads = nil
	if n.kind.bulky {
		n.value = nil // The list of bulky nodes would keep it.
	}
	delete(x.nodes, n.nodeKey)
}

// Sweep frees the results that nothing reads any more, such as those for each
// half-typed URL. Call it when all that is wanted has been computed again.
func (x *Index) Sweep() {
	for len(x.unread) > 0 {
		last := len(x.unread) - 1
		n := x.unread[last]
		x.unread = x.unread[:last]
		if len(n.readers) == 0 && !n.kind.watched && x.nodes[n.nodeKey] == n {
			x.remove(n)
			x.discard(n)
		}
	}
	x.unread = nil
}

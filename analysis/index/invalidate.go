package index

import (
	"context"
	"path"

	"geo-lsp/analysis/source"
)

// MoveTo makes the index answer for another tree, earlier or later; call Settle next.
// It reports true if everything was forgotten, in which case Forgotten lists nothing.
func (x *Index) MoveTo(tree *source.Tree) (reset bool) {
	if tree == x.tree {
		return false
	}
	before, delta := x.tree, x.tree.Diff(tree)
	x.tree = tree
	if delta.Everything || !x.tracking {
		x.Reset()
		return true
	}
	x.noteEdits(before, delta.Content)
	x.Touch(contentInput, delta.Content...)
	x.Touch(presenceInput, delta.Presence...)
	for _, name := range delta.Presence {
		x.Touch(listingInput, path.Dir(name))
	}
	return false
}

// noteEdits starts a revision if spans may have moved.
func (x *Index) noteEdits(before *source.Tree, changed []string) {
	edits := map[string]edit{}
	for _, name := range changed {
		if old, fresh := before.Read(name), x.tree.Read(name); old != nil && fresh != nil {
			edits[name] = editBetween(old.Text, fresh.Text)
		}
	}
	if len(edits) > 0 {
		x.revision = x.revision.followedBy(edits)
	}
}

// Reset forgets every result.
func (x *Index) Reset() {
	x.tables.Store(&map[*kind]table{})
	x.forgotten, x.mentions = map[*kind][]any{}, map[*node]map[string]bool{}
	x.revision, x.waits, x.cyclic = &Revision{}, map[*node]wait{}, map[*node]bool{}
	x.graph, x.suspects, x.unread, x.bulky = graph{}, nil, nil, nil
}

// Touch forgets whatever depends on the given keys of a signal; call Settle next.
func (x *Index) Touch(signal Signal, keys ...string) {
	inputs := tableFor[string](x, signal.kind).nodes
	for _, key := range keys {
		if input, ok := inputs[key]; ok {
			delete(inputs, key)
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
		// moved is the old value with its spans where they are now.
		moved any
		same  bool
	}
	for len(x.suspects) > 0 {
		wave := x.suspects
		trials, err := Map(ctx, x, wave, func(old *node) trial {
			if !x.hasReaders(old) {
				return trial{}
			}
			fresh := x.run(x.successor(old))
			moved := Moved(old.value, x.revision.Since(old.at.Load()))
			return trial{fresh, moved, old.kind.equal(moved, x.current(fresh))}
		})
		if err != nil {
			return err
		}
		x.suspects = nil
		for i, old := range wave {
			switch fresh := trials[i].fresh; {
			case len(old.readers) == 0:
				x.discard(old)
			case fresh == nil || x.inUse(old) != fresh:
				x.suspects = append(x.suspects, old)
			case trials[i].same:
				// The old node comes back, so its readers, who may be thousands, are not visited.
				x.merge(fresh, old)
				old.value = trials[i].moved
				old.at.Store(x.revision)
				x.table(old.kind).put(old)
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
	x.table(n.kind).remove(n.key)
	delete(x.mentions, n)
}

// Sweep frees the results that nothing reads any more, such as those for each
// half-typed URL. Call it when all that is wanted has been computed again.
func (x *Index) Sweep() {
	for len(x.unread) > 0 {
		last := len(x.unread) - 1
		n := x.unread[last]
		x.unread = x.unread[:last]
		if len(n.readers) == 0 && !n.kind.watched && x.inUse(n) == n {
			x.remove(n)
			x.discard(n)
		}
	}
	x.unread = nil
}

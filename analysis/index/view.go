package index

import (
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// View reads the workspace for one computation and records what it reads.
// A query's result must not keep it.
type View struct {
	index *Index
	// node is the one being computed, or nil outside any query.
	node      *node
	recording bool

	mu    sync.Mutex // A computation may share its view among goroutines.
	reads []*node
	// seen holds the reads past the first few, which are simply searched.
	seen map[*node]bool

	// recent holds the last result that was read of each of a few kinds. Most look-ups repeat one of these.
	recent [recentSlots]atomic.Pointer[node]
}

const recentSlots = 16

// noteResult records a read of a node that has been computed.
func (v *View) noteResult(read *node) {
	v.record(read)
	if v.node != nil { // Any other view may outlive an edit.
		v.recent[read.kind.slot].Store(read)
	}
}

// Read implements source.Reader.
func (v *View) Read(name string) *source.File {
	v.DependOn(contentInput, name)
	return v.index.tree.Read(name)
}

// Stat implements source.Reader.
func (v *View) Stat(name string) (source.Entry, bool) {
	v.DependOn(presenceInput, name)
	return v.index.tree.Stat(name)
}

// List implements source.Reader.
func (v *View) List(dir string) ([]source.Entry, *reason.Error) {
	v.DependOn(listingInput, dir)
	return v.index.tree.List(dir)
}

// Git implements source.Reader.
func (v *View) Git(dir string) *source.Git {
	v.DependOn(contentInput, path.Join(dir, ".git"))
	v.DependOn(presenceInput, path.Join(dir, ".git"))
	return v.index.tree.Git(dir)
}

// IsFile reports whether a file exists, without depending on its content.
func (v *View) IsFile(name string) bool {
	entry, ok := v.Stat(name)
	return ok && !entry.IsDir
}

// IsDir reports whether a folder exists.
func (v *View) IsDir(name string) bool {
	entry, ok := v.Stat(name)
	return ok && entry.IsDir
}

// Signal stands for state kept outside the index, such as a tally over all routes.
// A query declares its use with View.DependOn, and its owner calls Index.Touch, then Index.Settle, when it changes.
type Signal struct{ kind *kind }

// NewSignal returns a signal distinct from all others.
func NewSignal() Signal { return Signal{&kind{}} }

// DependOn records that the current computation used a key of the signal.
func (v *View) DependOn(signal Signal, key string) {
	if v.recording {
		v.record(nodeFor(v.index, signal.kind, key))
	}
}

func (v *View) record(read *node) {
	const searchable = 32
	if !v.recording {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if slices.Contains(v.reads[:min(len(v.reads), searchable)], read) || v.seen[read] {
		return
	}
	if v.reads = append(v.reads, read); len(v.reads) > searchable {
		if v.seen == nil {
			v.seen = map[*node]bool{}
		}
		v.seen[read] = true
	}
}

package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"geo-lsp/analysis/engine"
	"geo-lsp/analysis/source"
	"geo-lsp/lsp/internal/watch"
)

const (
	// A branch switch arrives as many events. They are gathered until the disk is quiet, or for at most maxDiskWait.
	diskQuiet   = 30 * time.Millisecond
	maxDiskWait = time.Second
	// flood is the number of changed files past which reading everything anew is cheaper.
	flood = 500
	// typingPause puts off the rest of a far-reaching edit, which the next keystroke would only undo.
	typingPause = 150 * time.Millisecond
)

// folder is one workspace folder. Messages only leave work for it; its own goroutine, run, does that work.
type folder struct {
	s   *server
	dir string
	// loose is set for a folder that the editor did not name, which is reported on only in open files.
	loose     bool
	workspace *engine.Workspace
	ctx       context.Context
	close     context.CancelFunc
	wake      chan struct{}
	// latest is the last whole snapshot, or nil before the first.
	latest atomic.Pointer[engine.Snapshot]
	// watcher is nil while the client does the watching.
	watcher atomic.Pointer[watch.Watcher]
	// unpublished holds the files whose diagnostics may be out of date. It belongs to run.
	unpublished map[string]bool
	// previewed is the buffer whose findings were shown before the first scan. It belongs to run.
	previewed *source.File
	// repeats maps the ids of the findings that a build repeats to their files. Only an open file shows them.
	repeats map[string]string

	// flushMu keeps a second reader from passing the first while changes move from onDisk to the workspace.
	flushMu sync.Mutex

	mu sync.Mutex // guards what follows
	// edited lists the buffers that await their diagnostics, the latest first.
	edited []string
	// onDisk holds the changes that the workspace has not heard of, and reread those that run has not.
	onDisk, reread map[string]bool
	interrupt      context.CancelFunc
	waiters        []chan struct{}
}

func newFolder(s *server, dir string, loose bool) (*folder, error) {
	workspace, err := engine.Open(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{
		s: s, dir: dir, loose: loose, workspace: workspace, wake: make(chan struct{}, 1), interrupt: func() {},
		unpublished: map[string]bool{}, onDisk: map[string]bool{}, reread: map[string]bool{},
	}
	f.ctx, f.close = context.WithCancel(s.ctx)
	return f, nil
}

func (f *folder) holds(abs string) bool { return within(abs, f.dir) }

// name returns a file's path in the folder's repository, if it lies there.
func (f *folder) name(abs string) (string, bool) { return f.workspace.Files().Rel(abs) }

func (f *folder) root() string { return f.workspace.Files().Root() }

func (f *folder) abs(name string) string { return f.workspace.Files().Abs(name) }

// display turns a path of the repository into one relative to the folder.
func (f *folder) display(name string) string {
	rel, err := filepath.Rel(f.dir, f.abs(name))
	if err != nil {
		return name
	}
	return filepath.ToSlash(rel)
}

func (f *folder) showDocument(abs string, doc document) {
	if doc.stale {
		f.bufferChanged(abs, source.CloseBuffer, "")
	} else {
		f.bufferChanged(abs, source.SetBuffer, doc.text)
	}
}

func (f *folder) bufferChanged(abs string, kind source.ChangeKind, text string) {
	name, ok := f.name(abs)
	if !ok {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.workspace.Apply(source.Change{Path: name, Kind: kind, Text: text})
	f.edited = slices.Insert(slices.DeleteFunc(f.edited, func(other string) bool { return other == name }), 0, name)
	f.interrupt()
	f.rouse()
}

func (f *folder) diskChanged(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.onDisk) >= flood {
		name = "."
	}
	f.onDisk[name] = true
	f.rouse()
}

func (f *folder) rouse() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *folder) flushDisk() {
	f.flushMu.Lock()
	defer f.flushMu.Unlock()
	f.mu.Lock()
	names := slices.Sorted(maps.Keys(f.onDisk))
	if f.onDisk["."] {
		names = []string{"."}
	}
	maps.Copy(f.reread, f.onDisk)
	clear(f.onDisk)
	f.mu.Unlock()

	changes := make([]source.Change, len(names))
	for i, name := range names {
		changes[i] = source.Change{Path: name, Kind: source.DiskChanged}
	}
	if len(changes) > 0 {
		f.workspace.Apply(changes...)
		f.followDeletions(names)
	}
}

// snapshot returns the analysis of every change so far.
func (f *folder) snapshot(ctx context.Context) (*engine.Snapshot, error) {
	f.flushDisk()
	return f.workspace.Analyze(ctx)
}

// settle waits until the diagnostics for every change so far have been published.
func (f *folder) settle(ctx context.Context) {
	settled := make(chan struct{})
	f.mu.Lock()
	f.waiters = append(f.waiters, settled)
	f.rouse()
	f.mu.Unlock()
	select {
	case <-settled:
	case <-f.ctx.Done():
	case <-ctx.Done():
	}
}

package lsp

import (
	"time"

	"geo-lsp/analysis/pacing"
	"geo-lsp/analysis/source"
)

// firstFileWait is how long an editor is given to open the file for which it has started the server.
const firstFileWait = 50 * time.Millisecond

// start returns once changes on disk are noticed. On a large site that takes long enough to be
// felt, and so does the start of a scan, which cannot be cut short. So the first open file comes first.
func (f *folder) start() {
	watching := make(chan struct{})
	go func() {
		defer close(watching)
		f.watch()
	}()
	name, isWatched := f.awaitFirstFile(watching)
	if name != "" {
		// The first pass meets any failure again, and reports it.
		_ = f.s.contain("the analysis of "+f.dir, func() error { return f.preview(name) })
	}
	if !isWatched {
		<-watching
		// What was read before the watch began may have changed unseen.
		f.workspace.Apply(source.Change{Path: ".", Kind: source.DiskChanged})
	}
}

// awaitFirstFile gives "" if the watch has begun and no file has been opened in time.
func (f *folder) awaitFirstFile(watching <-chan struct{}) (name string, isWatched bool) {
	for patience := time.After(firstFileWait); ; {
		f.mu.Lock()
		if len(f.edited) > 0 {
			name = f.edited[0]
		}
		isAwaited := len(f.waiters) > 0
		f.mu.Unlock()
		if name != "" || isWatched && (patience == nil || isAwaited) {
			return name, isWatched
		}
		select {
		case <-watching:
			watching, isWatched = nil, true
		case <-patience:
			patience = nil
		case <-f.wake:
		}
	}
}

func (f *folder) preview(name string) error {
	defer pacing.Hurry()() // The heap is still small, and will grow far past this garbage.
	early, err := f.workspace.AnalyzeFile(f.ctx, name)
	if err != nil {
		return err
	}
	if f.previewed = early.Files.Read(name); len(early.FindingsIn(name)) > 0 {
		f.publish(early, name, false)
	}
	return nil
}

func (f *folder) wasPreviewed(name string) bool {
	return f.latest.Load() == nil && f.previewed != nil && f.previewed == f.workspace.Files().Read(name)
}

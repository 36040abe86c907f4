package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"geo-lsp/analysis/engine"
)

func (f *folder) run() {
	defer f.s.status.refresh()
	defer f.s.viewsTimer.Reset(viewsPause)
	defer f.s.diagnostics.withdraw(f)
	endFirstScan := sync.OnceFunc(f.s.status.busy("Scanning " + filepath.Base(f.dir)))
	defer endFirstScan()
	f.start()
	for f.ctx.Err() == nil {
		if finished, waiters := f.pass(); finished {
			endFirstScan()
			f.s.status.refresh()
			for _, settled := range waiters {
				close(settled)
			}
		}
		select {
		case <-f.wake:
			f.awaitQuietDisk()
		case <-f.ctx.Done():
		}
	}
}

func (f *folder) awaitQuietDisk() {
	for deadline := time.Now().Add(maxDiskWait); time.Now().Before(deadline); {
		f.mu.Lock()
		worthWaiting := len(f.onDisk) > 0 && len(f.edited) == 0
		f.mu.Unlock()
		if !worthWaiting {
			return
		}
		select {
		case <-f.wake:
		case <-time.After(diskQuiet):
			return
		}
	}
}

// pass analyses and publishes, and returns those who were waiting for that.
// If a keystroke interrupts it, they and the work that is left stay for the next.
func (f *folder) pass() (finished bool, waiters []chan struct{}) {
	ctx, interrupt := context.WithCancel(f.ctx)
	defer interrupt()
	f.mu.Lock()
	f.interrupt = interrupt
	edited, waiters := slices.Clone(f.edited), f.waiters
	f.mu.Unlock()

	err := f.s.contain("the analysis of "+f.dir, func() error { return f.analyze(ctx, edited) })
	if err != nil && ctx.Err() == nil {
		f.s.logToClient(protocol.MessageTypeError, err.Error())
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if ctx.Err() != nil {
		return false, nil
	}
	f.edited, f.waiters = nil, f.waiters[len(waiters):]
	return true, waiters
}

func (f *folder) analyze(ctx context.Context, edited []string) error {
	f.flushDisk()
	f.mu.Lock()
	reread := slices.Collect(maps.Keys(f.reread))
	clear(f.reread)
	f.mu.Unlock()
	// Lines may have moved where byte offsets, and so the findings, did not.
	for _, name := range reread {
		f.unpublished[name] = true
	}

	snapshot, err := f.analyzeEditedFirst(ctx, edited)
	if err != nil {
		return err
	}
	if watcher := f.watcher.Load(); watcher != nil {
		watcher.Follow(snapshot.Files)
	}
	previous := f.latest.Swap(snapshot)
	for _, name := range snapshot.ChangedSince(previous) {
		f.unpublished[name] = true
	}
	f.noteRepeats(snapshot)
	for _, name := range edited {
		f.publish(snapshot, name, true)
	}
	f.announcePlacelessProblems(snapshot, previous)
	if previous == nil || len(edited)+len(reread) > 0 {
		f.s.viewsTimer.Reset(viewsPause)
	}
	for name := range f.unpublished {
		if err := ctx.Err(); err != nil {
			return err
		}
		f.publish(snapshot, name, false)
		delete(f.unpublished, name)
	}
	// An emptied map keeps its size, and walking it would cost every later edit that much.
	f.unpublished = map[string]bool{}
	return nil
}

// analyzeEditedFirst returns the whole analysis. When that takes long, the latest edited file gets its findings before.
func (f *folder) analyzeEditedFirst(ctx context.Context, edited []string) (*engine.Snapshot, error) {
	if len(edited) == 0 || f.wasPreviewed(edited[0]) {
		return f.workspace.Analyze(ctx)
	}
	early, err := f.workspace.AnalyzeFile(ctx, edited[0])
	if err != nil || !early.Partial {
		return early, err
	}
	if len(early.FindingsIn(edited[0])) > 0 {
		f.publish(early, edited[0], false)
	}
	if f.latest.Load() != nil {
		select {
		case <-time.After(typingPause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return f.workspace.Analyze(ctx)
}

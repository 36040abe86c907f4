// Package watch reports changes in a workspace, for editors that do not watch files themselves.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"geo-lsp/analysis/source"
	"geo-lsp/analysis/walk"
)

// Scope is the folders of a tree in which a change can matter: those that a walk
// reaches from the root or from Dir, which may itself be ignored.
type Scope struct {
	Files *source.Tree
	Dir   string
}

// Covers reports whether changes in a folder can matter. There they all do,
// since an ignored file may still be served or imported.
func (s Scope) Covers(dir string) bool {
	root := "."
	if source.Within(dir, s.Dir) {
		root = s.Dir
	}
	return !walk.Skipped(s.Files, root, dir, true)
}

// Listener hears what happens. Paths are those of the tree.
type Listener struct {
	// Changed is called for each file or folder created, written, renamed or deleted, and with "." when events were lost.
	Changed func(name string)
	// Degraded is called at most once, when some changes can no longer be seen.
	Degraded func(error)
}

// Watcher watches one Scope.
type Watcher struct {
	root, dir string
	listener  Listener
	events    *fsnotify.Watcher
	add       func(abs string) error
	watched   map[string]bool
	degraded  bool
}

// Start sets the watches, so that no later change is missed. The caller must then call Run.
// Each folder is watched before the tree lists it, and the analysis reuses those listings.
func Start(scope Scope, listener Listener) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{root: scope.Files.Root(), dir: scope.Dir, listener: listener, events: events, add: events.Add, watched: map[string]bool{}}
	w.watchAll(scope.Files)
	return w, nil
}

// Run reports changes until ctx ends.
func (w *Watcher) Run(ctx context.Context) {
	defer w.events.Close()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-w.events.Events:
			w.report(event)
		case <-w.events.Errors:
			// The queue overflowed, perhaps with the news of a folder.
			w.watchAll(source.NewTree(w.root))
			w.listener.Changed(".")
		}
	}
}

func (w *Watcher) report(event fsnotify.Event) {
	now := source.NewTree(w.root)
	name, ok := now.Rel(event.Name)
	if !ok {
		return
	}
	if event.Has(fsnotify.Rename) || event.Has(fsnotify.Remove) {
		w.forget(now, name)
	}
	switch info, err := os.Lstat(event.Name); {
	case err == nil && info.IsDir():
		if event.Op&^(fsnotify.Write|fsnotify.Chmod) == 0 || !(Scope{now, w.dir}).Covers(name) {
			return
		}
		w.watch(now, name, "")
	case path.Base(name) == ".gitignore":
		// Folders that were ignored may have changed unseen.
		w.watchAll(now)
		name = "."
	}
	w.listener.Changed(name)
}

// forget drops the watches of a folder that has gone. If it was moved, they would go on reporting under the old names.
func (w *Watcher) forget(files *source.Tree, dir string) {
	if !w.watched[dir] {
		return
	}
	for name := range w.watched {
		if source.Within(name, dir) {
			delete(w.watched, name)
			_ = w.events.Remove(files.Abs(name)) // The system may have dropped it already.
		}
	}
}

// watchAll starts with the user's own folder, in case the system's watches run out.
func (w *Watcher) watchAll(files *source.Tree) {
	w.watch(files, w.dir, "")
	if w.dir != "." {
		w.watch(files, ".", w.dir)
	}
}

// watch adds a folder and those beneath it, except one that is already done.
func (w *Watcher) watch(files *source.Tree, dir, done string) {
	if w.watchOne(files, dir) {
		walk.Walk(files, dir, func(name string, entry source.Entry) bool {
			return entry.IsDir && name != done && w.watchOne(files, name)
		})
	}
}

func (w *Watcher) watchOne(files *source.Tree, dir string) bool {
	err := w.add(files.Abs(dir))
	w.watched[dir] = true
	// A folder that has gone needs no watch, and the analysis reports one that cannot be read.
	harmless := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrPermission)
	if err != nil && !harmless && !w.degraded {
		w.degraded = true
		w.listener.Degraded(err)
	}
	return err == nil
}

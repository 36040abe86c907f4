package lsp

import (
	"context"
	"fmt"
	"os"
	"path"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"geo-lsp/analysis/source"
	"geo-lsp/lsp/internal/watch"
)

// watch arranges for changes on disk to reach the folder.
func (f *folder) watch() {
	root := watch.RootAt(f.root())
	defer f.s.spawn("watching for a new "+f.root(), func(context.Context) { f.followRoot(root) })
	// A client watches only its own folders unless it takes a pattern with a base.
	beyondClient := !f.s.client.relativePatterns && (f.loose || f.root() != f.dir)
	if !f.s.client.watchFiles || beyondClient {
		f.watchOurselves()
		return
	}
	f.s.spawn("registering file watches", func(context.Context) { f.watchThroughClient() })
}

// followRoot starts over whenever the root is deleted or made anew. A client's watches have ended with it, too.
func (f *folder) followRoot(root *watch.Root) {
	for root.AwaitReplacement(f.ctx) {
		root = watch.RootAt(f.root())
		f.workspace.Apply(source.Change{Path: ".", Kind: source.DiskChanged})
		if root.Exists() {
			f.watchOurselves()
		}
		f.diskChanged(".")
	}
}

func (f *folder) watchThroughClient() {
	const method = protocol.MethodWorkspaceDidChangeWatchedFiles
	var pattern protocol.GlobPattern = protocol.Pattern("**/*")
	if f.s.client.relativePatterns {
		pattern = &protocol.RelativePattern{BaseURI: protocol.URI(uri.File(f.root())), Pattern: "**/*"}
	}
	id := f.s.newToken()
	options := &protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: pattern}}}
	registration := &protocol.RegistrationParams{
		Registrations: []protocol.Registration{{ID: id, Method: method, RegisterOptions: encode(options)}},
	}
	if err := f.s.call(f.ctx, protocol.MethodClientRegisterCapability, registration, nil); err != nil {
		if f.ctx.Err() == nil {
			f.s.Log.Info("the client does not watch files", zap.Error(err))
			f.watchOurselves()
			f.diskChanged(".")
		}
		return
	}
	<-f.ctx.Done()
	if f.s.ctx.Err() == nil {
		// If the client goes on watching, its events are only ignored.
		unregistration := &protocol.UnregistrationParams{Unregisterations: []protocol.Unregistration{{ID: id, Method: method}}}
		_ = f.s.call(f.s.ctx, protocol.MethodClientUnregisterCapability, unregistration, nil)
	}
}

func (f *folder) watchOurselves() {
	watcher, err := watch.Start(f.scope(), watch.Listener{Changed: f.diskChanged, Degraded: f.warnOfUnwatchedFiles})
	if err != nil {
		f.warnOfUnwatchedFiles(err)
		return
	}
	if earlier := f.watcher.Swap(watcher); earlier != nil {
		earlier.Stop()
	}
	f.s.spawn("watching "+f.dir, func(context.Context) { watcher.Run(f.ctx) })
}

func (f *folder) scope() watch.Scope {
	return watch.Scope{Files: f.workspace.Files(), Dir: f.workspace.Dir()}
}

func (f *folder) warnOfUnwatchedFiles(cause error) {
	f.s.tell(protocol.MessageTypeWarning, fmt.Sprintf("geo-lsp cannot watch all of %s: the system gives it no more file watches (%v). "+
		"A change made outside the editor may go unseen until you open or save that file. "+
		"On Linux, raise fs.inotify.max_user_watches and max_user_instances; elsewhere, the limit on open files.", f.root(), cause))
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	for _, f := range s.allFolders() {
		scope, covered := f.scope(), map[string]bool{}
		for _, event := range params.Changes {
			dir, name := f.changedBy(event)
			if name == "" {
				continue
			}
			if _, known := covered[dir]; !known {
				covered[dir] = scope.Covers(dir)
			}
			if covered[dir] || scope.Files.RestsOn(name) {
				f.diskChanged(name)
			}
		}
	}
}

// changedBy returns the path that an event changes, or "", and the folder that decides whether it matters.
func (f *folder) changedBy(event protocol.FileEvent) (dir, name string) {
	abs, isFile := pathOf(event.URI)
	name, inside := f.name(abs)
	if !isFile || !inside {
		return "", ""
	}
	switch info, err := os.Lstat(abs); {
	case err != nil || !info.IsDir():
		return path.Dir(name), name
	case event.Type == protocol.FileChangeTypeChanged:
		// What changed in the folder has an event of its own.
		return "", ""
	}
	return name, name
}

func (s *server) diskChanged(abs string) {
	for _, f := range s.allFolders() {
		if name, ok := f.name(abs); ok {
			f.diskChanged(name)
		}
	}
}

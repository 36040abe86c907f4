package source

import (
	"path/filepath"
	"slices"
	"strings"

	"geo-lsp/analysis/reason"
)

// Reader reads a workspace. Tree implements it, and so does index.View, which
// also records what was read.
//
// Secrets, .git and all that lies outside the root are withheld, by whatever name or link they
// are asked for. Only Read and List tell a withheld name from a missing one, by their error.
type Reader interface {
	// Read returns the file at a path, or nil if there is none.
	Read(name string) *File
	// Stat says what is at a path. Every segment matches with its letter case on every platform.
	// It finds nothing inside a folder that is withheld or unreadable.
	Stat(name string) (Entry, bool)
	// List returns a folder's entries by name. A missing folder is empty; the error is for one that cannot be read.
	List(dir string) ([]Entry, *reason.Error)
	// Git describes the work tree whose root is this folder, or is nil.
	Git(dir string) *Git
}

// Tree is a workspace at one moment. It reads its FS lazily, gives the same
// answer about a path for as long as it lives, and is safe for concurrent use.
type Tree struct {
	root    string
	saved   *saved
	buffers map[string]*File
	// buffered maps each folder above a buffer to the sorted entries that buffers give it.
	buffered map[string][]Entry
}

// NewTree returns the files on disk under an absolute folder.
func NewTree(root string) *Tree { return TreeOf(root, &disk{root: filepath.Clean(root)}) }

// TreeOf returns the files of an FS, which stand for those under an absolute folder.
func TreeOf(root string, files FS) *Tree {
	return &Tree{root: filepath.Clean(root), saved: newSaved(files)}
}

// EmptyTree returns a tree with no FS behind it.
func EmptyTree() *Tree { return &Tree{saved: newSaved(nil)} }

// Root returns the absolute folder that paths are relative to.
func (t *Tree) Root() string { return t.root }

// Abs turns a path of the tree into one of the operating system.
func (t *Tree) Abs(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

// Rel turns an absolute path into one of the tree, if it lies inside.
func (t *Tree) Rel(abs string) (string, bool) {
	rel, err := filepath.Rel(t.root, abs)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && !escapes(rel)
}

// Dir is path.Dir for a path of a tree, which needs no cleaning.
func Dir(name string) string {
	dir, _ := split(name)
	return dir
}

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	rest, found := strings.CutPrefix(name, dir)
	return dir == "." || found && (rest == "" || rest[0] == '/')
}

// Read implements Reader.
func (t *Tree) Read(name string) *File {
	at := t.saved.locate(name)
	if at.barred != open && t.root != "" {
		return &File{Path: name, Err: at.barred.explain(name)}
	}
	if buffer, ok := t.buffers[name]; ok {
		return buffer
	}
	file := t.buffers[at.path]
	if file == nil && at.found && !at.entry.IsDir {
		file = t.saved.file(at.path)
	}
	if file != nil && at.path != name {
		return file.through(name)
	}
	return file
}

// Stat implements Reader.
func (t *Tree) Stat(name string) (Entry, bool) {
	at := t.saved.locate(name)
	if at.found || at.barred != open {
		return at.entry, at.found
	}
	for _, spelling := range [2]string{name, at.path} {
		dir, base := split(spelling)
		if i, ok := findEntry(t.buffered[dir], base); ok {
			return t.buffered[dir][i], true
		}
	}
	return Entry{}, false
}

// List implements Reader.
func (t *Tree) List(dir string) ([]Entry, *reason.Error) {
	f := t.saved.folder(dir)
	if f.barred != open {
		return nil, f.barred.explain(dir)
	}
	entries := f.entries
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Link }) {
		entries = slices.Clone(entries)
		for i, entry := range entries {
			if entry.Link {
				entries[i] = t.saved.locate(join(dir, entry.Name)).entry
			}
		}
	}
	for _, spelling := range [2]string{dir, f.path} {
		for _, entry := range t.buffered[spelling] {
			if i, ok := findEntry(entries, entry.Name); !ok {
				entries = slices.Insert(slices.Clip(entries), i, entry)
			}
		}
	}
	return entries, f.err
}

// Consulted lists the folders, present or not, that this tree or a related one has looked into.
// The list only grows at its end, and has a folder before those inside it.
func (t *Tree) Consulted() []string {
	first := t.saved.first
	first.mu.Lock()
	defer first.mu.Unlock()
	return slices.Clip(first.consulted)
}

// RestsOn reports whether a change at a path may outdate an answer that this tree or a related one has given.
func (t *Tree) RestsOn(name string) bool {
	if _, inGit, matters := workTreeOf(name); inGit && !matters {
		return false
	}
	dir, _ := split(name)
	return t.saved.first.wasConsulted(dir)
}

package source

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"geo-lsp/analysis/reason"
)

// Reader reads a workspace. Tree implements it, and so does index.View, which
// also records what was read.
type Reader interface {
	// Read returns the file at a path, or nil if there is none.
	Read(name string) *File
	// Stat says what is at a path. Names match with their letter case on every platform.
	Stat(name string) (Entry, bool)
	// List returns a folder's entries by name. A missing folder is empty; the error is for one that cannot be read.
	List(dir string) ([]Entry, *reason.Error)
}

// Tree is a workspace at one moment. It reads the disk lazily, gives the same
// answer about a path for as long as it lives, and is safe for concurrent use.
type Tree struct {
	disk    *disk
	buffers map[string]*File
	// reread and relisted hold what changed on disk since disk first read it.
	reread   map[string]*File
	relisted map[string]listing
}

// NewTree returns the files under an absolute folder.
func NewTree(root string) *Tree { return &Tree{disk: &disk{root: filepath.Clean(root)}} }

// EmptyTree returns a tree with no disk behind it.
func EmptyTree() *Tree { return &Tree{disk: &disk{}} }

// Root returns the absolute folder that paths are relative to.
func (t *Tree) Root() string { return t.disk.root }

// Abs turns a path of the tree into one of the operating system.
func (t *Tree) Abs(name string) string { return t.disk.abs(name) }

// Rel turns an absolute path into one of the tree, if it lies inside.
func (t *Tree) Rel(abs string) (string, bool) {
	rel, err := filepath.Rel(t.disk.root, abs)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && !escapes(rel)
}

// Within reports whether name is dir or lies under it.
func Within(name, dir string) bool {
	rest, found := strings.CutPrefix(name, dir)
	return dir == "." || found && (rest == "" || rest[0] == '/')
}

func escapes(name string) bool { return Within(name, "..") || path.IsAbs(name) }

// Read implements Reader.
func (t *Tree) Read(name string) *File {
	if buffer, ok := t.buffers[name]; ok {
		return buffer
	}
	if entry, ok := t.Stat(name); !ok || entry.IsDir {
		return nil
	}
	if file, ok := t.reread[name]; ok {
		return file
	}
	return t.disk.file(name)
}

// Stat implements Reader.
func (t *Tree) Stat(name string) (Entry, bool) {
	if name == "." {
		return Entry{Name: ".", IsDir: true}, true
	}
	if escapes(name) {
		return Entry{}, false
	}
	dir, base := split(name)
	entries := t.diskListing(dir).entries
	if i, ok := findEntry(entries, base); ok {
		return entries[i], true
	}
	for buffer := range t.buffers {
		if Within(buffer, name) {
			return Entry{Name: base, IsDir: buffer != name}, true
		}
	}
	return Entry{}, false
}

// List implements Reader.
func (t *Tree) List(dir string) ([]Entry, *reason.Error) {
	if escapes(dir) {
		return nil, nil
	}
	found := t.diskListing(dir)
	entries := found.entries
	for buffer := range t.buffers {
		if buffer == dir || !Within(buffer, dir) {
			continue
		}
		name, _, nested := strings.Cut(strings.TrimPrefix(buffer, dir+"/"), "/")
		if i, ok := findEntry(entries, name); !ok {
			entries = slices.Insert(slices.Clone(entries), i, Entry{Name: name, IsDir: nested})
		}
	}
	return entries, found.err
}

func (t *Tree) diskListing(dir string) listing {
	if found, ok := t.relisted[dir]; ok {
		return found
	}
	return t.disk.listing(dir)
}

func split(name string) (dir, base string) {
	if i := strings.LastIndexByte(name, '/'); i >= 0 {
		return name[:i], name[i+1:]
	}
	return ".", name
}

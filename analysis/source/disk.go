package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"geo-lsp/analysis/reason"
)

// Entry is one name in a folder.
type Entry struct {
	Name  string
	IsDir bool
	// Link is set for a symbolic link; IsDir then describes its target.
	// A walk must not descend into links, which may form a loop.
	Link bool
}

type listing struct {
	entries []Entry
	err     *reason.Error
}

func findEntry(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
}

// disk reads each file and folder at most once, so its answers never change.
type disk struct {
	root     string
	files    sync.Map // path to *File
	listings sync.Map // path to listing
}

func (d *disk) abs(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

func (d *disk) file(name string) *File {
	cached, ok := d.files.Load(name)
	if !ok {
		cached, _ = d.files.LoadOrStore(name, d.readFile(name))
	}
	return cached.(*File)
}

func (d *disk) listing(dir string) listing {
	cached, ok := d.listings.Load(dir)
	if !ok {
		cached, _ = d.listings.LoadOrStore(dir, d.readListing(dir))
	}
	return cached.(listing)
}

func (d *disk) readListing(dir string) listing {
	if d.root == "" {
		return listing{}
	}
	found, err := os.ReadDir(d.abs(dir))
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return listing{}
		}
		return listing{err: unreadable(dir, err)}
	}
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), IsDir: entry.IsDir(), Link: entry.Type()&fs.ModeSymlink != 0}
		if entries[i].Link {
			target, err := os.Stat(d.abs(path.Join(dir, entry.Name())))
			entries[i].IsDir = err == nil && target.IsDir()
		}
	}
	return listing{entries: entries}
}

func (d *disk) isDir(name string) bool {
	info, err := os.Stat(d.abs(name))
	return err == nil && info.IsDir()
}

// readEntry looks at one name anew. Where a file system ignores letter case, only a listing shows
// that a file was renamed by case; elsewhere a save need not list a folder of thousands.
func (d *disk) readEntry(name string, known Entry) (Entry, bool) {
	dir, base := split(name)
	if info, err := os.Lstat(d.abs(name)); err != nil {
		return Entry{}, false
	} else if known == (Entry{Name: base}) && info.Mode().IsRegular() && runtime.GOOS == "linux" {
		return known, true
	}
	entries := d.readListing(dir).entries
	if i, ok := findEntry(entries, base); ok {
		return entries[i], true
	}
	return Entry{}, false
}

package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"geo-lsp/analysis/source/internal/gitdir"
)

// disk is the FS of a folder of the operating system.
type disk struct {
	root string
	// folders maps the folders that were found to have no link on their way to their os.FileInfo.
	folders sync.Map
}

func (d *disk) abs(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

// enter fails if a folder, or one above it, has given way to a link since the tree listed it, as after a branch switch.
func (d *disk) enter(dir string) error {
	if dir == "." {
		return nil
	}
	info, err := os.Lstat(d.abs(dir))
	if errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir() {
		return fs.ErrNotExist
	} else if err != nil {
		return err
	}
	if known, ok := d.folders.Load(dir); ok && os.SameFile(known.(os.FileInfo), info) {
		return nil
	}
	if err := d.enter(path.Dir(dir)); err != nil {
		return err
	}
	d.folders.Store(dir, info)
	return nil
}

func (d *disk) lstat(name string) (os.FileInfo, error) {
	if err := d.enter(path.Dir(name)); err != nil {
		return nil, err
	}
	return os.Lstat(d.abs(name))
}

func (d *disk) readDir(dir string) ([]os.DirEntry, error) {
	if found, ok := d.listDirectly(dir); ok {
		return found, nil
	}
	if err := d.enter(dir); err != nil {
		return nil, err
	}
	return os.ReadDir(d.abs(dir))
}

func (d *disk) List(dir string) ([]Entry, error) {
	found, err := d.readDir(dir)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), IsDir: entry.IsDir(), Link: entry.Type()&fs.ModeSymlink != 0}
		if entry.Type()&fs.ModeIrregular != 0 { // So Windows shows a junction.
			_, notLink := os.Readlink(d.abs(path.Join(dir, entry.Name())))
			entries[i].Link = notLink == nil
		}
	}
	return entries, err
}

func (d *disk) ReadLink(name string) (string, error) {
	target, err := os.Readlink(d.abs(name))
	if err != nil || !filepath.IsAbs(target) {
		return filepath.ToSlash(target), err
	}
	realRoot, _ := filepath.EvalSymlinks(d.root)
	for _, root := range []string{d.root, realRoot} {
		if rel, err := filepath.Rel(root, target); err == nil && filepath.IsLocal(rel) {
			return strings.Repeat("../", strings.Count(name, "/")) + filepath.ToSlash(rel), nil
		}
	}
	return "/", nil
}

var copyBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (d *disk) ReadFile(name string, limit int64) (string, error) {
	if text, ok := d.readDirectly(name, limit); ok {
		return text, nil
	}
	// Opening a named pipe would block, so look before opening.
	info, err := d.lstat(name)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > limit:
		return "", ErrTooLarge
	}
	// Asked for here, the flag saves the four calls with which package os would set it and take it back.
	handle, err := os.OpenFile(d.abs(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer handle.Close()

	buffer := copyBuffers.Get().(*[32 << 10]byte)
	defer copyBuffers.Put(buffer)
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, err = io.CopyBuffer(&text, io.LimitReader(handle, limit+1), buffer[:])
	return text.String(), err
}

// isStillAFile spares a save from listing a folder of thousands. Where a file system
// ignores letter case, only a listing shows that a file was renamed by case.
func (d *disk) isStillAFile(name string) bool {
	info, err := d.lstat(name)
	return err == nil && info.Mode().IsRegular() && runtime.GOOS == "linux"
}

func (d *disk) Git(dir string) *Git {
	found := gitdir.Open(d.abs(dir))
	return &Git{Excludes: found.Excludes(), IgnoreCase: found.IgnoreCase(), Remotes: found.Remotes(), Index: sync.OnceValues(found.Index)}
}

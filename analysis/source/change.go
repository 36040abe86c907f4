package source

import (
	"maps"
	"path"
	"slices"
)

// Change is one thing that happened to a path.
type Change struct {
	Path string
	Kind ChangeKind
	// Text is the buffer's content, for SetBuffer.
	Text string
}

// ChangeKind says what happened.
type ChangeKind uint8

// The kinds of change.
const (
	// DiskChanged is a file or folder created, written, renamed or deleted. For "." everything is read anew.
	DiskChanged ChangeKind = iota
	// SetBuffer makes a text overlay the disk, whether or not the file exists there.
	SetBuffer
	// CloseBuffer removes the overlay.
	CloseBuffer
)

// Delta lists the answers that may differ between a tree and its successor.
type Delta struct {
	// Everything is set when the disk was forgotten as a whole.
	Everything bool
	// Content lists paths for which Read may differ.
	Content []string
	// Presence lists paths for which Stat, and so the List of their folder, may differ.
	Presence []string
}

// maxPatches bounds the maps that each change on disk copies; past it, reading anew is cheaper.
const maxPatches = 2000

// Apply derives the next tree, which shares all that the changes leave alone.
func (t *Tree) Apply(changes ...Change) (*Tree, Delta) {
	next := &Tree{disk: t.disk, buffers: cloneOrMake(t.buffers), reread: t.reread, relisted: t.relisted}
	if slices.ContainsFunc(changes, func(c Change) bool { return c.Kind != SetBuffer }) {
		next.reread, next.relisted = cloneOrMake(t.reread), cloneOrMake(t.relisted)
	}
	reachesFurther := false
	for _, change := range changes {
		if escapes(change.Path) {
			continue
		}
		if change.Kind == SetBuffer {
			next.buffers[change.Path] = newFile(change.Path, change.Text, true)
			continue
		}
		if change.Kind == CloseBuffer {
			delete(next.buffers, change.Path)
		}
		reachesFurther = reachesFurther || !next.refresh(change.Path)
	}
	if reachesFurther {
		next = &Tree{disk: &disk{root: t.disk.root}, buffers: next.buffers}
	}
	return next, t.Diff(next)
}

// Related reports whether two trees stem from one reading of the disk, so that Diff can name what differs.
func (t *Tree) Related(other *Tree) bool { return t.disk == other.disk }

// Diff lists the answers that differ between two trees, whichever came first.
func (t *Tree) Diff(other *Tree) Delta {
	if !t.Related(other) {
		return Delta{Everything: true}
	}
	var delta Delta
	for _, changed := range append(differingKeys(t.buffers, other.buffers), differingKeys(t.reread, other.reread)...) {
		if !sameContent(t.Read(changed), other.Read(changed)) {
			delta.Content = append(delta.Content, changed)
		}
		for name := changed; name != "."; name = path.Dir(name) {
			before, _ := t.Stat(name)
			if after, _ := other.Stat(name); before != after {
				delta.Presence = append(delta.Presence, name)
			}
		}
	}
	return delta
}

func differingKeys(a, b map[string]*File) (names []string) {
	for name, file := range a {
		if b[name] != file {
			names = append(names, name)
		}
	}
	for name := range b {
		if a[name] == nil {
			names = append(names, name)
		}
	}
	return names
}

// refresh reads a file, or a folder and all under it, again. It reports false if the change reaches further than that.
func (t *Tree) refresh(name string) bool {
	if name == "." {
		return false
	}
	dir, base := split(name)
	if !t.isDiskDir(dir) || !t.disk.isDir(dir) {
		// The folder came or went with it.
		return t.refresh(dir)
	}
	// The folder's other names stay as they were, since their readers are told only by changes of their own.
	entries := slices.Clone(t.diskListing(dir).entries)
	at, listed := findEntry(entries, base)
	var before Entry
	if listed {
		before = entries[at]
		entries = slices.Delete(entries, at, at+1)
	}
	after, exists := t.disk.readEntry(name, before)
	if exists {
		entries = slices.Insert(entries, at, after)
	}
	if before != after {
		t.relisted[dir] = listing{entries, t.diskListing(dir).err}
	}
	return t.reload(name, before, after)
}

// reload reads again what lies at and under a name whose entry is already up to date.
func (t *Tree) reload(name string, before, after Entry) bool {
	if len(t.reread) > maxPatches || before.Link && before.IsDir || after.Link && after.IsDir {
		return false
	}
	t.reread[name] = t.disk.readFile(name)
	if !before.IsDir && !after.IsDir {
		return true
	}
	old, fresh := t.diskListing(name), t.disk.readListing(name)
	t.relisted[name] = fresh
	children := map[string][2]Entry{}
	for side, entries := range [2][]Entry{old.entries, fresh.entries} {
		for _, entry := range entries {
			pair := children[entry.Name]
			pair[side] = entry
			children[entry.Name] = pair
		}
	}
	for child, pair := range children {
		if !t.reload(path.Join(name, child), pair[0], pair[1]) {
			return false
		}
	}
	return true
}

func (t *Tree) isDiskDir(name string) bool {
	dir, base := split(name)
	entries := t.diskListing(dir).entries
	i, ok := findEntry(entries, base)
	return name == "." || ok && entries[i].IsDir
}

func sameContent(a, b *File) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Text == b.Text && (a.Err == b.Err || a.Err != nil && b.Err != nil && *a.Err == *b.Err)
}

func cloneOrMake[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return maps.Clone(m)
}

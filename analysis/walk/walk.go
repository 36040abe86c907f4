// Package walk goes through the files of a workspace that can matter. It leaves
// out what git ignores, installed packages and hidden folders, and it does not
// follow links to folders, which may form a loop.
package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Folder is a folder with the ignore rules in force there.
type Folder struct {
	Path     string
	reader   source.Reader
	segments []string
	patterns []gitignore.Pattern
}

// Start opens a folder to walk from. The folder itself always counts: if rules
// from above would leave it out, they do not apply inside it.
func Start(r source.Reader, dir string) Folder {
	folder := Folder{Path: ".", reader: r}
	if r.Read(".git") == nil { // In a linked work tree it is a file.
		folder.readRules(".git/info/exclude")
	}
	folder.readRules(".gitignore")
	if dir == "." {
		return folder
	}
	for name := range strings.SplitSeq(dir, "/") {
		if folder.Skips(source.Entry{Name: name, IsDir: true}) {
			folder.patterns = nil
		}
		folder = folder.Enter(name)
	}
	return folder
}

// Enter opens a folder inside f.
func (f Folder) Enter(name string) Folder {
	f.Path = path.Join(f.Path, name)
	f.segments = append(slices.Clip(f.segments), name)
	f.readRules(path.Join(f.Path, ".gitignore"))
	return f
}

func (f *Folder) readRules(name string) {
	// Looking through the listing spares a dependency for each folder that has no rules.
	entries, _ := f.reader.List(path.Dir(name))
	if !slices.ContainsFunc(entries, func(e source.Entry) bool { return e.Name == path.Base(name) && !e.IsDir }) {
		return
	}
	f.patterns = slices.Clip(f.patterns)
	for line := range strings.Lines(strings.TrimPrefix(f.reader.Read(name).Text, source.BOM)) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			f.patterns = append(f.patterns, gitignore.ParsePattern(line, f.segments))
		}
	}
}

// Skips reports whether an entry of the folder is left out.
func (f Folder) Skips(entry source.Entry) bool {
	if entry.IsDir && (entry.Link || neverWalked(entry.Name)) {
		return true
	}
	return len(f.patterns) > 0 && gitignore.NewMatcher(f.patterns).Match(append(slices.Clip(f.segments), entry.Name), entry.IsDir)
}

func neverWalked(name string) bool {
	return name == "node_modules" || name == "bower_components" || name[0] == '.' && name != ".well-known"
}

// Skipped reports whether a walk from root would leave out a path under it.
func Skipped(r source.Reader, root, name string, isDir bool) bool {
	if name == root {
		return false
	}
	folder := Start(r, root)
	segments := strings.Split(strings.TrimPrefix(name, root+"/"), "/")
	last := len(segments) - 1
	for _, segment := range segments[:last] {
		if folder.Skips(source.Entry{Name: segment, IsDir: true}) {
			return true
		}
		folder = folder.Enter(segment)
	}
	return folder.Skips(source.Entry{Name: segments[last], IsDir: isDir})
}

// Failure is a folder that a walk could not go through.
type Failure struct {
	Dir string
	Err *reason.Error
}

// Walk calls visit with the path of each entry under root, a folder before what
// it holds, and enters a folder if visit returns true. It gives up at source.MaxFiles entries.
func Walk(r source.Reader, root string, visit func(name string, entry source.Entry) (enter bool)) []Failure {
	w := walker{visit: visit}
	w.walk(Start(r, root))
	if w.seen > source.MaxFiles {
		w.failures = append(w.failures, Failure{root, TooManyFiles()})
	}
	return w.failures
}

// TooManyFiles is the error of a walk that gave up at source.MaxFiles entries.
func TooManyFiles() *reason.Error {
	return reason.Errorf(reason.TooManyFiles, "the workspace holds more than the limit of 200,000 files; the rest were not read")
}

type walker struct {
	visit    func(string, source.Entry) bool
	seen     int
	failures []Failure
}

func (w *walker) walk(folder Folder) {
	entries, err := folder.reader.List(folder.Path)
	if err != nil {
		w.failures = append(w.failures, Failure{folder.Path, err})
	}
	for _, entry := range entries {
		if folder.Skips(entry) {
			continue
		}
		if w.seen++; w.seen > source.MaxFiles {
			return
		}
		if w.visit(path.Join(folder.Path, entry.Name), entry) && entry.IsDir {
			w.walk(folder.Enter(entry.Name))
		}
	}
}

// Package walk goes through the files of a workspace that can matter. It leaves
// out what git ignores, installed packages and hidden folders, and it does not
// follow links to folders, which may form a loop.
package walk

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Folder is a folder with the ignore rules in force there.
type Folder struct {
	Path     string
	reader   source.Reader
	patterns []pattern
	// git belongs to the innermost work tree, whose root is workTree. It is nil outside git.
	git      *source.Git
	workTree string
	// excluded is set in an ignored folder, where only tracked files count.
	excluded bool
}

// Start opens a folder to walk from. The folder itself always counts: if rules
// from above would leave it out, they do not apply inside it.
func Start(r source.Reader, dir string) Folder {
	folder := Folder{Path: ".", reader: r}
	folder.readRules()
	if dir == "." {
		return folder
	}
	for name := range strings.SplitSeq(dir, "/") {
		if neverWalked(name) || folder.excludes(source.Entry{Name: name, IsDir: true}) {
			folder.patterns = nil
		}
		folder = folder.Enter(name)
	}
	return folder
}

// Enter opens a folder inside f.
func (f Folder) Enter(name string) Folder {
	f.excluded = f.excludes(source.Entry{Name: name, IsDir: true})
	f.Path = path.Join(f.Path, name)
	f.readRules()
	return f
}

func (f *Folder) readRules() {
	// Looking through the listing spares a dependency for each folder that has no rules.
	entries, _ := f.reader.List(f.Path)
	if slices.ContainsFunc(entries, func(e source.Entry) bool { return e.Name == ".git" }) {
		// A submodule has rules of its own, and none from above.
		f.git, f.workTree, f.patterns, f.excluded = f.reader.Git(f.Path), f.Path, nil, false
		if f.git != nil {
			for _, text := range f.git.Excludes {
				f.addRules(text)
			}
		}
	}
	// git follows no link to an ignore file.
	if !f.excluded && slices.Contains(entries, source.Entry{Name: ".gitignore"}) {
		f.addRules(f.reader.Read(path.Join(f.Path, ".gitignore")).Text)
	}
}

func (f *Folder) addRules(text string) {
	f.patterns = append(slices.Clip(f.patterns), ruleFile{text, f.Path, f.git != nil && f.git.IgnoreCase}.patterns()...)
}

// Skips reports whether an entry of the folder is left out.
func (f Folder) Skips(entry source.Entry) bool {
	return entry.IsDir && (entry.Link || neverWalked(entry.Name)) || f.ignores(entry)
}

func (f Folder) ignores(entry source.Entry) bool {
	return f.excludes(entry) && !f.git.Tracks(strings.TrimPrefix(path.Join(f.Path, entry.Name), f.workTree+"/"))
}

// excludes applies the rules alone: the last that matches decides, and none brings back what lies in an ignored folder.
func (f Folder) excludes(entry source.Entry) bool {
	if f.excluded || len(f.patterns) == 0 {
		return f.excluded
	}
	name, base := asBytes(path.Join(f.Path, entry.Name)), asBytes(entry.Name)
	for i := len(f.patterns) - 1; i >= 0; i-- {
		if p := &f.patterns[i]; p.matches(name, base, entry.IsDir) {
			return !p.negated
		}
	}
	return false
}

func neverWalked(name string) bool {
	return name == "node_modules" || name == "bower_components" || name[0] == '.' && name != ".well-known"
}

// Skipped reports whether a walk from root would leave out a path under it.
func Skipped(r source.Reader, root, name string, isDir bool) bool {
	return onTheWay(r, root, name, isDir, Folder.Skips)
}

// Ignored reports whether git ignores a file under root, by the rules that a walk from there applies.
func Ignored(r source.Reader, root, name string) bool {
	return onTheWay(r, root, name, false, Folder.ignores)
}

// onTheWay reports whether a test holds for any step from root to a path under it.
func onTheWay(r source.Reader, root, name string, isDir bool, test func(Folder, source.Entry) bool) bool {
	if name == root {
		return false
	}
	folder := Start(r, root)
	segments := strings.Split(strings.TrimPrefix(name, root+"/"), "/")
	last := len(segments) - 1
	for _, segment := range segments[:last] {
		if test(folder, source.Entry{Name: segment, IsDir: true}) {
			return true
		}
		folder = folder.Enter(segment)
	}
	return test(folder, source.Entry{Name: segments[last], IsDir: isDir})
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

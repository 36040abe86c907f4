package models

import (
	"path"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/served"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
	"geo-lsp/analysis/walk"
)

// Abs returns the path at which code finds a file of the tree.
func Abs(name string) string { return path.Join(eval.BuildDir, name) }

// File returns the path in the tree that code names, from the site's folder if it is relative.
func (s *Site) File(in *eval.Interpreter, written eval.Value) (string, bool) {
	name, known := in.Whole(written)
	if !path.IsAbs(name) {
		name = path.Join(Abs(s.Root), name)
	}
	rest, inside := strings.CutPrefix(path.Clean(name)+"/", eval.BuildDir+"/")
	return path.Clean(rest), known && inside
}

func nodeFunctions() map[string]Function {
	functions := pathFunctions()
	functions["process.cwd"] = func(site *Site, _ *eval.Interpreter, _ eval.Arguments) eval.Value { return text(Abs(site.Root)) }
	functions["process#cwd"] = functions["process.cwd"]
	calls := map[string]Function{"readFile": readFile, "readdir": readFolder, "stat": stat, "lstat": stat, "access": access}
	for name, call := range calls {
		later := func(site *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
			return eval.Promised(call(site, in, arguments))
		}
		for _, module := range []string{"fs", "fs-extra"} {
			functions[module+"#"+name+"Sync"], functions[module+"#promises."+name] = call, later
		}
		functions["fs/promises#"+name] = later
	}
	functions["fs#existsSync"], functions["fs-extra#existsSync"] = exists, exists
	return functions
}

// found is what a path leads to. If it is not settled, value says why.
type found struct {
	source.Entry
	name             string
	settled, present bool
	value            eval.Value
}

func (s *Site) find(in *eval.Interpreter, written eval.Value) (f found) {
	var inside bool
	if f.name, inside = s.File(in, written); !inside {
		f.value = in.Unfollowed(in.Unsure(written))
		return f
	}
	if f.Entry, f.present = in.View().Stat(f.name); !f.present {
		if why := whyUnseen.Get(in.View(), f.name); why != nil {
			f.value = in.Unfollowed(eval.Doubtful(*why))
			return f
		}
	}
	f.settled = true
	return f
}

// whyUnseen says why a build may find a file that the tree lacks.
var whyUnseen = index.NewQuery(func(v *index.View, name string) *facts.Doubt {
	if why := served.OutOfReach(v, name); why != nil {
		return why
	}
	holder := path.Dir(name)
	for holder != "." && !v.IsDir(holder) {
		holder = path.Dir(holder)
	}
	// An empty folder is a submodule that is not checked out.
	entries, _ := v.List(holder)
	if len(entries) == 0 || walk.Skipped(v, ".", name, false) || walk.Skipped(v, ".", name, true) || v.Git(".").LeavesOut(name) {
		return &facts.Doubt{Code: reason.BuiltFile, Text: name + " is not in the repository; a build may make or fetch it"}
	}
	return nil
}).StopAtEqual()

func notFound(in *eval.Interpreter) eval.Value {
	return in.ThrowError(eval.Property{Key: "code", Value: text("ENOENT")})
}

// Exists reports whether a file or folder is there, or else gives the unknown value that stands for what it holds.
func (s *Site) Exists(in *eval.Interpreter, name string) eval.Value {
	return exists(s, in, eval.Arguments{text(Abs(name))})
}

func exists(site *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
	f := site.find(in, arguments.At(0))
	if !f.settled {
		return f.value
	}
	return eval.Bool(f.present)
}

func access(site *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
	if f := site.find(in, arguments.At(0)); f.settled && !f.present {
		return notFound(in)
	}
	return undefined
}

func stat(site *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
	switch f := site.find(in, arguments.At(0)); {
	case !f.settled:
		return f.value
	case !f.present && len(arguments) > 1:
		return in.Unfollowed(in.Unsure())
	case !f.present:
		return notFound(in)
	default:
		return describe(in, f.Entry)
	}
}

func answering(value eval.Value) eval.Value {
	return eval.Native(func(*eval.Interpreter, eval.Arguments) eval.Value { return value })
}

// describe gives the Stats or the Dirent of an entry. What a link is taken for differs between them.
func describe(in *eval.Interpreter, entry source.Entry, more ...eval.Property) eval.Value {
	if !entry.Link {
		more = append(more, eval.Property{Key: "isDirectory", Value: answering(eval.Bool(entry.IsDir))},
			eval.Property{Key: "isFile", Value: answering(eval.Bool(!entry.IsDir))},
			eval.Property{Key: "isSymbolicLink", Value: answering(eval.Bool(false))})
	}
	why := facts.Doubt{Code: reason.RuntimeData, Text: "the value comes from the build's file system", Span: in.Here()}
	return in.NewOpenObject(why, more...)
}

// fileText is the whole text of a file.
type fileText string

func (f fileText) Text(in *eval.Interpreter) facts.Text {
	file := in.View().Read(string(f))
	if file == nil || file.Err != nil {
		return facts.Hole
	}
	return facts.Text(strings.ReplaceAll(file.Text, facts.Hole, "\uFFFD"))
}

// ParseJSON takes a byte order mark for none, though Node.js would throw, since such a file builds nowhere.
func (f fileText) ParseJSON(in *eval.Interpreter) eval.Value {
	if path.Ext(string(f)) != ".json" {
		return in.Unfollowed(unknown(in, "JSON is read only from a .json file"))
	}
	return Data(in, string(f), Dialect{})
}

// fileState is all that reading a file shows before its text is looked at.
type fileState struct {
	empty bool
	fault *facts.Doubt
}

var fileStates = index.NewQuery(func(v *index.View, name string) fileState {
	file := v.Read(name)
	if file != nil && file.Err != nil {
		return fileState{fault: new(facts.DoubtFrom(file.Err, source.Span{File: name}))}
	}
	return fileState{empty: file == nil || file.Text == ""}
}).OnlyForEdits()

// readFile gives a Buffer as its text, which is all that sites do with one.
func readFile(site *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
	f, encoding := site.find(in, arguments.At(0)), arguments.At(1)
	if encoding.Kind == eval.Object {
		encoding = encoding.Get("encoding")
	}
	switch spelt := strings.ToLower(strings.ReplaceAll(string(encoding.AsText()), "-", "")); {
	case !f.settled:
		return f.value
	case !f.present:
		return notFound(in)
	case f.IsDir:
		return in.ThrowError()
	case spelt != "utf8" && !eval.IsFalse(encoding), spelt != "utf8" && !content.IsProse(f.name) && !content.IsData(f.name):
		return unknown(in, "%s is not read as text", f.name)
	}
	switch state := fileStates.Get(in.View(), f.name); {
	case state.fault != nil && !content.IsProse(f.name): // A post that cannot be read says so on its own page.
		return eval.Doubtful(*state.fault)
	case state.empty && !content.IsProse(f.name):
		return text("")
	}
	return eval.Deferred(fileText(f.name)).At(source.Span{File: f.name}, eval.BodyNote)
}

func readFolder(site *Site, in *eval.Interpreter, arguments eval.Arguments) eval.Value {
	f, options := site.find(in, arguments.At(0)), arguments.At(1)
	typed, typedKnown := options.Get("withFileTypes").Truth()
	deep, deepKnown := options.Get("recursive").Truth()
	switch {
	case !f.settled:
		return f.value
	case !f.present:
		return notFound(in)
	case !f.IsDir:
		return in.ThrowError()
	case !typedKnown || !deepKnown:
		return in.Unsure(options)
	}
	key := folderKey{listingKey: listingKey{f.name, deep}, typed: typed}
	if typed {
		key.given, _ = in.Whole(arguments.At(0))
	}
	return in.Copy(folders.Get(site, in, key))
}

// folderKey names a call of readdir. given is the path as the code spells it, which only a typed entry shows.
type folderKey struct {
	listingKey
	typed bool
	given string
}

var folders = &Shared[folderKey]{Compute: func(_ *Site, in *eval.Interpreter, key folderKey) eval.Value {
	listing := listings.Get(in.View(), key.listingKey)
	if listing.fault != nil {
		return eval.Doubtful(*listing.fault)
	}
	elements := make([]eval.Value, len(listing.entries))
	for i, entry := range listing.entries {
		if elements[i] = text(entry.Name); key.typed {
			parent := text(path.Join(key.given, path.Dir(entry.Name)))
			elements[i] = describe(in, entry, eval.Property{Key: "name", Value: text(path.Base(entry.Name))},
				eval.Property{Key: "parentPath", Value: parent})
		}
	}
	if key.deep {
		return in.Unordered(in.NewDataList(elements...))
	}
	return in.NewDataList(elements...)
}}

type listingKey struct {
	dir  string
	deep bool
}

// listing holds the entries of a folder, named by their paths from it and sorted as Node.js gives them.
type listing struct {
	entries []source.Entry
	fault   *facts.Doubt
}

var listings = index.NewQuery(func(v *index.View, key listingKey) (all listing) {
	for pending := []string{""}; len(pending) > 0; pending = pending[1:] {
		dir := path.Join(key.dir, pending[0])
		entries, err := v.List(dir)
		if len(all.entries)+len(entries) > source.MaxFiles {
			err = walk.TooManyFiles()
		}
		if err != nil {
			return listing{fault: new(facts.DoubtFrom(err, source.Span{File: dir}))}
		}
		if len(entries) == 0 && pending[0] == "" {
			return listing{fault: &facts.Doubt{Code: reason.BuiltFile, Text: dir + " is empty; a build may fill it"}}
		}
		for _, entry := range entries {
			if entry.Name == ".DS_Store" || entry.Name == "node_modules" && key.deep { // No build is given these.
				continue
			}
			if entry.Name = path.Join(pending[0], entry.Name); key.deep && entry.IsDir && entry.Link {
				return listing{
					fault: &facts.Doubt{Code: reason.FileUnreadable, Text: entry.Name + " is a link to a folder, which is not followed"},
				}
			}
			if all.entries = append(all.entries, entry); key.deep && entry.IsDir {
				pending = append(pending, entry.Name)
			}
		}
	}
	return all
}).StopAtEqual()

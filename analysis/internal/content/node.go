package content

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/source"
)

// Kind is the sort of a value.
type Kind uint8

// The kinds.
const (
	// Unsure is a value that readers of its format disagree on, such as 012 in YAML.
	Unsure Kind = iota
	Null
	Boolean
	Number
	String
	// Timestamp is an unquoted date, which some readers leave a string.
	Timestamp
	List
	Map
)

// Node is one value of a document.
type Node struct {
	Kind Kind
	// Key is its name in a Map, and Path its place in the document, as in ".seo.title" or ".tags[0]".
	Key, Path string
	// Text is that of a String or a Timestamp. Number is 1 for true.
	Text     string
	Number   float64
	Children []*Node
	// Span runs from its key, if it has one, to the end of that line.
	Span source.Span
}

// Field returns the child of a Map with a key, or nil.
func (n *Node) Field(key string) *Node {
	if at := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Key == key }); at >= 0 && n.Kind == Map {
		return n.Children[at]
	}
	return nil
}

func boolean(truth bool) *Node {
	if truth {
		return &Node{Kind: Boolean, Number: 1}
	}
	return &Node{Kind: Boolean}
}

// Shape is a document without its positions and the characters of its strings, so typing in one leaves it equal.
type Shape struct {
	Format Format
	// Root's strings are "" or Elided.
	Root                       *Node
	Displaced, Faulty, HasBody bool
}

// Elided stands in a Shape for a string that is not empty.
const Elided = "…"

// ShapeOf returns the shape of a file's data.
func ShapeOf(v *index.View, name string) *Shape { return shapes.Get(v, name) }

var shapes = index.NewQuery(func(v *index.View, name string) *Shape {
	doc, file := Load(v, name), v.Read(name)
	hasBody := file != nil && (file.Err != nil || strings.TrimSpace(file.Text[min(doc.BodyStart, len(file.Text)):]) != "")
	// A slip in a post is that post's problem, and must not redo the work of all that list it.
	return &Shape{doc.Format, shapeOf(doc.Root), doc.Displaced, doc.Fault != nil && IsData(name), hasBody}
}).StopAtEqual()

// PrefetchFolder reads the front matter of a folder's posts on every core, for code that is about to list them.
func PrefetchFolder(v *index.View, dir string) {
	entries, _ := v.List(dir) // That code meets the same error.
	var posts []string
	for _, entry := range entries {
		if !entry.IsDir && IsProse(entry.Name) {
			posts = append(posts, path.Join(dir, entry.Name))
		}
	}
	shapes.Prefetch(v, posts)
}

func shapeOf(n *Node) *Node {
	shape := &Node{Kind: n.Kind, Key: n.Key, Path: n.Path, Text: n.Text, Number: n.Number}
	if n.Kind == String && n.Text != "" {
		shape.Text = Elided
	}
	shape.Children = slices.Grow(shape.Children, len(n.Children))
	for _, child := range n.Children {
		shape.Children = append(shape.Children, shapeOf(child))
	}
	return shape
}

// Field names a node of a file.
type Field struct{ File, Path string }

// Text returns the characters of a string.
func Text(v *index.View, field Field) string { return texts.Get(v, field) }

var texts = index.NewQuery(func(v *index.View, field Field) string {
	if n := Load(v, field.File).At(field.Path); n != nil {
		return n.Text
	}
	return ""
}).OnlyForEdits()

// Place returns where a node is written, or else the file as a whole.
func Place(v *index.View, field Field) source.Span { return places.Get(v, field) }

var places = index.NewQuery(func(v *index.View, field Field) source.Span {
	if n := Load(v, field.File).At(field.Path); n != nil {
		return n.Span
	}
	return source.Span{File: field.File}
}).OnlyForEdits()

// FaultOf says why a file's data cannot be read, or is nil.
func FaultOf(v *index.View, name string) *facts.Doubt { return faults.Get(v, name) }

var faults = index.NewQuery(func(v *index.View, name string) *facts.Doubt { return Load(v, name).Fault }).OnlyForEdits()

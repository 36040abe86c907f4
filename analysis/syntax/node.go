// Package syntax parses JavaScript and TypeScript into small immutable trees.
// It is the only importer of tree-sitter: a parse is copied into plain Go
// values, without comments and types, and the C tree is closed at once.
package syntax

import (
	"iter"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// File is a parsed source file.
type File struct {
	Path string
	Text string
	// Root is the "program" node. It has no children when Err is set.
	Root *Node
	// Err says why the file could not be parsed at all.
	Err *reason.Error
}

// Node is one node of a tree. Kinds and fields carry the names that the
// tree-sitter-typescript grammar gives them, such as "pair" and "key".
// Of the anonymous tokens only operators and modifiers are kept.
//
// The accessors accept a nil node, so a chain of them needs one test at its end.
type Node struct {
	Children   []*Node
	start, end uint32
	kind       uint16
	field      uint8
	broken     bool
}

// Kind returns the node's kind, or "" for nil.
func (n *Node) Kind() string {
	if n == nil {
		return ""
	}
	return kindNames[n.kind]
}

// Role returns the field under which the node's parent holds it, or "".
func (n *Node) Role() string { return fieldNames[n.field] }

// Start returns the offset of the node's first byte.
func (n *Node) Start() int { return int(n.start) }

// End returns the offset after the node's last byte.
func (n *Node) End() int { return int(n.end) }

// Broken reports whether the node holds a syntax error.
func (n *Node) Broken() bool { return n != nil && n.broken }

// Field returns the first child in the named field.
func (n *Node) Field(name string) *Node {
	for _, child := range n.children() {
		if fieldNames[child.field] == name {
			return child
		}
	}
	return nil
}

// Child returns the first child of a kind.
func (n *Node) Child(kind string) *Node {
	for _, child := range n.children() {
		if child.Kind() == kind {
			return child
		}
	}
	return nil
}

// First returns the first child.
func (n *Node) First() *Node {
	if len(n.children()) == 0 {
		return nil
	}
	return n.Children[0]
}

// Last returns the last child.
func (n *Node) Last() *Node {
	if len(n.children()) == 0 {
		return nil
	}
	return n.Children[len(n.Children)-1]
}

// All yields the children of a kind.
func (n *Node) All(kind string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, child := range n.children() {
			if child.Kind() == kind && !yield(child) {
				return
			}
		}
	}
}

func (n *Node) children() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Walk visits the node and, where visit returns true, its children, in source order.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}

// Unwrap strips what does not change an expression's value: parentheses, `as`, `satisfies` and `!`.
func (n *Node) Unwrap() *Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion":
			n = n.First()
		default:
			return n
		}
	}
}

// IsFunction reports whether a node defines a function of any form.
func IsFunction(n *Node) bool {
	switch n.Kind() {
	case "arrow_function", "function_expression", "function_declaration", "method_definition":
		return true
	}
	return false
}

// Source returns a node's text.
func (f *File) Source(n *Node) string {
	if n == nil {
		return ""
	}
	return f.Text[n.start:n.end]
}

// Span returns a node's place. For nil it is the file as a whole.
func (f *File) Span(n *Node) source.Span {
	if n == nil {
		return source.Span{File: f.Path}
	}
	return source.Span{File: f.Path, Start: n.Start(), End: n.End()}
}

// Enclosing returns the nodes that cover a span, from the root inwards.
func (f *File) Enclosing(span source.Span) []*Node {
	chain := []*Node{f.Root}
	for i := 0; i < len(chain); i++ {
		for _, child := range chain[i].Children {
			if child.Start() <= span.Start && span.End <= child.End() {
				chain = append(chain, child)
				break
			}
		}
	}
	return chain
}

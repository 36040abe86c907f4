// Package jsedit makes the smallest splices to JavaScript and TypeScript source,
// located by the syntax tree and written in the file's own style.
package jsedit

import (
	"cmp"
	"strings"

	"geo-lsp/analysis/syntax"
	"geo-lsp/fixes/internal/textedit"
)

// File is a parsed source file and the way it is written.
type File struct {
	*syntax.File
	Style Style
}

// Style is how code is laid out.
type Style struct {
	Quote, JSXQuote byte
	// Semicolon is ";" or "".
	Semicolon       string
	Indent, Newline string
	// TrailingComma is set when the last item of a list over several lines has a comma.
	TrailingComma bool
	// Padding is what stands inside the braces of a one-line object.
	Padding string
}

// Prettier is the style of that formatter's defaults.
var Prettier = Style{Quote: '"', JSXQuote: '"', Semicolon: ";", Indent: "  ", Newline: "\n", TrailingComma: true, Padding: " "}

// Parse reads a file and learns its style. What the file does not show is taken from the usual one.
func Parse(name, text string, usual Style) *File {
	f := &File{File: syntax.Parse(name, text)}
	var votes struct{ single, jsxSingle, bare, noComma, tight vote }
	indent := ""
	f.Root.Walk(func(n *syntax.Node) bool {
		if n.Broken() && len(n.Children) == 0 {
			return false
		}
		if indent == "" {
			indent = f.indentStep(n)
		}
		switch n.Kind() {
		case "jsx_attribute":
			if value := n.Child("string"); value != nil {
				votes.jsxSingle.cast(text[value.Start()] == '\'')
				return false
			}
		case "string":
			votes.single.cast(text[n.Start()] == '\'')
		case "import_statement", "lexical_declaration", "return_statement", "expression_statement":
			votes.bare.cast(text[n.End()-1] != ';')
		case "object", "array":
			if last := n.Last(); last != nil && f.isMultiline(n) {
				votes.noComma.cast(f.commaAfter(last) < 0)
			} else if last != nil && n.Kind() == "object" {
				votes.tight.cast(n.First().Start() == n.Start()+1)
			}
		}
		return true
	})
	f.Style = Style{
		Quote: pick(votes.single, '\'', '"', usual.Quote), JSXQuote: pick(votes.jsxSingle, '\'', '"', usual.JSXQuote),
		Semicolon: pick(votes.bare, "", ";", usual.Semicolon), Indent: cmp.Or(indent, usual.Indent), Newline: textedit.Newline(text),
		TrailingComma: pick(votes.noComma, false, true, usual.TrailingComma), Padding: pick(votes.tight, "", " ", usual.Padding),
	}
	return f
}

// vote counts the places for a habit, less those against it.
type vote int

func (v *vote) cast(inFavour bool) {
	if inFavour {
		*v++
	} else {
		*v--
	}
}

func pick[T any](v vote, won, lost, tied T) T {
	switch {
	case v > 0:
		return won
	case v < 0:
		return lost
	}
	return tied
}

// indentStep returns what a block adds to the indentation of its first item, or "".
func (f *File) indentStep(n *syntax.Node) string {
	switch n.Kind() {
	case "object", "array", "statement_block":
		if n.First() != nil && f.isMultiline(n) {
			return strings.TrimPrefix(f.indentOf(n.First()), f.indentOf(n))
		}
	}
	return ""
}

func (f *File) indentOf(n *syntax.Node) string { return textedit.Indent(f.Text, n.Start()) }

// isMultiline reports whether a list that has items starts them on a new line.
func (f *File) isMultiline(list *syntax.Node) bool {
	return strings.ContainsAny(f.Text[list.Start():list.First().Start()], "\r\n")
}

// Package content reads what writers edit: Markdown and MDX with front matter, and YAML, TOML and JSON data,
// all with positions. It knows no framework, and evaluates nothing.
//
// A list of all posts should not depend on every character of each. So a file is offered in parts, each of
// which stops an edit that leaves it equal: its Shape, the Text of one field, and its Body.
package content

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Format is the language of a file's data.
type Format uint8

// The formats.
const (
	// None is for Markdown with no front matter.
	None Format = iota
	YAML
	TOML
	JSON
)

// Document is the data of a file: its front matter, or all of it.
type Document struct {
	Format Format
	// Root is never nil. After a fault it holds what could still be read.
	Root *Node
	// Displaced is set when blank lines come before the front matter, which most readers then take for prose.
	Displaced bool
	// BodyStart is the offset at which prose begins.
	BodyStart int
	// Fault says why the data, or the file, cannot be read.
	Fault *facts.Doubt

	byPath map[string]*Node
}

// maxDataBytes bounds YAML and TOML, whose parsers keep several times their input.
const maxDataBytes = 4 << 20

// IsProse reports whether a file is Markdown or one of its extensions.
func IsProse(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".mdoc"}, strings.ToLower(path.Ext(name)))
}

// IsData reports whether a file holds only data.
func IsData(name string) bool { return formatOf(name) != None }

func formatOf(name string) Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml":
		return YAML
	case ".toml":
		return TOML
	case ".json":
		return JSON
	}
	return None
}

// Load returns the data of a file. One that is not a data file is taken for prose.
func Load(v *index.View, name string) *Document { return documents.Get(v, name) }

var documents = index.NewQuery(func(v *index.View, name string) *Document {
	file := v.Read(name)
	if file == nil {
		return Parse(name, "")
	}
	doc := Parse(name, file.Text)
	if file.Err != nil {
		doc.Fault = new(facts.DoubtFrom(file.Err, source.Span{File: name}))
	}
	return doc
})

// Parse reads the text of a file.
func Parse(name, text string) *Document {
	doc := &Document{Format: formatOf(name), BodyStart: len(text), byPath: map[string]*Node{}}
	data := region{name, text, len(text) - len(strings.TrimPrefix(text, source.BOM)), len(text)}
	opening := source.Span{File: name}
	if doc.Format == None {
		opening, data = doc.findFrontMatter(data)
	}
	switch {
	case doc.Format != JSON && data.end-data.start > maxDataBytes:
		doc.Fault = &facts.Doubt{
			Code: reason.FileTooLarge, Span: opening,
			Text: fmt.Sprintf("the data of %s is larger than the limit of %d MiB", name, maxDataBytes>>20),
		}
	case doc.Fault != nil:
	case doc.Format == YAML:
		doc.Root, doc.Fault = parseYAML(data)
	case doc.Format == TOML:
		doc.Root, doc.Fault = parseTOML(data)
	case doc.Format == JSON:
		doc.Root, doc.Fault = parseJSON(data)
	}
	if doc.Fault != nil && doc.Fault.Code == reason.ContentInvalid && doc.Format == YAML {
		doc.Root = salvageYAML(data)
	}
	if doc.Root == nil || doc.Root.Kind != Map && !IsData(name) {
		doc.Root = &Node{Kind: Map}
	}
	doc.Root.Span = opening
	doc.name(doc.Root, "")
	return doc
}

var fences = map[string]Format{"---": YAML, "---yaml": YAML, "+++": TOML}

// findFrontMatter returns the opening fence, and what lies between the two.
func (d *Document) findFrontMatter(all region) (opening source.Span, data region) {
	text := all.content()
	start := all.end - len(strings.TrimLeft(text, " \t\r\n"))
	line, _, _ := strings.Cut(all.text[start:], "\n")
	if d.Format, d.BodyStart = fences[strings.TrimSpace(line)], all.start; d.Format == None {
		// Some readers find the front matter of such a file, and others none.
		if first, _, _ := strings.Cut(line, "\r"); fences[strings.TrimSpace(first)] != None {
			d.Fault = all.invalid(start, "its lines end in a carriage return alone; save it with LF or CRLF")
			d.Fault.Span.End = start + len(first)
		}
		return all.span(0, 0), region{all.file, all.text, all.start, all.start}
	}
	d.Displaced = start > all.start
	fence := line[:3]
	opening, data = all.span(start, start+len(fence)), region{all.file, all.text, start + len(line), all.end}
	length := strings.Index(data.content(), "\n"+fence)
	if length < 0 {
		d.Fault = data.invalid(start, "it has no closing "+fence)
		if length = strings.Index(strings.ReplaceAll(data.content(), "\r", "\n"), "\n\n\n"); length >= 0 {
			data.end = data.start + length
		}
		return opening, data
	}
	data.end = data.start + length + 1
	d.BodyStart = data.end + len(fence)
	return opening, data
}

// name gives each node its path.
func (d *Document) name(n *Node, at string) {
	n.Path, d.byPath[at] = at, n
	for i, child := range n.Children {
		switch {
		case n.Kind == List:
			d.name(child, at+"["+strconv.Itoa(i)+"]")
		case child.Key == "" || strings.ContainsAny(child.Key, ".[ "):
			d.name(child, at+"["+strconv.Quote(child.Key)+"]")
		default:
			d.name(child, at+"."+child.Key)
		}
	}
}

// At returns the node with a path, or nil.
func (d *Document) At(nodePath string) *Node { return d.byPath[nodePath] }

// region is a part of a file's text.
type region struct {
	file, text string
	start, end int
}

func (r region) content() string { return r.text[r.start:r.end] }

func (r region) span(start, end int) source.Span {
	return source.Span{File: r.file, Start: start, End: end}
}

// toLineEnd returns the span from an offset to the end of its line.
func (r region) toLineEnd(start int) source.Span {
	const longest = 1000
	line, _, _ := strings.Cut(r.text[start:min(start+longest, len(r.text))], "\n")
	return r.span(start, start+len(strings.ToValidUTF8(strings.TrimRight(line, " \t\r"), "")))
}

func (r region) invalid(at int, why string) *facts.Doubt {
	what := r.file
	if !IsData(r.file) {
		what = "the front matter of " + r.file
	}
	return &facts.Doubt{Code: reason.ContentInvalid, Text: what + " does not parse: " + why, Span: r.toLineEnd(at)}
}

package content

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/source"
)

// Body is what the prose of a file holds that a crawler follows.
type Body struct {
	Links    []facts.Link
	Images   []facts.Image
	Headings []Heading
	// IDs lists the ids and anchor names that its HTML and its components are given.
	IDs []string
	// HeadTag is the first <title>, <meta> or <link> written in it, or zero.
	HeadTag source.Span
	// Computed is set when it holds a component or an expression, which may add links and ids.
	Computed bool
}

// Heading is one heading, with the id that rehype-slug and its like give it.
type Heading struct {
	Level    int
	Text, ID string
	Span     source.Span
}

// BodyOf returns what the prose of a file holds.
func BodyOf(v *index.View, name string) *Body { return bodies.Get(v, name) }

var bodies = index.NewQuery(func(v *index.View, name string) *Body {
	file := v.Read(name)
	if file == nil {
		return &Body{}
	}
	return ParseBody(name, file.Text, Load(v, name).BodyStart)
}).StopAtEqual()

var (
	markdownParser = sync.OnceValue(func() parser.Parser { return newParser(parser.DefaultBlockParsers()) })
	// In MDX, Markdown goes on inside an element, and indentation makes no code.
	mdxParser = sync.OnceValue(func() parser.Parser {
		return newParser(slices.DeleteFunc(parser.DefaultBlockParsers(), func(block util.PrioritizedValue) bool {
			return block.Value == parser.NewHTMLBlockParser()
		}))
	})
)

func newParser(blocks []util.PrioritizedValue) parser.Parser {
	// Without footnotes, "[^1]: word" would define a link to "word".
	return parser.NewParser(
		parser.WithBlockParsers(append(blocks, util.Prioritized(extension.NewFootnoteBlockParser(), 999))...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))
}

// bodyReader gathers a Body. Its bytes have the offsets of the file, with all but the prose blanked.
type bodyReader struct {
	Body
	file  string
	bytes []byte
	isMDX bool
	slugs map[string]int
}

// ParseBody reads the prose that begins at an offset of a file's text.
func ParseBody(name, fileText string, start int) *Body {
	r := &bodyReader{file: name, bytes: []byte(fileText), isMDX: strings.EqualFold(path.Ext(name), ".mdx"), slugs: map[string]int{}}
	blankAsOneLine(r.bytes[:min(start, len(r.bytes))])
	chosen := markdownParser()
	if r.isMDX {
		chosen = mdxParser()
		blankCodeOfMDX(r.bytes)
	}
	if isTangled(r.bytes) {
		return &Body{Computed: true}
	}
	_ = ast.Walk(chosen.Parse(text.NewReader(r.bytes)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			r.visit(n)
		}
		return ast.WalkContinue, nil // So the walk has no error either.
	})
	return new(r.Body)
}

// isTangled reports whether a text nests or leaves open so much that the parser's work would grow with its square.
func isTangled(prose []byte) bool {
	const mostInBlock, deepest = 5000, 200
	marks := 0
	for line := range bytes.Lines(prose) {
		if len(bytes.TrimSpace(line)) == 0 || line[0] == '-' || line[0] == '*' && bytes.HasPrefix(line, []byte("* ")) {
			marks = 0
		}
		for _, c := range line {
			if c == '[' || c == '*' || c == '_' || c == '<' || c == '`' {
				marks++
			}
		}
		if marks > mostInBlock || len(line)-len(bytes.TrimLeft(line, "> -*+1.\t")) > deepest && bytes.ContainsAny(line[:deepest], ">1+") {
			return true
		}
	}
	return false
}

func (r *bodyReader) span(start, end int) source.Span {
	return source.Span{File: r.file, Start: start, End: end}
}

func (r *bodyReader) visit(node ast.Node) {
	switch n := node.(type) {
	case *ast.Link:
		r.Links = append(r.Links, facts.Link{URL: destination(n.Destination), Span: r.placeOf(n, n.Destination)})
	case *ast.Image: // With no text it gets alt="", which marks it as decoration.
		r.Images = append(r.Images, facts.Image{Source: destination(n.Destination), HasAlt: true, Span: r.placeOf(n, n.Destination)})
	case *ast.AutoLink:
		if n.AutoLinkType == ast.AutoLinkURL {
			r.Links = append(r.Links, facts.Link{URL: facts.Text(n.URL(r.bytes)), Span: r.placeOf(n, n.Label(r.bytes))})
		}
	case *ast.Heading:
		r.heading(n)
	case *ast.RawHTML:
		r.markup(n.Segments)
	case *ast.HTMLBlock:
		r.markup(n.Lines())
	case *ast.Text:
		r.Computed = r.Computed || r.isMDX && bytes.ContainsAny(n.Value(r.bytes), "{<")
	}
}

func destination(written []byte) facts.Text {
	return facts.Text(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(written))))
}

// placeOf finds a part of the source that the parser has handed back, which is mostly a slice of it.
func (r *bodyReader) placeOf(n ast.Node, part []byte) source.Span {
	if start := cap(r.bytes) - cap(part); len(part) > 0 && start >= 0 && start < len(r.bytes) && &r.bytes[start] == &part[0] {
		return r.span(start, start+len(part))
	}
	from := max(n.Pos(), 0)
	if at := bytes.Index(r.bytes[from:], part); at >= 0 {
		from += at
	}
	return r.span(from, min(from+len(part), len(r.bytes)))
}

var ownID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*[\[{]#([^\s\]}]+)[\]}]\s*$`) })

func findOwnID(heading string) []string {
	if !strings.Contains(heading, "#") {
		return nil
	}
	return ownID().FindStringSubmatch(heading)
}

func (r *bodyReader) heading(n *ast.Heading) {
	if n.Lines().Len() == 0 {
		return
	}
	var words strings.Builder
	_ = ast.Walk(n, func(inner ast.Node, entering bool) (ast.WalkStatus, error) {
		if part, isText := inner.(*ast.Text); isText && entering {
			words.WriteString(string(destination(part.Value(r.bytes))))
		}
		if inner.Kind() == ast.KindImage {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	line := n.Lines().At(0)
	heading := Heading{Level: n.Level, Text: words.String(), Span: r.span(line.Start, line.Stop)}
	if own := findOwnID(heading.Text); own != nil {
		// Only some sites read this notation, so both ids count.
		r.IDs = append(r.IDs, Slug(heading.Text))
		heading.Text, heading.ID = strings.TrimSuffix(heading.Text, own[0]), own[1]
	} else {
		heading.ID = r.uniqueSlug(heading.Text)
	}
	r.Headings = append(r.Headings, heading)
}

func (r *bodyReader) uniqueSlug(words string) string {
	base := Slug(words)
	slug := base
	for r.slugs[slug] > 0 {
		slug = base + "-" + strconv.Itoa(r.slugs[base])
		r.slugs[base]++
	}
	r.slugs[slug] = 1
	return slug
}

// Slug is GitHub's rule for the id of a heading, which github-slugger implements.
func Slug(words string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case c == ' ':
			return '-'
		case c == '-' || unicode.In(c, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic):
			return c
		}
		return -1
	}, cases.Lower(language.Und).String(words))
}

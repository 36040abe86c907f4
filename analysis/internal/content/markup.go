package content

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/source"
)

// markup reads the HTML, or in MDX the elements, written in a body.
func (r *bodyReader) markup(segments *text.Segments) {
	if segments.Len() == 0 {
		return
	}
	offset := segments.At(0).Start
	tokens := html.NewTokenizer(bytes.NewReader(r.bytes[offset:segments.At(segments.Len()-1).Stop]))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		place := r.span(offset, offset+len(tokens.Raw()))
		if offset = place.End; kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			r.element(tokens.Token(), place)
		}
	}
}

// linkComponents are the names, in lower case, under which frameworks and docs themes offer a link.
var linkComponents = []string{"link", "card", "cards.card", "linkcard"}

func (r *bodyReader) element(tag html.Token, place source.Span) {
	written := r.bytes[place.Start:place.End]
	isComponent := unicode.IsUpper(rune(written[1])) && r.isMDX
	r.Computed = r.Computed || isComponent
	attributes := map[string]string{}
	for _, attribute := range tag.Attr {
		if attributes[attribute.Key] = attribute.Val; r.isMDX && strings.HasPrefix(attribute.Val, "{") {
			attributes[attribute.Key], r.Computed = facts.Hole, true
		}
	}
	if id, ok := attributes["id"]; ok {
		r.IDs = append(r.IDs, id)
	}
	switch href := attributes["href"]; {
	case tag.Data == "a" && attributes["name"] != "" && href == "":
		r.IDs = append(r.IDs, attributes["name"])
	case href != "" && href != facts.Hole && (tag.Data == "a" || isComponent && slices.Contains(linkComponents, tag.Data)):
		if at := bytes.Index(written, []byte(href)); at >= 0 {
			place = r.span(place.Start+at, place.Start+at+len(href))
		}
		r.Links = append(r.Links, facts.Link{URL: facts.Text(href), Span: place})
	case isComponent:
	case tag.Data == "img" && attributes["src"] != "":
		_, hasAlt := attributes["alt"]
		hasAlt = hasAlt || bytes.Contains(written, []byte("{...")) || attributes["aria-hidden"] != "" || attributes["role"] != ""
		r.Images = append(r.Images, facts.Image{Source: facts.Text(attributes["src"]), HasAlt: hasAlt, Span: place})
	case r.HeadTag.IsZero() && (tag.Data == "meta" || tag.Data == "link" && !strings.Contains(attributes["rel"], "stylesheet")):
		r.HeadTag = place
	case r.HeadTag.IsZero() && tag.Data == "title" && !bytes.Contains(r.bytes[:place.Start], []byte("<svg")):
		r.HeadTag = place
	}
}

// blank turns a part of the source into empty lines, which keeps every offset.
func blank(part []byte) {
	for i := range part {
		part[i] = '\n'
	}
}

// blankAsOneLine spares the parser a line for each byte.
func blankAsOneLine(part []byte) {
	last := max(len(part)-1, 0)
	for i := range last {
		part[i] = ' '
	}
	blank(part[last:])
}

// blankCodeOfMDX leaves of MDX what a Markdown parser reads alike: no samples, imports, exports, comments or indentation.
func blankCodeOfMDX(prose []byte) {
	var fence []byte
	inModule, inTag, atBlock := false, false, true
	for rest := prose; len(rest) > 0; {
		line := rest
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			line = rest[:end+1]
		}
		rest = rest[len(line):]
		bare := bytes.TrimSpace(line)
		opening := bytes.TrimLeft(bare, "-*>0123456789. ")
		isStatement := bytes.HasPrefix(line, []byte("import ")) || bytes.HasPrefix(line, []byte("export "))
		inModule = len(bare) > 0 && (inModule || atBlock && isStatement)
		atBlock = len(bare) == 0
		continuesTag := inTag
		inTag = !atBlock && (inTag || bare[0] == '<') && !bytes.Contains(bare, []byte(">"))
		switch {
		case fence != nil:
			if bytes.HasPrefix(opening, fence) && len(bytes.Trim(opening, "`~")) == 0 {
				fence = nil
			}
		case bytes.HasPrefix(opening, []byte("~~~")),
			bytes.HasPrefix(opening, []byte("```")) && !bytes.Contains(bytes.TrimLeft(opening, "`"), []byte("`")):
			fence = bytes.Clone(opening[:len(opening)-len(bytes.TrimLeft(opening, "`~"))])
		case continuesTag && !inModule: // Blank lines in place of its indentation would end the tag.
			continue
		case !inModule:
			if indent := len(line) - len(bytes.TrimLeft(line, " \t")); indent >= 4 || line[0] == '\t' {
				line = line[:indent]
			} else {
				continue
			}
		}
		blank(line)
	}
	blankBetween(prose, "{/*", "*/}")
	blankBetween(prose, "{`", "`}")
}

func blankBetween(prose []byte, opening, closing string) {
	for {
		_, rest, found := bytes.Cut(prose, []byte(opening))
		inside, after, closed := bytes.Cut(rest, []byte(closing))
		if !found || !closed {
			return
		}
		blank(inside)
		prose = after
	}
}

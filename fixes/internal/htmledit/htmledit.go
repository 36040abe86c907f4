// Package htmledit makes splices to HTML that are written as the tags around them are.
package htmledit

import (
	"html"
	"slices"
	"strings"

	"geo-lsp/analysis/htmldoc"
	"geo-lsp/fixes/internal/textedit"
)

// Quote returns the quote that the tags use first, or a double quote.
func Quote(tags ...*htmldoc.Tag) string {
	for _, tag := range tags {
		for _, attr := range tag.Attrs {
			if attr.Quote != 0 {
				return string(attr.Quote)
			}
		}
	}
	return `"`
}

// SetValue replaces an attribute's value. One without quotes is given some.
func SetValue(attr *htmldoc.Attr, value string) textedit.Splice {
	if attr.Quote == 0 {
		return textedit.Replace(attr.Span, attr.Name+`="`+html.EscapeString(value)+`"`)
	}
	return textedit.Replace(attr.ValueSpan, html.EscapeString(value))
}

// AddLink puts a <link> at the end of the head.
func AddLink(text string, doc *htmldoc.Document, rel, href string) textedit.Splice {
	models := slices.Concat(doc.Links, doc.Metas)
	quote, end := Quote(models...), ">"
	if len(models) > 0 {
		model := text[models[0].Span.Start:models[0].Span.End]
		for _, closing := range []string{"/>", " />"} {
			if strings.HasSuffix(model, closing) {
				end = closing
			}
		}
	}
	tag := "<link rel=" + quote + rel + quote + " href=" + quote + html.EscapeString(href) + quote + end
	return textedit.InsertSibling(text, doc.InsertAfter.Start, doc.InsertAfter.End, tag)
}

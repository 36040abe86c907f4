// Package head turns the tags of a document into the facts of a page. It knows no framework.
//
// A reader of HTML, JSX or a template lists the tags in the order in which they are served, with Read where
// their values are evaluated. Blank gives a page the facts of having none, and Collect applies the list.
// The package also says how well an evaluated value is proven, and so defines `exact`.
package head

import (
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/source"
)

// Tag is a <title>, <meta>, <link> or <html> that is served.
type Tag struct {
	// Kind has several members if the tag's name is not known.
	Kind Kind
	// Name is the name of a <meta>, or the language of a <link>.
	Name    facts.Text
	Content facts.Tag
	Span    source.Span
	// Maybe says why the tag may not be served. It is nil if it certainly is.
	Maybe []facts.Doubt
}

// Element is an element whose parts are evaluated when they are asked for.
type Element struct {
	Name string
	// Span is the opening tag, and Note what a chain of evidence calls it.
	Span source.Span
	Note string
	// Home, if set, is the file in which to look for the cause of the value before the element's own.
	Home string
	// Attribute takes the name as HTML spells it, and gives undefined for one that is not served.
	Attribute func(name string) eval.Value
	// Text gives the text of a <title>.
	Text func() eval.Value
}

// Read describes an element, unless it is not a <title>, <meta>, <link> or <html>. The Kind is 0 if it bears on no fact.
func Read(e Element) (tag Tag, ok bool) {
	tag.Span = e.Span
	var content eval.Value
	switch e.Name {
	case "html":
		tag.Kind, content = Lang, e.Attribute("lang")
	case "title":
		tag.Kind, content = Title, e.Text()
	case "meta":
		tag.Name = e.Attribute("name").AsText()
		tag.Kind, content = MetaKind(tag.Name, e.Attribute("property").AsText()), e.Attribute("content")
	case "link":
		rel, language := e.Attribute("rel"), e.Attribute("hreflang")
		hasLanguage, known := language.Truth()
		tag.Kind, tag.Name, content = LinkKind(rel.AsText(), hasLanguage || !known), language.AsText(), e.Attribute("href")
		if !rel.AsText().Whole() {
			content = eval.Doubtful(rel.Doubts()...)
		}
	default:
		return tag, false
	}
	evidence := EvidenceFrom(content, e.Home, e.Span, e.Note)
	if tag.Kind == Lang && content.Kind == eval.Undefined && evidence.Provenance == facts.Exact {
		evidence.Provenance = facts.Absent
	}
	if tag.Content = TextTag(content, evidence); content.Kind == eval.String {
		tag.Content = facts.Served(content.AsText(), tag.Content.Evidence) // Markup serves an empty value too.
	}
	return tag, true
}

// EvidenceFrom is EvidenceOf for a tag that a page may have handed its value to. The cause is then in the page's file.
func EvidenceFrom(value eval.Value, home string, tag source.Span, note string) facts.Evidence {
	for step := range value.Steps() {
		if step.Span.File == home && home != tag.File && step.Span.End > 0 {
			return EvidenceOf(value, step.Span, note).And(facts.At(facts.File, tag, "rendered here"))
		}
	}
	return EvidenceOf(value, tag, note)
}

// over gives the fact that results when the tag comes before those that gave the other.
func (t Tag) over(other facts.Tag) facts.Tag {
	switch {
	case t.Content.Missing():
		return other
	case t.Maybe != nil:
		return EitherTag(t.Content, other, t.Maybe)
	}
	return t.Content
}

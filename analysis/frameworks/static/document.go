package static

import (
	"path"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/markup"
	"geo-lsp/analysis/source"
)

// document is what one HTML file holds, without regard to any other file.
type document struct {
	markup.Reader
	inline []loaded
	// page is false for a fragment, a redirect, or a file that a generator serves elsewhere.
	page bool
}

// documents is nil for a file that does not exist.
var documents = index.NewQuery(func(v *index.View, name string) *document {
	file := v.Read(name)
	if file == nil {
		return nil
	}
	d := &document{Reader: markup.FromFile(file)}
	var signs sign
	add := func(code string, span source.Span) {
		found := scanScript(code)
		d.inline, signs = append(d.inline, loaded{found, "an inline script", span}), signs|found.signs
	}
	for _, tag := range d.Doc.Scripts {
		if markup.Runs(tag) && tag.Attr("src") == nil {
			add(tag.Text, tag.Span)
		}
	}
	if onload := d.Doc.Body.Attr("onload"); onload != nil {
		add(onload.Value, onload.Span)
	}

	front := markup.FrontMatter(file.Text)
	forwards := markup.Forward(d.Doc) != nil || signs&navigates != 0 && isStub(file, d)
	elsewhere := strings.Contains(front, "\npermalink:") || strings.Contains(front, "\npublished: false")
	d.page = file.Err != nil || !forwards && !elsewhere && (front != "" || !d.Doc.IsFragment() && !isOpeningHalf(file))
	return d
})

// IsBuilt implements facts.BuildTeller.
func (*adapter) IsBuilt(v *index.View, file string) bool {
	d := documents.Get(v, file)
	return d != nil && (d.Framework || d.Doc.IsGenerated())
}

// isOpeningHalf recognises the start of a document that a script or a server joins to a body.
func isOpeningHalf(file *source.File) bool {
	name := strings.ToLower(path.Base(file.Path))
	return strings.Contains(name, "header.") && !strings.Contains(strings.ToLower(file.Text), "</html>")
}

// isStub reports whether a file is too slight to be anything but a way to another page.
func isStub(file *source.File, d *document) bool {
	const mostBytes, mostText = 2000, 120
	title := len(d.Doc.Titles) == 0 || strings.Contains(strings.ToLower(d.Doc.Titles[0].Text), "redirect")
	isNearlyEmpty := d.Doc.TextLength == 0 || title && d.Doc.TextLength <= mostText
	return len(file.Text) <= mostBytes && d.Doc.Controls == 0 && d.Doc.Mount == nil && isNearlyEmpty
}

// isPage keeps an edit to a page from reaching the list of routes.
var isPage = index.NewQuery(func(v *index.View, name string) bool {
	d := documents.Get(v, name)
	return d != nil && d.page
}).StopAtEqual()

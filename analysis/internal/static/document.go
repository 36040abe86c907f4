package static

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/discover"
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

// isOpeningHalf recognises the start of a document that a script or a server joins to a body.
func isOpeningHalf(file *source.File) bool {
	name := strings.ToLower(path.Base(file.Path))
	return strings.Contains(name, "header.") && !strings.Contains(strings.ToLower(file.Text), "</html>")
}

// isStub reports whether a file is too slight to be anything but a way to another page.
func isStub(file *source.File, d *document) bool {
	const mostBytes, mostText = 2000, 120
	title := len(d.Doc.Titles) == 0 || strings.Contains(strings.ToLower(d.Doc.Titles[0].Text), "redirect")
	return len(file.Text) <= mostBytes && d.Doc.Controls == 0 && d.Doc.Mount == nil && (d.Doc.TextLength == 0 || title && d.Doc.TextLength <= mostText)
}

// isPage keeps an edit to a page from reaching the list of routes.
var isPage = index.NewQuery(func(v *index.View, name string) bool {
	d := documents.Get(v, name)
	return d != nil && d.page
}).StopAtEqual(equal)

func equal[T comparable](a, b T) bool { return a == b }

// inventory is what a walk of a site finds by name alone.
type inventory struct {
	// html lists, sorted, the files that may be pages.
	html []string
	// robots lists the files that were probably meant as the robots.txt.
	robots  []string
	failure *facts.Doubt
}

var inventories = index.NewQuery(func(v *index.View, root string) *inventory {
	files, unread := discover.StaticFiles(v, root)
	found := &inventory{}
	for _, file := range files {
		dir, name := path.Split(strings.ToLower(strings.TrimPrefix(file, root+"/")))
		switch {
		case slices.ContainsFunc(strings.Split(dir, "/"), holdsNoPages):
		case isHTML(name) && !isUtilityPage(name) && dir+name != "404/index.html":
			found.html = append(found.html, file)
		case strings.Count(dir, "/") > 2 || strings.Contains(dir, "example") || strings.Contains(dir, "sample"):
			// A robots.txt so far from the root is something shown, not something misplaced.
		case name == "robots.txt", name == "robot.txt", name == "robots.txt.txt":
			found.robots = append(found.robots, file)
		}
	}
	slices.Sort(found.html)
	if len(unread) > 0 {
		found.failure = &unread[0]
	}
	return found
})

// isWalked says whether a walk of a site reaches a file. It keeps a new file from disturbing every other page.
var isWalked = index.NewQuery(func(v *index.View, key string) bool {
	root, name, _ := strings.Cut(key, "\x00")
	_, found := slices.BinarySearch(inventories.Get(v, root).html, name)
	return found
}).StopAtEqual(equal)

func isHTML(name string) bool { return path.Ext(name) == ".html" || path.Ext(name) == ".htm" }

// holdsNoPages recognises the folders of a generator's inputs, of pieces of pages, of mail, of tests and of other people's code.
func holdsNoPages(folder string) bool {
	switch folder {
	case "partials", "includes", "fragments", "emails", "email-templates", "test", "tests", "vendor":
		return true
	}
	return strings.HasPrefix(folder, "_")
}

// isUtilityPage recognises error pages, partials, and the files that prove ownership to a search engine.
func isUtilityPage(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if len(stem) == 3 && (stem[0] == '4' || stem[0] == '5') && (stem[1] == '0' || stem == "410" || stem == "429") {
		return true
	}
	if token, found := strings.CutPrefix(stem, "google"); found && len(token) >= 8 && strings.Trim(token, "0123456789abcdef") == "" {
		return true
	}
	return name[0] == '_' || name[0] == '.' || slices.Contains([]string{"not-found", "not_found", "offline"}, stem) ||
		slices.ContainsFunc([]string{"yandex_", "baidu_verify_", "pinterest-", "zen_", "naver", "seznam-wmt-"}, func(prefix string) bool {
			token, found := strings.CutPrefix(stem, prefix)
			return found && strings.ContainsAny(token, "0123456789")
		})
}

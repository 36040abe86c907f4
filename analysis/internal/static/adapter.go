// Package static is the adapter for sites whose HTML files are served as they are.
//
// /about is about.html or about/index.html. Facts are read from the markup; a
// script lowers the provenance of those that it could rewrite, and what a
// template or a build step decides is unknown.
package static

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/hosting"
	"geo-lsp/analysis/internal/served"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

type adapter struct {
	root   string
	config *config.Config
}

// New returns the adapter for the site in a folder of the tree.
func New(root string, cfg *config.Config) facts.Adapter { return &adapter{root, cfg} }

func (a *adapter) Site(v *index.View) *facts.Site {
	site := &facts.Site{Framework: facts.Static, Root: a.root, PublicDir: a.root, Unlisted: a.buildsPages(v)}
	site.AddressDoubt = subpaths.Get(v, a.root).doubt()
	found := inventories.Get(v, a.root)
	if found.failure != nil {
		site.Unlisted = found.failure
	}
	home, _ := a.resolve(v, "/")
	if home == "" {
		if i := slices.IndexFunc(found.html, func(file string) bool { return isPage.Get(v, file) }); i >= 0 {
			home = found.html[i]
		}
	}
	// The file as a whole has no position to move, so typing in the home page leaves the site's facts alone.
	site.Anchor = source.Span{File: home}
	return site
}

func (a *adapter) Routes(v *index.View) []string {
	files := inventories.Get(v, a.root).html
	isPage.Prefetch(v, files)
	var routes []string
	for _, file := range files {
		if isPage.Get(v, file) {
			routes = append(routes, a.route(v, file))
		}
	}
	slices.Sort(routes)
	return slices.Compact(routes)
}

// RoutesOf gives the route of which a file is the page, without reading any other page.
func (a *adapter) RoutesOf(v *index.View, file string) []string {
	if !a.isRoute(v, file) {
		return nil
	}
	return []string{a.route(v, file)}
}

func (a *adapter) isRoute(v *index.View, file string) bool {
	return isWalked.Get(v, a.root+"\x00"+file) && isPage.Get(v, file)
}

// urlPath gives the URL path that names a file outright, unescaped.
func (a *adapter) urlPath(file string) string {
	if a.root == "." {
		return "/" + file
	}
	return strings.TrimPrefix(file, a.root)
}

// route gives the shortest URL path that leads to a file and to no other.
func (a *adapter) route(v *index.View, file string) string {
	full := a.urlPath(file)
	spellings := []string{strings.TrimSuffix(full, ".html")}
	if dir, name := path.Split(full); name == "index.html" || name == "index.htm" {
		spellings = []string{path.Clean(dir), dir}
	}
	for _, spelling := range spellings {
		if found, _ := a.resolve(v, spelling); found == file {
			return escape(spelling)
		}
	}
	return escape(full)
}

// escape changes only what would make a route read as another URL.
var escape = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23", " ", "%20").Replace

// plainPath drops a requested path's query and decodes it.
func plainPath(requested string) string {
	if end := strings.IndexAny(requested, "?#"); end >= 0 {
		requested = requested[:end]
	}
	if decoded, err := url.PathUnescape(requested); err == nil {
		return decoded
	}
	return requested
}

// resolve finds the file that answers a plain path, or "". The doubt is set where hosts differ.
func (a *adapter) resolve(v *index.View, urlPath string) (string, *facts.Doubt) {
	clean, slash := path.Join("/", urlPath), strings.HasSuffix(urlPath, "/")
	name := path.Join(a.root, clean)
	if !slash && v.IsFile(name) {
		return name, nil
	}
	var named, inFolder string
	if clean != "/" && v.IsFile(name+".html") {
		named = name + ".html"
	}
	for _, index := range []string{"index.htm", "index.html"} {
		if file := path.Join(name, index); v.IsFile(file) {
			inFolder = file
		}
	}
	switch {
	case named == "" || inFolder != "" && slash:
		return inFolder, nil
	case inFolder != "":
		return named, &facts.Doubt{Code: reason.AmbiguousFile, Text: inFolder + " may answer in place of " + named, Span: source.Span{File: inFolder}}
	case slash:
		return named, &facts.Doubt{Code: reason.AmbiguousFile, Text: "not every host serves " + named + " with a trailing slash", Span: source.Span{File: named}}
	}
	return named, nil
}

func (a *adapter) Page(v *index.View, requested string) *facts.Page {
	urlPath := plainPath(requested)
	file, ambiguity := a.resolve(v, urlPath)
	if file == "" || !isHTML(strings.ToLower(file)) {
		return a.notAPage(v, requested)
	}
	d := documents.Get(v, file)
	page := d.Page(requested)
	if a.isRoute(v, file) {
		page.Route = a.route(v, file)
	}
	if page.Responder == facts.Redirect {
		if target, err := (&url.URL{Path: a.urlPath(file)}).Parse(string(page.Location)); err == nil {
			page.Location = facts.Text(target.String())
		}
	}
	a.scripts(v, d).judgePage(page, d.Doc)
	served.ApplyBuildEdits(v, a.root, page)

	effects := hosting.For(v, a.root, a.root, urlPath)
	// Rules that add headers are often written for the file's name. Those that redirect that name leave this path alone.
	either := hosting.For(v, a.root, a.root, urlPath, a.urlPath(file))
	effects.Robots, effects.Link, effects.Directives = either.Robots, either.Link, either.Directives
	if ambiguity != nil {
		effects.Routing = append(effects.Routing, *ambiguity)
	}
	effects.ApplyToPage(page)
	return page
}

// notAPage answers for a path that leads to no HTML file.
func (a *adapter) notAPage(v *index.View, requested string) *facts.Page {
	urlPath := plainPath(requested)
	effects := hosting.For(v, a.root, a.root, urlPath)
	file, _ := a.resolve(v, urlPath)
	if file != "" {
		page := bare(requested, facts.Asset, 200, facts.At(facts.Exact, source.Span{File: file}, "served as it is"))
		page.File = file
		effects.ApplyToPage(page)
		return page
	}
	if doubts := append(a.mayBeServed(v, urlPath), effects.Routing...); len(doubts) > 0 {
		page := facts.UnknownPage(requested, doubts...)
		effects.ApplyToPage(page)
		return page
	}
	return bare(requested, facts.Nothing, 404, facts.Evidence{Provenance: facts.Absent})
}

// bare returns an answer that is not one of the site's documents, so that only its status is known.
func bare(requested string, responder facts.Responder, status int, evidence facts.Evidence) *facts.Page {
	page := facts.UnknownPage(requested, facts.Doubt{Code: reason.NotAPage, Text: "no page answers this path"})
	page.Responder, page.Status = responder, facts.Known(status, evidence)
	return page
}

func (a *adapter) Content(v *index.View, requested string) *facts.Content {
	file, _ := a.resolve(v, plainPath(requested))
	if !isHTML(strings.ToLower(file)) {
		return facts.UnknownContent(facts.Doubt{Code: reason.NotAPage, Text: "no page answers this path"})
	}
	d := documents.Get(v, file)
	reader, scripts := d.Reader, a.scripts(v, d)
	reader.Renders = scripts.signs&makesText != 0
	content := reader.Content(escape(a.urlPath(file)))
	scripts.judgeContent(content, d.Doc)
	return content
}

package static

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/hosting"
	"geo-lsp/analysis/internal/served"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

func (a *adapter) Resource(v *index.View, requested string) *facts.Resource {
	urlPath := plainPath(requested)
	file := path.Join(a.root, path.Join("/", urlPath))
	resource, effects := served.Source(v, requested, file), hosting.For(v, a.root, a.root, urlPath)
	if resource.Body.Missing() {
		doubts := a.mayBeBuilt(v, urlPath)
		if effects.Targeted {
			doubts = append(doubts, effects.Routing...)
		}
		if len(doubts) > 0 {
			return served.Opaque(requested, doubts...)
		}
	}
	effects.ApplyToResource(resource)
	return resource
}

func (a *adapter) Robots(v *index.View) *facts.Robots {
	robots := served.AsRobots(a.Resource(v, "/robots.txt"))
	if !robots.Body.Missing() {
		return robots
	}
	strays := slices.Clip(inventories.Get(v, a.root).robots)
	if above := path.Join(path.Dir(a.root), "robots.txt"); isPublishFolder(path.Base(a.root)) && v.IsFile(above) {
		strays = append(strays, above)
	}
	for _, file := range strays {
		robots.Unserved = append(robots.Unserved, facts.Unserved{
			File: file, Obstacle: facts.Misplaced, Instead: path.Join(a.root, "robots.txt"),
			Evidence: facts.At(facts.Exact, source.Span{File: file}, "not at /robots.txt").And(robots.Body.Evidence),
		})
	}
	return robots
}

func isPublishFolder(name string) bool {
	return slices.Contains([]string{"public", "public_html", "www", "htdocs", "html", "site", "docs"}, name)
}

func (a *adapter) Sitemaps(v *index.View) *facts.Sitemaps {
	return served.Sitemaps(a.config.Site.Origin, a.Robots(v), served.SitemapsIn(v, a.root),
		func(urlPath string) *facts.Resource { return a.Resource(v, urlPath) })
}

// buildsPages says why pages may be served that source does not hold, or is nil.
func (a *adapter) buildsPages(v *index.View) *facts.Doubt {
	if jekyll := path.Join(a.root, "_config.yml"); v.IsFile(jekyll) && !v.IsFile(path.Join(a.root, ".nojekyll")) {
		return &facts.Doubt{Code: reason.BuiltFile, Text: "Jekyll may write more pages during the build", Span: source.Span{File: jekyll}}
	}
	return served.Built(v, a.root, ".html")
}

// mayBeBuilt says why a path that no file answers may be served all the same.
func (a *adapter) mayBeBuilt(v *index.View, urlPath string) []facts.Doubt {
	robots, sitemap := served.BuiltAtBuildTime(v, a.root)
	var doubt *facts.Doubt
	switch name := path.Base(urlPath); {
	case name == "robots.txt":
		doubt = robots
	case served.IsSitemapName(name):
		doubt = sitemap
	case path.Ext(name) == "" && !strings.HasPrefix(urlPath, "/.well-known/"), isHTML(name), strings.HasSuffix(urlPath, "/"):
		doubt = cmp.Or(a.otherSource(v, urlPath), a.buildsPages(v))
	case name == "feed.xml", name == "atom.xml":
		doubt = a.buildsPages(v)
	}
	if doubt == nil && path.Ext(urlPath) != "" {
		doubt = served.Built(v, a.root, path.Base(urlPath))
	}
	if doubt = cmp.Or(doubt, a.unreadableFolder(v, urlPath), a.underSubpath(v, urlPath)); doubt == nil {
		return nil
	}
	return []facts.Doubt{*doubt}
}

// otherSource finds a file that hosts turn into the page at a path: GitHub Pages renders Markdown, and Apache runs PHP.
func (a *adapter) otherSource(v *index.View, urlPath string) *facts.Doubt {
	stem := path.Join(a.root, path.Join("/", strings.TrimSuffix(strings.TrimSuffix(urlPath, ".html"), "/index")))
	for _, suffix := range []string{".md", ".php", ".htm", "/index.md", "/README.md", "/index.php", "/index.shtml"} {
		if file := path.Clean(stem + suffix); v.IsFile(file) {
			return &facts.Doubt{Code: reason.Templated, Text: "the host may turn " + file + " into this page", Span: source.Span{File: file}}
		}
	}
	return nil
}

// unreadableFolder reports a folder that may hold the file unseen: one that cannot be listed, or a submodule that is not checked out.
func (a *adapter) unreadableFolder(v *index.View, urlPath string) *facts.Doubt {
	for dir := path.Join("/", urlPath); dir != "/"; dir = path.Dir(dir) {
		name := path.Join(a.root, dir)
		if !v.IsDir(name) {
			continue
		}
		entries, err := v.List(name)
		if err != nil {
			return new(facts.DoubtFrom(err, source.Span{File: name}))
		}
		if len(entries) == 0 && v.IsFile(".gitmodules") {
			return &facts.Doubt{Code: reason.BuiltFile, Text: name + " may be a submodule that is not checked out", Span: source.Span{File: ".gitmodules"}}
		}
		break
	}
	return nil
}

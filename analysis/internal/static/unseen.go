package static

import (
	"cmp"
	"path"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/served"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// buildsPages says why pages may be served that source does not hold, or is nil.
func (a *adapter) buildsPages(v *index.View) *facts.Doubt {
	if jekyll := path.Join(a.root, "_config.yml"); v.IsFile(jekyll) && !v.IsFile(path.Join(a.root, ".nojekyll")) {
		return &facts.Doubt{Code: reason.BuiltFile, Text: "Jekyll may write more pages during the build", Span: source.Span{File: jekyll}}
	}
	return served.Built(v, a.root, ".html")
}

// mayBeServed says why a path that no file answers may be served all the same.
func (a *adapter) mayBeServed(v *index.View, urlPath string) []facts.Doubt {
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
	if doubt = cmp.Or(doubt, a.serverCode(v, urlPath), a.unreadableFolder(v, urlPath), a.underSubpath(v, urlPath)); doubt == nil {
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

// Server configuration that is not parsed. That it mentions a path is reason enough not to call the path dead.
var serverConfigs = []string{"nginx.conf", "nginx/nginx.conf", "nginx/default.conf", "Caddyfile", "firebase.json", "staticwebapp.config.json", "web.config"}

// serverCode finds a serverless function or a server's configuration that may answer a path.
func (a *adapter) serverCode(v *index.View, urlPath string) *facts.Doubt {
	answeredBy := func(file string) *facts.Doubt {
		return &facts.Doubt{Code: reason.HostRule, Text: file + " may answer this path", Span: source.Span{File: file}}
	}
	first, clean := firstSegment(urlPath), path.Join("/", urlPath)
	if first == ".netlify" || first == "cdn-cgi" || first == "_vercel" {
		return &facts.Doubt{Code: reason.HostRule, Text: "the host answers paths under /" + first}
	}
	for _, dir := range served.ProjectDirs(a.root) {
		if api := path.Join(dir, "api"); first == "api" && path.Ext(clean) == "" && v.IsDir(api) {
			return answeredBy(api)
		}
		for _, suffix := range []string{"", ".js", ".ts"} {
			function := path.Join(dir, "functions", first+suffix)
			if _, exists := v.Stat(function); exists && first != "" {
				return answeredBy(function)
			}
		}
		for _, name := range serverConfigs {
			if file := v.Read(path.Join(dir, name)); file != nil && strings.Contains(file.Text, clean) {
				return answeredBy(file.Path)
			}
		}
	}
	return nil
}

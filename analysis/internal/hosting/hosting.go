// Package hosting reads the configuration of Vercel, Netlify, Cloudflare Pages
// and Apache for rules that could change what a path is served. Source does not
// say which host is used, so a rule proves nothing: at most it gives the best reading.
package hosting

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/directives"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Effects is what the host's rules may do to a path.
type Effects struct {
	// Routing may change the status or serve something else. Robots and Link may add those headers.
	Routing, Robots, Link []facts.Doubt
	// Targeted is set when a routing rule singles the path out, unlike a catch-all.
	Targeted bool
	// ContentType is the type that a rule sets. It is not Known if none does.
	ContentType facts.Fact[string]
	// Directives lists the X-Robots-Tag headers that rules add under no condition.
	Directives []facts.Directive
	// redirect is the first routing rule, if it redirects under no condition.
	redirect *rule
}

// For gathers the rules that may match any of the paths, which are spellings of one URL.
func For(v *index.View, siteRoot, publicDir string, urlPaths ...string) Effects {
	var effects Effects
	for _, file := range configFiles(v, siteRoot, publicDir, urlPaths) {
		// An .htaccess file sees paths from its own folder.
		folder := ""
		if dir := path.Dir(file); dir != publicDir && source.Within(dir, publicDir) {
			folder = "/" + strings.TrimPrefix(dir, publicDir+"/")
		}
		for _, rule := range rulesIn.Get(v, file) {
			matches := func(urlPath string) bool {
				if rule.relative {
					urlPath = strings.TrimPrefix(strings.TrimPrefix(urlPath, folder), "/")
				}
				return rule.matches(urlPath)
			}
			if slices.ContainsFunc(urlPaths, matches) {
				effects.add(rule)
				effects.Targeted = effects.Targeted || rule.changes&routing != 0 && !matches("/no-such-file.any")
			}
		}
	}
	return effects
}

// add keeps the first doubt of each sort: one is reason enough.
func (e *Effects) add(r rule) {
	doubt := []facts.Doubt{{Code: reason.HostRule, Text: r.text, Span: r.span}}
	if r.changes&routing != 0 && e.Routing == nil {
		e.Routing = doubt
		if r.status >= 300 && r.status < 400 && !r.conditional {
			e.redirect = &r
		}
	}
	if r.changes&robotsHeader != 0 && !r.conditional {
		evidence := facts.At(facts.Candidate, r.span, "X-Robots-Tag header")
		evidence.Doubts = doubt
		e.Directives = append(e.Directives, facts.Directive{Content: facts.Text(r.value), Header: true, Evidence: evidence})
	}
	if r.changes&robotsHeader != 0 && e.Robots == nil {
		e.Robots = doubt
	}
	if r.changes&linkHeader != 0 && e.Link == nil {
		e.Link = doubt
	}
	if r.contentType != "" {
		e.ContentType = facts.Known(r.contentType, facts.At(facts.File, r.span, "the host's content type"))
	}
}

// ApplyToPage downgrades the facts that the rules could change. A header becomes the best
// reading, and so does a redirect where no page is known: hosts differ on which of the two wins.
func (e Effects) ApplyToPage(page *facts.Page) {
	if r := e.redirect; r != nil && page.Responder == facts.Undetermined {
		page.Responder, page.Location = facts.Redirect, r.location()
		page.Status = facts.Known(r.status, facts.At(facts.Candidate, r.span, "the host's redirect"))
	}
	if page.Responder == facts.Document {
		page.Directives.Value = append(slices.Clip(page.Directives.Value), e.Directives...)
		if header := directives.Find(e.Directives, "", directives.Rule.Noindex); header != nil && !page.Noindex.Value {
			page.Noindex = facts.Known(true, header.Evidence)
		}
	}
	for _, evidence := range page.Evidence() {
		evidence.Downgrade(facts.Candidate, e.Routing...)
	}
	page.Noindex.Downgrade(facts.Candidate, e.Robots...)
	page.Directives.Downgrade(facts.Candidate, e.Robots...)
	page.Canonical.Downgrade(facts.Candidate, e.Link...)
	page.Alternates.Downgrade(facts.Candidate, e.Link...)
}

// ApplyToResource downgrades a file's facts, and gives it the content type that a rule sets.
func (e Effects) ApplyToResource(resource *facts.Resource) {
	if e.ContentType.Known && resource.Body.Present {
		resource.ContentType = e.ContentType
	}
	resource.Status.Downgrade(facts.Candidate, e.Routing...)
	resource.ContentType.Downgrade(facts.Candidate, e.Routing...)
	resource.Body.Downgrade(facts.Candidate, e.Routing...)
}

func configFiles(v *index.View, siteRoot, publicDir string, urlPaths []string) []string {
	files := slices.Clip(siteFiles.Get(v, siteRoot+"\x00"+publicDir))
	for _, urlPath := range urlPaths {
		for dir := path.Join("/", urlPath); dir != "/"; dir = path.Dir(dir) {
			if file := path.Join(publicDir, dir, ".htaccess"); v.IsDir(path.Dir(file)) && v.IsFile(file) && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

var siteFiles = index.NewQuery(func(v *index.View, key string) []string {
	siteRoot, publicDir, _ := strings.Cut(key, "\x00")
	var files []string
	found := func(dir, name string) bool {
		file := path.Join(dir, name)
		if v.IsFile(file) {
			files = append(files, file)
		}
		return slices.Contains(files, file)
	}
	// These sit at the top of a project, which may be above the folder that is published.
	for _, name := range []string{"vercel.json", "vercel.ts", "netlify.toml"} {
		for dir := siteRoot; !found(dir, name) && dir != "."; {
			dir = path.Dir(dir)
		}
	}
	for _, name := range []string{"_headers", "_redirects", ".htaccess"} {
		if !found(publicDir, name) {
			found(siteRoot, name)
		}
	}
	return files
}).StopAtEqual(slices.Equal)

func read(file *source.File) ([]rule, error) {
	if file.Err != nil {
		return nil, file.Err
	}
	switch path.Base(file.Path) {
	case "vercel.json":
		return readVercel(file)
	case "netlify.toml":
		return readNetlify(file)
	case "_headers":
		return readHeaders(file), nil
	case "_redirects":
		return readRedirects(file), nil
	case ".htaccess":
		return readApache(file), nil
	}
	return nil, errors.New("it is code")
}

var rulesIn = index.NewQuery(func(v *index.View, name string) []rule {
	file := v.Read(name)
	if file == nil {
		return nil
	}
	rules, err := read(file)
	if err != nil {
		text := fmt.Sprintf("%s cannot be read (%v)", name, err)
		return []rule{{changes: routing | robotsHeader | linkHeader, matches: anyPath, text: text, span: source.Span{File: name}}}
	}
	return rules
})

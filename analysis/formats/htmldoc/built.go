package htmldoc

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"geo-lsp/analysis/internal/bytescan"
)

// framework is how the build of one framework shows in its pages.
type framework struct {
	name string
	// folder holds its bundles, if no one else would use that name.
	folder string
	// marks are words of the inline scripts that start it or carry its data.
	marks []string
}

var frameworks = []framework{
	{"Astro", "/_astro/", []string{"self.Astro", `"astro-island"`}},
	{"Next.js", "/_next/static/", []string{"self.__next_f", "self.__next_s"}},
	{"SvelteKit", "/_app/immutable/", []string{"__sveltekit_"}},
	{"Nuxt", "/_nuxt/", []string{"window.__NUXT__", "window.__NUXT_SITE_CONFIG__"}},
	{"Gatsby", "", []string{"window.___chunkMapping", "window.___webpackCompilationHash"}},
	{"Docusaurus", "", nil},
	{"VitePress", "", []string{"window.__VP_HASH_MAP__"}},
	{"React Router", "", []string{"window.__reactRouterContext", "window.__reactRouterManifest", "window.__remixContext"}},
}

// BundleFolders lists the URL paths of the folders in which frameworks keep their scripts and styles.
func BundleFolders() (folders []string) {
	for _, f := range frameworks {
		if f.folder != "" {
			folders = append(folders, f.folder)
		}
	}
	return folders
}

// generators write pages and bring no bundles.
var generators = []string{"hugo", "jekyll", "eleventy", "hexo", "mkdocs", "zola", "pelican", "quarto"}

// Framework names the framework whose build wrote the page, or is "".
func (d *Document) Framework() string {
	generator := d.generator()
	hasMarks := slices.ContainsFunc(d.Scripts, func(tag *Tag) bool { return IsFrameworkCode(tag.Text) })
	for _, f := range frameworks {
		shows := func(tag *Tag) bool {
			return f.holds(tag.Value("src")) || f.holds(tag.Value("href")) || hasMarks && f.wrote(tag.Text)
		}
		if strings.HasPrefix(generator, strings.ToLower(f.name)) || slices.ContainsFunc(d.Scripts, shows) ||
			slices.ContainsFunc(d.Links, shows) {
			return f.name
		}
	}
	return ""
}

// IsGenerated reports whether a site generator that is no Framework shows that it wrote the page.
func (d *Document) IsGenerated() bool {
	generator := d.generator()
	return slices.ContainsFunc(generators, func(name string) bool { return strings.HasPrefix(generator, name) })
}

func (d *Document) generator() string {
	if metas := d.Meta("generator"); len(metas) > 0 {
		return strings.ToLower(metas[0].Value("content"))
	}
	return ""
}

func (f framework) holds(address string) bool {
	return f.folder != "" && (strings.Contains(address, f.folder) || strings.HasPrefix(address, f.folder[1:]))
}

func (f framework) wrote(code string) bool {
	return slices.ContainsFunc(f.marks, func(mark string) bool { return strings.Contains(code, mark) })
}

// IsFrameworkCode reports whether an inline script starts a framework or carries its data.
func IsFrameworkCode(code string) bool { return allMarks.Holds(code) }

var allMarks = func() *bytescan.Set {
	var marks []string
	for _, f := range frameworks {
		marks = append(marks, f.marks...)
	}
	return bytescan.NewSet(marks...)
}()

var hashedName = regexp.MustCompile(`[.-]([\w-]{8}|[0-9a-f]{16,})\.m?js$`)

// IsBundle reports whether a script of a framework's page is one that its build made:
// it lies in the framework's folder, on any host, or is the site's own and has a hash in its name.
func IsBundle(urlPath string, own bool) bool {
	if slices.ContainsFunc(frameworks, func(f framework) bool { return f.holds(urlPath) }) {
		return true
	}
	// A word such as "carousel" is as long as a hash.
	match := hashedName.FindStringSubmatch(path.Base(urlPath))
	return own && match != nil && strings.Trim(match[1], "abcdefghijklmnopqrstuvwxyz-_") != ""
}

package hosting

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/jsonc"
	"geo-lsp/analysis/source"
)

// site is a site's folder, and the folder whose files it serves as they are. For a static site they are one.
type site struct{ root, publicDir string }

type siteFile struct {
	site
	name string
}

// ancestors lists a folder and those above it, nearest first.
func ancestors(dir string) []string {
	dirs := []string{dir}
	for dir != path.Dir(dir) {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// configFiles lists the files whose rules may concern the paths. An .htaccess file follows those above it, which it overrides.
func configFiles(v *index.View, siteRoot, publicDir string, urlPaths []string) []string {
	files := slices.Clip(siteFiles.Get(v, site{siteRoot, publicDir}))
	for _, urlPath := range urlPaths {
		for _, dir := range slices.Backward(ancestors(path.Join("/", urlPath))) {
			if dir == "/" {
				continue
			}
			folder := path.Join(publicDir, dir)
			if !v.IsDir(folder) {
				break
			}
			if file := folder + "/.htaccess"; v.IsFile(file) && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// projectFiles sit at the top of a project, which may be above the folder that is published.
var projectFiles = []string{"vercel.json", "vercel.ts", "netlify.toml", "firebase.json", "wrangler.json", "wrangler.jsonc", "wrangler.toml"}

// publishedFiles sit among the files that are served.
var publishedFiles = []string{"_headers", "_redirects", ".htaccess"}

// FileNames lists the names of the files that hosts take their rules from.
func FileNames() []string { return slices.Concat(projectFiles, publishedFiles) }

var siteFiles = index.NewQuery(func(v *index.View, s site) []string {
	var files []string
	addNearest := func(name string, dirs ...string) {
		if i := slices.IndexFunc(dirs, func(dir string) bool { return v.IsFile(path.Join(dir, name)) }); i >= 0 {
			files = append(files, path.Join(dirs[i], name))
		}
	}
	for _, name := range projectFiles {
		addNearest(name, ancestors(s.root)...)
	}
	for _, name := range publishedFiles {
		addNearest(name, s.publicDir, s.root)
	}
	if s.root == s.publicDir {
		for _, name := range serverConfigs {
			addNearest(name, s.root, path.Dir(s.root))
		}
	}
	return append(files, s.codeFiles(v, files)...)
}).StopAtEqual()

// decode reads a configuration in TOML or JSON, by its extension.
func decode[T any](file *source.File) (*T, error) {
	config := new(T)
	switch {
	case file == nil:
		return config, errors.New("it does not exist")
	case file.Err != nil:
		return config, file.Err
	case path.Ext(file.Path) == ".toml":
		return config, toml.Unmarshal([]byte(strings.TrimPrefix(file.Text, source.BOM)), config)
	}
	return config, jsonc.Unmarshal(file.Text, config)
}

func (s site) read(v *index.View, file *source.File) ([]rule, error) {
	if file.Err != nil {
		return nil, file.Err
	}
	switch name := path.Base(file.Path); name {
	case "vercel.json":
		return readVercel(file)
	case "vercel.ts":
		return nil, errors.New("it is code")
	case "netlify.toml":
		return readNetlify(file)
	case "firebase.json":
		return s.readFirebase(file)
	case "wrangler.json", "wrangler.jsonc", "wrangler.toml":
		return s.readWrangler(file)
	case "_headers":
		return readHeaders(file), nil
	case "_redirects":
		return readRedirects(file), nil
	case ".htaccess":
		return readApache(file), nil
	}
	if isCode(file.Path) {
		return s.readCode(v, file), nil
	}
	return readServerConfig(file), nil
}

// rulesIn gives the rules of a file that concern a site.
var rulesIn = index.NewQuery(func(v *index.View, key siteFile) []rule {
	s, name := key.site, key.name
	file := v.Read(name)
	if file == nil {
		return nil
	}
	rules, err := s.read(v, file)
	if err != nil {
		text := fmt.Sprintf("%s cannot be read (%v)", name, err)
		return []rule{{
			changes:     routing | robotsHeader | linkHeader,
			conditional: true,
			matches:     anyPath,
			text:        text,
			span:        source.Span{File: name},
		}}
	}
	origin := originOf(v, s.root)
	rules = slices.DeleteFunc(rules, func(r rule) bool { return !r.appliesOn(origin) })
	for i := range rules {
		if rules[i].status == hostsDefault {
			rules[i].status = s.defaultRedirect(v)
		}
	}
	return rules
})

// originOf gives site.origin, or nil.
func originOf(v *index.View, siteRoot string) *url.URL {
	if origin, err := url.Parse(origins.Get(v, siteRoot)); err == nil && origin.Host != "" {
		return origin
	}
	return nil
}

var origins = index.NewQuery(func(v *index.View, siteRoot string) string {
	settings, _ := config.Load(v, siteRoot)
	return settings.Site.Origin
}).StopAtEqual()

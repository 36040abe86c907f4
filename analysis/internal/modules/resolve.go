package modules

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/npm"
	"geo-lsp/analysis/source"
)

// Target is what a specifier names. If both fields are empty, it names a file of the repository that is not there.
type Target struct {
	File string
	// Package is set, to the specifier, for code outside the repository.
	Package string
}

// Resolver finds the files that the imports of one site name.
type Resolver struct {
	root      string
	routeDirs [2]string
	bare      index.Query[Target]
	imports   index.Query[[]Import]
	providers index.Query[[]Symbol]
	barrels   index.Query[*barrel]
}

// NewResolver returns the resolver of the site in a folder.
func NewResolver(root string) *Resolver {
	r := &Resolver{root: root, routeDirs: [2]string{path.Join(root, "app"), path.Join(root, "src/app")}}
	r.bare = index.NewQuery(r.resolveBare).StopAtEqual(func(a, b Target) bool { return a == b })
	r.imports = index.NewQuery(r.scanImports).StopAtEqual(slices.Equal)
	r.providers = index.NewQuery(r.findProviders).StopAtEqual(slices.Equal)
	r.barrels = index.NewQuery(r.readBarrel)
	return r
}

// Resolve finds what a specifier names in a file.
func (r *Resolver) Resolve(v *index.View, importer, specifier string) Target {
	if specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		return Target{File: findModule(v, path.Join(path.Dir(importer), specifier))}
	}
	// Route folders hold no packages, and there may be thousands of them to remember.
	dir := r.root
	if !source.Within(importer, r.routeDirs[0]) && !source.Within(importer, r.routeDirs[1]) {
		dir = packageDirs.Get(v, path.Dir(importer))
	}
	return r.bare.Get(v, dir+"\x00"+specifier)
}

// packageDirs maps a folder to that of the nearest package.json.
var packageDirs = index.NewQuery(func(v *index.View, dir string) string {
	for dir != "." && !v.IsFile(dir+"/package.json") {
		dir = path.Dir(dir)
	}
	return dir
})

func (r *Resolver) resolveBare(v *index.View, key string) Target {
	dir, specifier, _ := strings.Cut(key, "\x00")
	// The bundler applies the site's aliases everywhere; a package that is built first has its own.
	for _, owner := range slices.Compact([]string{dir, r.root}) {
		for _, candidate := range aliasesOf.Get(v, owner).candidates(specifier) {
			if file := findModule(v, candidate); file != "" {
				return Target{File: file}
			}
		}
	}
	if manifest := npm.Read(v, dir); manifest != nil && strings.HasPrefix(specifier, "#") {
		return Target{File: findMapped(v, manifest.Dir, manifest.Imports, specifier)}
	}
	name, subpath := splitPackage(specifier)
	if local := npm.Local(v, dir, name); local != nil {
		return Target{File: findInPackage(v, local, subpath)}
	}
	if name == "" || strings.HasPrefix(name, "@/") || name[0] == '~' || name[0] == '/' {
		return Target{}
	}
	return Target{Package: specifier}
}

// PackageName returns the package that a bare specifier lies in.
func PackageName(specifier string) string {
	name, _ := splitPackage(specifier)
	return name
}

func splitPackage(specifier string) (name, subpath string) {
	name, subpath, _ = strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		inner, rest, _ := strings.Cut(subpath, "/")
		name, subpath = name+"/"+inner, rest
	}
	return name, subpath
}

// extensions are tried in the order that Next.js's bundlers use.
var extensions = []string{".tsx", ".ts", ".jsx", ".js", ".mjs", ".json"}

func findModule(v *index.View, name string) string {
	if file := findFile(v, name); file != "" {
		return file
	}
	if !v.IsDir(name) {
		return ""
	}
	if manifest := npm.Read(v, name); manifest != nil && manifest.Main != "" {
		return findFile(v, path.Join(name, manifest.Main))
	}
	return findFile(v, path.Join(name, "index"))
}

func findFile(v *index.View, name string) string {
	if strings.Contains(path.Base(name), ".") && v.IsFile(name) {
		return name
	}
	// TypeScript lets "./a.js" name a.ts.
	for _, stem := range slices.Compact([]string{name, strings.TrimSuffix(strings.TrimSuffix(name, ".js"), ".jsx")}) {
		for _, extension := range extensions {
			if v.IsFile(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}

// HasTwin reports whether a specifier also fits a file with another extension, which bundlers choose between differently.
func HasTwin(v *index.View, specifier, file string) bool {
	stem := strings.TrimSuffix(file, path.Ext(file))
	return path.Ext(specifier) != path.Ext(file) && slices.ContainsFunc(extensions[:len(extensions)-1], func(extension string) bool {
		return stem+extension != file && v.IsFile(stem+extension)
	})
}

// IsCode reports whether a file is a module with imports of its own, unlike a style sheet, an image or JSON.
func IsCode(name string) bool {
	switch path.Ext(name) {
	case ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".mdx", ".md":
		return true
	}
	return false
}

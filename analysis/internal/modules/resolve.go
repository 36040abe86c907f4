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
	// RouteDirs lists folders that hold no packages, and have too many others to remember. Set it before any use.
	RouteDirs []string

	root      string
	overrides index.Single[Overrides]
	bare      index.Query[bareImport, Target]
	relative  index.Query[string, string]
	places    index.Query[string, []string]
	imports   index.Query[string, []Import]
	providers index.Query[Symbol, []Symbol]
	barrels   index.Query[string, *barrel]

	parsesEverything bool
}

// NewResolver returns the resolver of the site in a folder.
func NewResolver(root string) *Resolver {
	return NewBundlerResolver(root, func(*index.View) Overrides { return Overrides{} })
}

// NewBundlerResolver returns the resolver of a site whose bundler has settings of its own.
func NewBundlerResolver(root string, overrides func(*index.View) Overrides) *Resolver {
	r := &Resolver{root: root}
	r.overrides = index.NewSingle(overrides).StopAtEqual()
	r.bare = index.NewQuery(r.resolveBare).StopAtEqual()
	r.relative = index.NewQuery(func(v *index.View, name string) string { return r.finder(v).findModule(name) }).StopAtEqual()
	r.places = index.NewQuery(r.findPlaces).StopAtEqual()
	r.imports = index.NewQuery(r.scanImports).StopAtEqual()
	r.providers = index.NewQuery(r.findProviders).StopAtEqual()
	r.barrels = index.NewQuery(r.readBarrel)
	return r
}

// Resolve finds what a specifier names in a file.
func (r *Resolver) Resolve(v *index.View, importer, specifier string) Target {
	return r.From(v, importer).Resolve(specifier)
}

// Importer resolves the specifiers of one file.
type Importer struct {
	resolver *Resolver
	view     *index.View
	// dir holds the file. packageDir is that of its package, once that has been looked for.
	dir, packageDir string
}

// From returns the Importer of a file.
func (r *Resolver) From(v *index.View, importer string) *Importer {
	return &Importer{resolver: r, view: v, dir: source.Dir(importer)}
}

// Resolve finds what a specifier names.
func (i *Importer) Resolve(specifier string) Target {
	r, v := i.resolver, i.view
	if isRelative(specifier) {
		if target, aliased := r.finder(v).aliased(specifier); aliased {
			return target
		}
		return Target{File: r.relative.Get(v, path.Join(i.dir, specifier))}
	}
	if i.packageDir == "" {
		i.packageDir = r.root
		if !slices.ContainsFunc(r.RouteDirs, func(dir string) bool { return source.Within(i.dir, dir) }) {
			i.packageDir = packageDirs.Get(v, i.dir)
		}
	}
	return r.bare.Get(v, bareImport{i.packageDir, specifier})
}

// Places lists the paths that a specifier may stand for in the site, whether or not anything is there.
func (r *Resolver) Places(v *index.View, importer, specifier string) []string {
	if isRelative(specifier) {
		return []string{path.Join(path.Dir(importer), specifier)}
	}
	return r.places.Get(v, specifier)
}

func (r *Resolver) findPlaces(v *index.View, specifier string) []string {
	places := r.byPaths(r.finder(v), r.root, specifier)
	if manifest := npm.Read(v, r.root); manifest != nil && strings.HasPrefix(specifier, "#") {
		for _, target := range mappedTargets(manifest.Imports, specifier) {
			places = append(places, path.Join(r.root, target))
		}
	}
	return places
}

func isRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// finder looks for files under the bundler's settings.
type finder struct {
	view *index.View
	Overrides
}

func (r *Resolver) finder(v *index.View) finder { return finder{v, r.overrides.Get(v)} }

// packageDirs maps a folder to that of the nearest package.json.
var packageDirs = index.NewQuery(func(v *index.View, dir string) string {
	for dir != "." && !v.IsFile(dir+"/package.json") {
		dir = path.Dir(dir)
	}
	return dir
})

// bareImport is a specifier that names no relative path, as seen from the package in a folder.
type bareImport struct{ dir, specifier string }

func (r *Resolver) resolveBare(v *index.View, key bareImport) Target {
	dir, specifier := key.dir, key.specifier
	f := r.finder(v)
	target, aliased := f.aliased(specifier)
	if aliased && !f.PathsFirst && target.Package == "" {
		return target
	}
	if !aliased || f.PathsFirst {
		if file := r.findByPaths(f, dir, specifier); file != "" {
			return Target{File: file}
		}
	}
	if aliased {
		if specifier = target.Package; specifier == "" {
			return target
		}
	}
	if manifest := npm.Read(v, dir); manifest != nil && strings.HasPrefix(specifier, "#") {
		return Target{File: f.findMapped(manifest.Dir, manifest.Imports, specifier)}
	}
	name, subpath := splitPackage(specifier)
	if local := npm.Local(v, dir, name); local != nil {
		return Target{File: f.findInPackage(local, subpath)}
	}
	if name == "" || strings.HasPrefix(name, "@/") || name[0] == '~' || name[0] == '/' {
		return Target{}
	}
	return Target{Package: specifier}
}

func (r *Resolver) findByPaths(f finder, dir, specifier string) string {
	for _, candidate := range r.byPaths(f, dir, specifier) {
		if file := f.findModule(candidate); file != "" {
			return file
		}
	}
	return ""
}

// byPaths lists the places that tsconfig gives a specifier.
// The bundler applies the site's paths everywhere; a package that is built first has its own.
func (r *Resolver) byPaths(f finder, dir, specifier string) (candidates []string) {
	for _, owner := range slices.Compact([]string{dir, r.root}) {
		candidates = append(candidates, r.aliasesIn(f, owner).candidates(specifier)...)
	}
	return candidates
}

func (r *Resolver) aliasesIn(f finder, dir string) *aliases {
	if dir == r.root && f.TSConfig != "" {
		return aliasesOf.Get(f.view, f.TSConfig)
	}
	return aliasesOf.Get(f.view, path.Join(dir, "tsconfig.json"))
}

// WhyMissing says why a specifier that resolves to nothing may do so, as the rest of a sentence about it.
func (r *Resolver) WhyMissing(v *index.View, specifier string) string {
	if !isRelative(specifier) {
		if fault := r.aliasesIn(r.finder(v), r.root).fault; fault != "" {
			return "may be an alias, but " + fault
		}
	}
	return "is not in the repository; it may be generated"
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

func (f finder) findModule(name string) string {
	if file := f.findFile(name); file != "" {
		return file
	}
	if !f.view.IsDir(name) {
		return ""
	}
	if manifest := npm.Read(f.view, name); manifest != nil && manifest.Main != "" {
		return f.findFile(path.Join(name, manifest.Main))
	}
	return f.findFile(path.Join(name, "index"))
}

func (f finder) findFile(name string) string {
	if strings.Contains(path.Base(name), ".") && f.view.IsFile(name) {
		return name
	}
	// TypeScript lets "./a.js" name a.ts.
	for _, stem := range slices.Compact([]string{name, strings.TrimSuffix(strings.TrimSuffix(name, ".js"), ".jsx")}) {
		for _, extension := range f.extensions() {
			if f.view.IsFile(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}

// HasTwin reports whether a specifier also fits a file with another extension, which bundlers choose between differently.
func HasTwin(v *index.View, specifier, file string) bool {
	return path.Ext(specifier) != path.Ext(file) && twins.Get(v, file)
}

var twins = index.NewQuery(func(v *index.View, file string) bool {
	stem := strings.TrimSuffix(file, path.Ext(file))
	return slices.ContainsFunc(extensions[:len(extensions)-1], func(extension string) bool {
		return stem+extension != file && v.IsFile(stem+extension)
	})
})

// IsCode reports whether a file is a module with imports of its own, unlike a style sheet, an image or JSON.
func IsCode(name string) bool {
	switch path.Ext(name) {
	case ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".mdx", ".md", ".astro":
		return true
	}
	return false
}

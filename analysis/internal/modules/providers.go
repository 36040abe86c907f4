package modules

import (
	"slices"
	"strings"

	"geo-lsp/analysis/index"
)

// barrel says where the names behind a file's `export *` may come from.
type barrel struct {
	byWord map[string][]string
	// open lists the files that may export any name.
	open []string
}

func (r *Resolver) readBarrel(v *index.View, file string) *barrel {
	b := &barrel{byWord: map[string][]string{}}
	for _, through := range r.Imports(v, file) {
		if through.Exported != "*" {
			continue
		}
		target := r.Resolve(v, file, through.Specifier).File
		if !IsCode(target) {
			continue
		}
		for word := range r.exportedNames(v, target) {
			if word == "*" {
				b.open = append(b.open, target)
			} else {
				b.byWord[word] = append(b.byWord[word], target)
			}
		}
	}
	return b
}

// Symbol is an export of a file, or with the name "*" all of them.
type Symbol struct{ File, Name string }

// Providers lists the exports whose own code may make up what a file imports.
// It looks through barrels, so that the rest of a library does not count.
func (r *Resolver) Providers(v *index.View, importer string, imported Import) []Symbol {
	return r.ProvidersAt(v, importer, imported, r.Resolve(v, importer, imported.Specifier))
}

// ProvidersAt is Providers for an import whose specifier has been resolved.
func (r *Resolver) ProvidersAt(v *index.View, importer string, imported Import, target Target) []Symbol {
	if strings.Contains(imported.Specifier, wildcard) {
		var all []Symbol
		for _, file := range r.matching(v, importer, imported.Specifier) {
			all = append(all, r.providers.Get(v, Symbol{file, "*"})...)
		}
		return all
	}
	if !IsCode(target.File) {
		return nil
	}
	return r.providers.Get(v, Symbol{target.File, imported.Name})
}

func (r *Resolver) findProviders(v *index.View, wanted Symbol) []Symbol {
	file, name := wanted.File, wanted.Name
	if !slices.ContainsFunc(r.Imports(v, file), func(i Import) bool { return i.Exported != "" }) {
		return []Symbol{wanted}
	}
	search := providerSearch{Resolver: r, view: v, seen: map[Symbol]bool{}}
	search.visit(file, name)
	if len(search.found) == 0 {
		search.visit(file, "*")
	}
	return search.found
}

type providerSearch struct {
	*Resolver
	view  *index.View
	seen  map[Symbol]bool
	found []Symbol
}

func (s *providerSearch) visit(file, name string) {
	if !IsCode(file) || s.seen[Symbol{file, name}] {
		return
	}
	s.seen[Symbol{file, name}] = true
	imports := s.Imports(s.view, file)
	target := func(through Import) string { return s.Resolve(s.view, file, through.Specifier).File }
	if i := slices.IndexFunc(imports, func(i Import) bool { return i.Exported == name }); i >= 0 && name != "*" {
		s.visit(target(imports[i]), imports[i].Name)
		return
	}
	isBarrel := s.isBarrel(file)
	if name == "*" || name == "default" || !isBarrel || s.exportedNames(s.view, file)[name] {
		s.found = append(s.found, Symbol{file, name})
	}
	if name == "*" {
		for _, through := range imports {
			if through.Exported != "" {
				s.visit(target(through), through.Name)
			}
		}
	} else if isBarrel && name != "default" {
		b := s.barrels.Get(s.view, file)
		for _, behind := range b.byWord[name] {
			if len(b.byWord[name]) == 1 || parsedExports.Get(s.view, behind)[name] {
				s.visit(behind, name)
			}
		}
		for _, behind := range b.open {
			if s.isBarrel(behind) || parsedExports.Get(s.view, behind)[name] || parsedExports.Get(s.view, behind)["*"] {
				s.visit(behind, name)
			}
		}
	}
}

func (s *providerSearch) isBarrel(file string) bool {
	return slices.ContainsFunc(s.Imports(s.view, file), func(i Import) bool { return i.Exported == "*" })
}

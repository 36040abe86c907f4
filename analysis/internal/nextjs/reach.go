package nextjs

import (
	"slices"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
)

// outline is what a byte scan tells about a file. It has no positions, so most edits leave it equal.
type outline struct {
	hints   hint
	imports []modules.Symbol
}

func (a *adapter) readOutline(v *index.View, name string) (o outline) {
	file := v.Read(name)
	if file == nil {
		return o
	}
	if file.Err != nil {
		return outline{hints: hintMarks | hintExports}
	}
	o.hints = hintsOf(file.Text)
	routeFile := isRouteFile(name)
	if routeFile {
		o.hints |= routeHints(file.Text)
	}
	if modules.IsMarkdown(name) {
		o.hints |= hintUnknownLink
	}
	for _, imported := range a.resolver.Imports(v, name) {
		if strings.Contains(imported.Specifier, "react-email") && !routeFile {
			return outline{} // An email is rendered, but not into the page.
		}
		o.hints |= importHints(imported, file.Text)
		if imported.Exported != "" && !routeFile {
			continue
		}
		for _, symbol := range a.resolver.Providers(v, name, imported) {
			// A client component holds only references to server actions, and runs none of them as it renders.
			if !slices.Contains(o.imports, symbol) && (o.hints&hintClient == 0 || !serverActions.Get(v, symbol.File)) {
				o.imports = append(o.imports, symbol)
			}
		}
	}
	return o
}

var serverActions = index.NewQuery(func(v *index.View, name string) bool {
	text := v.Read(name).Text
	return strings.HasPrefix(text, `"use server"`) || strings.HasPrefix(text, `'use server'`)
}).StopAtEqual(func(a, b bool) bool { return a == b })

// isRouteFile reports whether Next.js itself may import a file, and so use what it only passes on.
func isRouteFile(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return slices.ContainsFunc([]string{"page.", "layout.", "template.", "default.", "middleware.", "proxy."}, func(prefix string) bool {
		return strings.HasPrefix(base, prefix)
	}) || strings.Contains("/"+name, "/pages/")
}

// reached is a file with hints that another leads to, and the names that are wanted from it.
type reached struct {
	file  string
	hints hint
	names []string
}

// findReach lists the files with hints among all that a file imports, directly or not.
func (a *adapter) findReach(v *index.View, start string) (found []reached) {
	const noHints = -1
	places := map[string]int{}
	var visit func(symbols []modules.Symbol)
	visit = func(symbols []modules.Symbol) {
		for _, symbol := range symbols {
			place, seen := places[symbol.File]
			var next outline
			if !seen {
				if next, place = a.outlines.Get(v, symbol.File), noHints; next.hints&hintsOfImports != 0 {
					place, found = len(found), append(found, reached{file: symbol.File, hints: next.hints})
				}
				places[symbol.File] = place
			}
			if place != noHints && found[place].hints&hintMarks != 0 && !slices.Contains(found[place].names, symbol.Name) {
				found[place].names = append(found[place].names, symbol.Name)
			}
			visit(next.imports)
		}
	}
	visit(a.outlines.Get(v, start).imports)
	return found
}

// eachReached visits the files behind some symbols that have a wanted hint. A file may be visited more than once.
// Going by each symbol's own reach lets all the pages that import it share that work.
func (a *adapter) eachReached(v *index.View, symbols []modules.Symbol, wanted hint, visit func(reached)) {
	for _, symbol := range symbols {
		if hints := a.outlines.Get(v, symbol.File).hints; hints&wanted != 0 {
			visit(reached{symbol.File, hints, []string{symbol.Name}})
		}
		for _, found := range a.reaches.Get(v, symbol.File) {
			if found.hints&wanted != 0 {
				visit(found)
			}
		}
	}
}

// eachBehind is eachReached for a route file itself and all that it imports.
func (a *adapter) eachBehind(v *index.View, file string, wanted hint, visit func(reached)) {
	own := a.outlines.Get(v, file)
	if own.hints&wanted != 0 {
		visit(reached{file, own.hints, []string{"default", "generateMetadata"}})
	}
	a.eachReached(v, own.imports, wanted, visit)
}

func (a *adapter) hasHint(v *index.View, file string, wanted hint) (found bool) {
	a.eachBehind(v, file, wanted, func(reached) { found = true })
	return found
}

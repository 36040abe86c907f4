package components

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/source"
)

// Outline is what a byte scan tells about a file. It has no positions, so most edits leave it equal.
type Outline struct {
	Hints              Hint
	Client, unreadable bool
	Imports            []modules.Symbol
	// files holds the number of each import's file.
	files []fileNumber
}

func (w *Walker) readOutline(v *index.View, number fileNumber) *Outline {
	name, o := w.numbers.name(number), &Outline{}
	file := v.Read(name)
	if file == nil {
		return o
	}
	if file.Err != nil {
		return &Outline{Hints: hintMarks | HintExports, unreadable: true}
	}
	imports, routeFile := w.Resolver.Imports(v, name), w.names.isRouteFile(name)
	o.Client = modules.HasDirective(file.Text, "use client")
	seen := map[modules.Symbol]bool{}
	o.Imports, o.files = slices.Grow(o.Imports, len(imports)), slices.Grow(o.files, len(imports))
	add := func(symbols []modules.Symbol) {
		for _, symbol := range symbols {
			// A client component holds only references to server actions, and runs none of them as it renders.
			if !seen[symbol] && (!o.Client || !serverActions.Get(v, symbol.File)) {
				seen[symbol], o.Imports, o.files = true, append(o.Imports, symbol), append(o.files, w.numbers.of(symbol.File))
			}
		}
	}
	importer := w.Resolver.From(v, name)
	var target modules.Target
	for i, imported := range imports {
		if i == 0 || imported.Specifier != imports[i-1].Specifier {
			target = importer.Resolve(imported.Specifier)
		}
		o.Hints |= w.names.importHints(imported, file.Text)
		if target.File == "" && !strings.HasPrefix(imported.Specifier, ".") {
			o.Hints |= w.packageHints(v, imported, target, o.Client)
		}
		// A whole module may pass on metadata, or be imported to change a value.
		if routeFile && imported.Name == "*" && (imported.Exported != "" || modules.IsCode(target.File)) {
			o.Hints |= HintExports
		}
		if imported.Exported == "" || routeFile {
			add(w.Resolver.ProvidersAt(v, name, imported, target))
		}
	}
	o.Hints |= w.hintsOfText(file, imports, o)
	if modules.IsMarkdown(name) {
		for _, stem := range w.names.MDXComponents {
			add(w.Resolver.Providers(v, path.Join(w.Dir, "package.json"), modules.Import{Specifier: "./" + stem, Name: "*"}))
		}
	}
	return o
}

// hintsOfText adds to those that a file's imports give.
func (w *Walker) hintsOfText(file *source.File, imports []modules.Import, soFar *Outline) Hint {
	name, text := file.Path, file.Text
	hints := soFar.Hints | w.names.scan(text, w.ownHost()) | proseHints(name, imports)
	if w.Resolver.ParsesEverything() {
		return everyHint&^plainHints | hints
	}
	if hints&hintHTMLComponent != 0 && (modules.IsMarkdown(name) || !importsHTMLOfEmail(text, imports)) {
		hints |= hintHeadTag
	}
	if w.names.isRouteFile(name) {
		hints |= w.names.routeHints(text, imports)
	}
	if modules.IsMarkdown(name) {
		hints |= hintUnknownLink
	}
	if hints&hintInterruption != 0 && soFar.Client {
		hints |= loginHints(text)
	}
	return hints
}

func importsHTMLOfEmail(text string, imports []modules.Import) bool {
	return slices.ContainsFunc(imports, func(imported modules.Import) bool {
		return imported.Name == "Html" && isEmailPackage(imported.Specifier)
	}) && !strings.Contains(text, "Html as")
}

// packageHints tells what a file may do with an import that leads to no file of the repository.
func (w *Walker) packageHints(v *index.View, imported modules.Import, target modules.Target, inClient bool) Hint {
	known := w.exports.Get(v, modules.Import{Specifier: imported.Specifier, Name: imported.Name})
	switch {
	case target.Package == "":
		return known.hints
	case known.can == checksLogin, known.can != powerless && imported.Name == "*":
		return known.hints | known.can.hint() | hintLogin | hintMarks
	case known.can == endsRenderIfAwaited && inClient: // A client component waits for nothing as it renders.
		return known.hints
	}
	return known.hints | known.can.hint()
}

// packageExport is what an export of a package is, by its name.
type packageExport struct {
	can   power
	hints Hint
}

func (names *Framework) judgeExport(_ *index.View, imported modules.Import) packageExport {
	judged := packageExport{can: names.powerOf(imported.Specifier, imported.Name)}
	if names.mayReadRequest(imported) {
		judged.hints |= hintMayReadRequest
	}
	if names.isQueryHook(imported) {
		judged.hints |= hintQueryHook
	}
	return judged
}

var serverActions = index.NewQuery(func(v *index.View, name string) bool {
	return modules.HasDirective(v.Read(name).Text, "use server")
}).StopAtEqual()

// reached is a file with hints that another leads to, and the names that are wanted from it.
type reached struct {
	file   string
	hints  Hint
	client bool
	names  []string
}

// findReach lists the files with hints among all that a file imports, directly or not.
func (w *Walker) findReach(v *index.View, start fileNumber) (found []reached) {
	const noHints = -1
	places := map[fileNumber]int32{}
	var visit func(from *Outline)
	visit = func(from *Outline) {
		for i, number := range from.files {
			place, seen := places[number]
			var next *Outline
			if !seen {
				if next, place = w.outlines.Get(v, number), noHints; next.Hints&hintsOfImports != 0 {
					place, found = int32(len(found)), append(found, reached{file: from.Imports[i].File, hints: next.Hints, client: next.Client})
				}
				places[number] = place
			}
			if place != noHints && found[place].hints&hintMarks != 0 && !slices.Contains(found[place].names, from.Imports[i].Name) {
				found[place].names = append(found[place].names, from.Imports[i].Name)
			}
			if !seen {
				visit(next)
			}
		}
	}
	visit(w.outlines.Get(v, start))
	return found
}

// eachReached visits the files behind some symbols that have a wanted hint. A file may be visited more than once.
// Going by each symbol's own reach lets all the pages that import it share that work.
func (w *Walker) eachReached(v *index.View, symbols []modules.Symbol, wanted Hint, visit func(reached)) {
	for _, symbol := range symbols {
		number := w.numbers.of(symbol.File)
		if own := w.outlines.Get(v, number); own.Hints&wanted != 0 {
			visit(reached{symbol.File, own.Hints, own.Client, []string{symbol.Name}})
		}
		for _, found := range w.reaches.Get(v, number) {
			if found.hints&wanted != 0 {
				visit(found)
			}
		}
	}
}

// eachBehind is eachReached for a route file itself and all that it imports.
func (w *Walker) eachBehind(v *index.View, file string, wanted Hint, visit func(reached)) {
	own := w.Outline(v, file)
	if own.Hints&wanted != 0 {
		visit(reached{file, own.Hints, own.Client, []string{"default", "generateMetadata"}})
	}
	w.eachReached(v, own.Imports, wanted, visit)
}

// LeadsTo reports whether a route file, or any that it imports, has what a hint stands for.
func (w *Walker) LeadsTo(v *index.View, file string, wanted Hint) (found bool) {
	w.eachBehind(v, file, wanted, func(behind reached) { found = found || w.Holds(v, behind.file, wanted) })
	return found
}

// anyHolds reports whether the file of some symbol, or any that it imports, has what a hint stands for.
func (w *Walker) anyHolds(v *index.View, symbols []modules.Symbol, wanted Hint) (found bool) {
	w.eachReached(v, symbols, wanted, func(behind reached) { found = found || w.Holds(v, behind.file, wanted) })
	return found
}

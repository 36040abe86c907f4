package nextjs

import (
	"slices"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
)

// hint is something that a file's bytes suggest it holds. Only files with a hint that matters are parsed.
type hint uint16

const (
	// hintMarks is a head tag, or a call that may end the render.
	hintMarks hint = 1 << iota
	// hintRequest is a use of the request, which makes a page render anew each time.
	hintRequest
	hintSuspense
	hintLink
	// hintUnknownLink is a link whose target is computed.
	hintUnknownLink
	hintImageWithoutAlt
	hintJSONLD
	hintBrowserOnly
)

// outline is what a byte scan tells about a file. It has no positions, so most edits leave it equal.
type outline struct {
	hints   hint
	imports []modules.Symbol
}

// headPackages write head tags or redirect on their own.
var headPackages = []string{"next-seo", "react-helmet", "react-helmet-async"}

func (a *adapter) readOutline(v *index.View, name string) (o outline) {
	file := v.Read(name)
	if file == nil {
		return o
	}
	if file.Err != nil {
		return outline{hints: hintMarks}
	}
	o.hints = hintsOf(file.Text)
	if modules.IsMarkdown(name) {
		o.hints |= hintUnknownLink
	}
	for _, imported := range a.resolver.Imports(v, name) {
		if slices.Contains(headPackages, imported.Specifier) {
			o.hints |= hintMarks
		}
		if imported.Exported != "" && !isRouteFile(name) {
			continue
		}
		for _, symbol := range a.resolver.Providers(v, name, imported) {
			if !slices.Contains(o.imports, symbol) {
				o.imports = append(o.imports, symbol)
			}
		}
	}
	return o
}

// isRouteFile reports whether Next.js itself may import a file, and so use what it only passes on.
func isRouteFile(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return slices.ContainsFunc([]string{"page.", "layout.", "template.", "default.", "middleware.", "proxy."}, func(prefix string) bool {
		return strings.HasPrefix(base, prefix)
	}) || strings.Contains("/"+name, "/pages/")
}

func hintsOf(text string) (hints hint) {
	holds := func(found hint, needles ...string) {
		if slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) }) {
			hints |= found
		}
	}
	holds(hintMarks, "edirect(", "notFound(", "protect(", "edirectToSignIn", "createElement(")
	if strings.Contains(text, "next/") {
		holds(hintRequest, "next/headers", "connection(", "noStore(")
		holds(hintBrowserOnly, "ssr:")
		if strings.Contains(text, "next/navigation") {
			holds(hintMarks, "edirect", "notFound", "forbidden", "unauthorized")
			holds(hintUnknownLink, "useRouter")
		}
	}
	holds(hintJSONLD, "ld+json")
	return hints | tagHints(text) | linkHints(text)
}

func tagHints(text string) (hints hint) {
	for {
		at := strings.IndexByte(text, '<')
		if at < 0 {
			return hints
		}
		text = text[at+1:]
		end := 0
		for end < len(text) && text[end]|0x20 >= 'a' && text[end]|0x20 <= 'z' {
			end++
		}
		switch text[:end] {
		case "title", "meta", "link", "html", "Html":
			hints |= hintMarks
		case "Suspense", "React":
			hints |= hintSuspense
		case "img", "Image", "NextImage":
			if tag, _, _ := strings.Cut(text[:min(len(text), 2000)], "/>"); !strings.Contains(tag, "alt=") && !strings.Contains(tag, "{...") {
				hints |= hintImageWithoutAlt
			}
		}
	}
}

func linkHints(text string) (hints hint) {
	for {
		var found bool
		if _, text, found = strings.Cut(text, "href="); !found {
			return hints
		}
		if strings.HasPrefix(text, "{") {
			hints |= hintUnknownLink
		}
		if value := strings.TrimPrefix(text, "{"); len(value) > 1 && strings.Contains("\"'`", value[:1]) && value[1] == '/' {
			hints |= hintLink
		}
	}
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
				if next, place = a.outlines.Get(v, symbol.File), noHints; next.hints != 0 {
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

package components

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
)

// placeholderText is the most text that a server render can hold and still be a mere "Loading…".
const placeholderText = 40

// BrowserOnly is what a component renders on the server when it is loaded with ssr: false.
const BrowserOnly facts.Text = "\x00browser only"

// ClientOnly renders a page that defers work to the browser as the server would.
// It is true only if all of the result is known, and that is next to nothing.
// State that an effect fills counts only if the route takes no parameters.
func (w *Walker) ClientOnly(v *index.View, file string, call Call, takesParameters bool) bool {
	defers := func(file string) bool { return w.Holds(v, file, hintBrowserOnly) }
	waitsForEffect := !takesParameters && w.Holds(v, file, hintEffect)
	imports := w.Outline(v, file).Imports
	if !waitsForEffect && !defers(file) && !slices.ContainsFunc(imports, func(s modules.Symbol) bool { return defers(s.File) }) {
		return false
	}
	r := &renderer{Walker: w, view: v, in: w.Evaluator.Start(v), Rendering: &Rendering{File: file}}
	r.follows = func(importer string, imported modules.Import) bool {
		return slices.ContainsFunc(w.Resolver.Providers(v, importer, imported), func(s modules.Symbol) bool { return defers(s.File) })
	}
	r.in.Follows = r.follows
	var shown serverRender
	r.visit = shown.add
	component, _ := r.in.Export(file, "default")
	r.walk(r.in.Call(component, call.Props(r.in)).Value.Awaited(), place{})
	waits := shown.deferred || waitsForEffect && shown.text+shown.elements < placeholderText
	return waits && !shown.substantial && shown.text <= placeholderText
}

// serverRender measures what a page shows before any script has run.
type serverRender struct {
	text, elements int
	// deferred is set by a component with ssr: false, and substantial by anything that may be real content.
	deferred, substantial bool
}

var controls = []string{"form", "input", "button", "canvas", "img", "video", "iframe"}

// isPlaceholder tells by its name that a component only stands in for content.
func isPlaceholder(tag string) bool {
	words := []string{"Spinner", "Skeleton", "Load", "Suspense"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(tag, word) })
}

func (s *serverRender) add(value eval.Value, opaque bool) {
	switch {
	case value.Kind == eval.Element:
		tag := value.JSX().Tag
		s.substantial = s.substantial || opaque && !isPlaceholder(tag) || slices.Contains(controls, tag)
		s.elements++
	case value.AsText() == BrowserOnly:
		s.deferred = true
	case value.Kind == eval.String || opaque:
		s.text += len(value.AsText())
		s.substantial = s.substantial || !value.AsText().Whole()
	}
}

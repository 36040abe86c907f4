// Package components follows a site's JSX components as far as they can write head tags, end a render or hold
// links, images and structured data. What it must know of a framework comes in a table.
//
// It works in three steps, each dearer than the last. A hint is what a file's bytes suggest, and says only that the
// file is worth parsing. A mark is a place that syntax shows may change a fact. Rendering then runs the
// components that lead to marks; a mark that it neither reaches nor rules out stays unseen, and costs a fact its proof.
package components

import (
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
)

// Site is what a Walker needs of one site.
type Site struct {
	Dir string
	// Origin is the declared one, or "".
	Origin    string
	Resolver  *modules.Resolver
	Evaluator *eval.Evaluator
	// BasePath gives the prefix that the framework's link component adds.
	BasePath func(v *index.View) string
}

// Walker reads the components of one site, and remembers in the index what it finds in each file.
type Walker struct {
	Site
	names *Framework

	numbers    numbering
	outlines   index.Query[fileNumber, *Outline]
	reaches    index.Query[fileNumber, []reached]
	marks      index.Query[string, []Mark]
	contents   index.Query[string, *fileContent]
	traits     index.Query[string, traits]
	showsProse index.Query[string, bool]
	ids        index.Query[string, fileIDs]
	idsBehind  index.Query[string, facts.Fact[[]string]]
	// exports is remembered since thousands of files import the same few names.
	exports index.Query[modules.Import, packageExport]
}

// New returns the walker of a site.
func New(framework *Framework, site Site) *Walker {
	w := &Walker{Site: site, names: framework, numbers: numbering{numbers: map[string]fileNumber{}}}
	w.outlines = index.NewQuery(w.readOutline).StopAtEqual()
	w.reaches = index.NewQuery(w.findReach).StopAtEqual()
	w.marks = index.NewQuery(w.readMarks).StopAtEqual()
	w.contents = index.NewQuery(w.readContent).StopAtEqual()
	w.traits = index.NewQuery(w.readTraits).StopAtEqual()
	w.showsProse = index.NewQuery(w.readShowsProse).StopAtEqual()
	w.ids = index.NewQuery(w.readIDs).StopAtEqual()
	w.idsBehind = index.NewQuery(w.findIDsBehind).StopAtEqual()
	w.exports = index.NewQuery(framework.judgeExport)
	return w
}

// Outline returns what a scan of a file's bytes tells about it.
func (w *Walker) Outline(v *index.View, file string) *Outline {
	return w.outlines.Get(v, w.numbers.of(file))
}

// ShowsChildren reports whether a file puts children straight into JSX, or returns them.
func (w *Walker) ShowsChildren(v *index.View, file string) bool {
	return w.traits.Get(v, file).showsChildren
}

package components

import (
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// AddContent gathers what route files, and the components behind them, write out. It goes by syntax,
// so an element under a condition counts as well. Links are left out if the content's are not Known.
func (w *Walker) AddContent(v *index.View, content *facts.Content, files []string) {
	parsed := hintLink | hintImage | hintJSONLD
	if !content.Links.Known {
		parsed &^= hintLink
	}
	seen := map[string]bool{}
	for _, file := range files {
		if w.Outline(v, file).unreadable {
			doubtContent(content, syntaxDoubts(modules.Load(v, file)))
		}
		w.eachBehind(v, file, parsed|hintUnknownLink, func(found reached) {
			if found.hints&hintUnknownLink != 0 && content.Links.Known && w.contents.Get(v, found.file).hidesLinks {
				content.Links.Known = false
				why := facts.Doubtf(reason.RuntimeData, source.Span{File: found.file}, "%s computes the target of a link", found.file)
				content.Links.Doubts = append(slices.Clip(content.Links.Doubts), why)
			}
			if found.hints&parsed != 0 && !seen[found.file] {
				seen[found.file] = true
				more := w.contents.Get(v, found.file)
				addContent(content, more, parsed)
				if more.brokenNear&parsed != 0 {
					doubtContent(content, more.syntaxDoubts)
				}
			}
		})
	}
}

func addContent(all *facts.Content, more *fileContent, wanted Hint) {
	if wanted&hintLink != 0 {
		all.Links.Value = append(all.Links.Value, more.links...)
	}
	all.Images.Value = append(all.Images.Value, more.images...)
	all.JSONLD.Value = append(all.JSONLD.Value, more.jsonLD...)
}

func syntaxDoubts(module *modules.Module) []facts.Doubt {
	if module.Err != nil {
		return []facts.Doubt{facts.DoubtFrom(module.Err, module.Span(nil))}
	}
	if module.Root.Broken() {
		return []facts.Doubt{facts.Doubtf(reason.SyntaxError, module.Span(nil), "%s has a syntax error", module.Path)}
	}
	return nil
}

// doubtContent records that the lists may lack something.
func doubtContent(content *facts.Content, doubts []facts.Doubt) {
	if len(doubts) == 0 {
		return
	}
	content.Links.Known, content.Images.Known, content.JSONLD.Known = false, false, false
	for _, evidence := range []*facts.Evidence{&content.Links.Evidence, &content.Images.Evidence, &content.JSONLD.Evidence} {
		evidence.Doubts = slices.Concat(doubts, evidence.Doubts)
	}
}

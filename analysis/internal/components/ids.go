package components

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// fileIDs is what one file may give as ids. It has no positions, so most edits leave it equal.
type fileIDs struct {
	written []string
	// open says how the file may add others, or is "".
	open string
}

// An id is read from the text, so one in a comment or on a component counts too: the list may hold more than is served.
var idAttribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:id|name)\s*([=:])\s*(?:\{\s*)?(?:"([^"\n]*)"|'([^'\n]*)'|` + "`([^`$]*)`" + `)?(\s*[+.?])?`)
})

// contentRenderers are the words of packages that turn text or data into markup, with ids of their own making.
var contentRenderers = []string{
	"markdown", "mdx", "markdoc", "contentlayer", "portabletext", "rich", "richtext", "prismicio", "storyblok", "contentful",
	"nextra", "fumadocs", "notion", "builder", "plasmicapp", "tinacms", "parser", "swagger", "redoc", "scalar", "scroll",
}

func (w *Walker) readIDs(v *index.View, file string) (ids fileIDs) {
	text := v.Read(file).Text
	for _, key := range []string{"id", "name"} {
		for at := 0; ; at += len(key) {
			next := strings.Index(text[at:], key)
			if next < 0 {
				break
			}
			if at += next; at == 0 || !isLetter(text[at-1]) && text[at-1] != '-' {
				ids.read(text[:at], text[at:min(len(text), at+200)])
			}
		}
	}
	rendersContent := func(imported modules.Import) bool {
		return w.Resolver.Resolve(v, file, imported.Specifier).File == "" && anyOf(wordsOf(imported.Specifier), contentRenderers)
	}
	switch {
	case modules.IsMarkdown(file), slices.ContainsFunc(w.Resolver.Imports(v, file), rendersContent):
		ids.open = "renders content, whose headings may get ids"
	case insertsMarkup(text):
		ids.open = "inserts HTML"
	}
	return ids
}

func (ids *fileIDs) read(before, text string) {
	// Most such words are only names in code, and the pattern is dear.
	sign := strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(text, "id"), "name"), " \t\r\n")
	if sign == "" || sign[0] != '=' && sign[0] != ':' {
		return
	}
	match := idAttribute().FindStringSubmatch(text)
	if match == nil {
		return
	}
	literal := match[2] + match[3] + match[4]
	if literal != "" {
		ids.written = append(ids.written, literal)
	}
	// "id = 1" declares a variable and "id: 1" is data, but JSX is written without the space.
	isAttribute := strings.HasPrefix(text, "id=") && !strings.HasPrefix(text, "id==") && !strings.HasPrefix(text, "id=>")
	isComputed := isAttribute && strings.HasPrefix(text, "id={") && (literal == "" || match[5] != "")
	isAssigned := strings.HasSuffix(before, ".") && strings.HasPrefix(text, "id = ")
	if isComputed || isAssigned {
		ids.open = "computes an id"
	}
}

// insertsMarkup reports whether a file puts HTML into any element but a script or a style.
func insertsMarkup(text string) bool {
	parts := strings.Split(text, "dangerouslySetInnerHTML")
	return slices.ContainsFunc(parts[:len(parts)-1], func(before string) bool {
		tag := strings.ToLower(before[strings.LastIndexByte(before, '<')+1:])
		return !strings.HasPrefix(tag, "script") && !strings.HasPrefix(tag, "style")
	})
}

// findIDsBehind gathers those of a file and of all that it imports, for the many pages that share it.
func (w *Walker) findIDsBehind(v *index.View, start string) (all facts.Fact[[]string]) {
	all.Known = true
	seen := map[string]bool{start: true}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		file, outline := queue[0], w.Outline(v, queue[0])
		own := fileIDs{open: "cannot be read"}
		if !outline.unreadable && v.IsFile(file) {
			own = w.ids.Get(v, file)
		}
		if all.Value = append(all.Value, own.written...); own.open != "" && all.Known {
			all.Known, all.Doubts = false, []facts.Doubt{facts.Doubtf(reason.RuntimeData, source.Span{File: file}, "%s %s", file, own.open)}
		}
		for _, symbol := range outline.Imports {
			if !seen[symbol.File] {
				seen[symbol.File], queue = true, append(queue, symbol.File)
			}
		}
	}
	slices.Sort(all.Value)
	all.Value = slices.Compact(all.Value)
	return all
}

// IDs lists those that some route files may write.
func (w *Walker) IDs(v *index.View, files []string, evidence facts.Evidence) facts.Fact[[]string] {
	ids := facts.Known[[]string](nil, evidence)
	for _, file := range files {
		more := w.idsBehind.Get(v, file)
		ids.Value = append(ids.Value, more.Value...)
		if !more.Known && ids.Known {
			ids.Known, ids.Doubts = false, more.Doubts
		}
	}
	return ids
}

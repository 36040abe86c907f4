package components

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/syntax"
)

// fileContent is what one file writes out. Of its images it lists those that have no alt, or a literal path.
type fileContent struct {
	links  []facts.Link
	images []facts.Image
	jsonLD []facts.JSONLD
	// syntaxDoubts is set for a file that does not parse.
	syntaxDoubts []facts.Doubt
	// hidesLinks is set when the file may link to a page that its list of links lacks.
	hidesLinks bool
	// brokenNear holds what the bytes of a file with a syntax error suggest, since its syntax cannot tell.
	brokenNear Hint
}

type contentReader struct {
	*Walker
	*modules.Module
	view    *index.View
	content fileContent
}

// readContent finds the links, images and structured data in one file.
func (w *Walker) readContent(v *index.View, file string) *fileContent {
	r := &contentReader{Walker: w, Module: modules.Load(v, file), view: v}
	if r.content.syntaxDoubts = syntaxDoubts(r.Module); r.content.syntaxDoubts != nil {
		r.content.brokenNear = w.names.scan(r.Text, w.ownHost())
	}
	r.content.hidesLinks = modules.IsMarkdown(file) || r.content.brokenNear&hintUnknownLink != 0 ||
		slices.ContainsFunc(w.Resolver.Imports(v, file), w.names.navigates)
	r.Root.Walk(func(n *syntax.Node) bool { return !isElement(n) || n.Broken() || r.element(n) })
	return new(r.content) // A pointer into the reader would keep the syntax tree alive.
}

// element reads one element, and reports whether what is inside it belongs to the page.
func (r *contentReader) element(n *syntax.Node) bool {
	opening := openingOf(n)
	tag, from := r.Source(opening.Field("name")), ""
	if binding := r.Bindings[tag]; binding != nil {
		from = binding.From
	}
	switch {
	case isEmailPackage(from):
		return false
	case tag == "img" || from == r.names.Image:
		r.image(opening)
	case tag == "script" || from == r.names.Script:
		if kind, _ := literalAttribute(r.Module, opening, "type"); kind.text == "application/ld+json" {
			r.jsonLD(n, from != "")
		}
	case tag != "link" && tag != "use" && tag != "image": // These load a resource.
		r.link(opening, tag, from)
	}
	return true
}

// wrapsLink reports whether a component of the repository is built on the framework's link alone, and so adds no locale.
func (r *contentReader) wrapsLink(specifier string) bool {
	file := r.Resolver.Resolve(r.view, r.Path, specifier).File
	return specifier != "" && modules.IsCode(file) &&
		slices.ContainsFunc(r.Resolver.Imports(r.view, file), func(i modules.Import) bool { return i.Specifier == r.names.Link }) &&
		!r.traits.Get(r.view, file).namesLocale
}

func (r *contentReader) link(opening *syntax.Node, tag, from string) {
	href, unknown := literalAttribute(r.Module, opening, "href")
	if href.node == nil || !unknown && !isInternal(href.text, r.ownHost()) {
		return
	}
	basePath := r.BasePath(r.view)
	switch {
	case unknown:
		r.content.hidesLinks = true
		return
	case tag == "a", from == r.names.Link && (!strings.HasPrefix(href.text, "/") || strings.HasPrefix(href.text, "//")):
		basePath = ""
	case from == r.names.Link:
	case !strings.HasSuffix(tag, "Link") || basePath != "" || !r.wrapsLink(from):
		r.content.hidesLinks = true // The component may change the target that it is given.
		return
	}
	r.content.links = append(r.content.links, facts.Link{URL: facts.Text(basePath + href.text), Span: r.Span(href.node)})
}

// ownHost is the host of the site's origin, or "" if none is declared.
func (w *Walker) ownHost() string {
	_, host, _ := strings.Cut(w.Origin, "://")
	return strings.TrimSuffix(host, "/")
}

// isInternal reports whether the target of a link may be another page of the site on a host.
func isInternal(target, host string) bool {
	first := strings.IndexAny(target+"/", ":/?#")
	if scheme := strings.ToLower(target[:first]); strings.HasPrefix(target[first:], ":") {
		if target = target[first+1:]; scheme != "http" && scheme != "https" || !strings.HasPrefix(target, "//") {
			return false
		}
	}
	if rest, hasHost := strings.CutPrefix(target, "//"); hasHost {
		return host != "" && len(rest) >= len(host) && strings.EqualFold(rest[:len(host)], host)
	}
	return target != "" && target[0] != '#' && target[0] != '?'
}

func (r *contentReader) image(opening *syntax.Node) {
	has := func(name string) bool {
		found, unknown := literalAttribute(r.Module, opening, name)
		return unknown || found.node != nil
	}
	src, unknown := literalAttribute(r.Module, opening, "src")
	if unknown {
		src.text = facts.Hole
	}
	image := facts.Image{Source: facts.Text(src.text), Span: r.Span(opening), HasAlt: true}
	lacksAlt := opening.Child("jsx_expression") == nil && !has("alt")
	if lacksAlt {
		image.HasAlt = has("aria-hidden") || has("aria-label") || has("role")
	}
	// A loader makes a URL of its own out of the source.
	if strings.HasPrefix(src.text, "/") && !has("loader") && !has("srcSet") {
		image.URL = image.Source
	}
	if lacksAlt || image.URL != "" {
		r.content.images = append(r.content.images, image)
	}
}

func (r *contentReader) jsonLD(n *syntax.Node, injected bool) {
	in := r.Evaluator.Start(r.view)
	e := in.ElementAt(r.Module, n)
	written := in.Observe(func() eval.Value {
		value := in.Attribute(e, "dangerouslySetInnerHTML").Get("__html")
		if children, ok := in.Children(e).Elements(); value.Kind == eval.Undefined && ok && len(children) == 1 {
			return children[0]
		}
		return value
	})
	block := facts.JSONLD{Text: written.Value.AsText(), Injected: injected, Evidence: facts.At(facts.File, r.Span(e.Opening), "JSON-LD")}
	if !block.Text.Whole() {
		// What is done to the JSON afterwards is escaping, which changes no data.
		if block.Text = `"` + facts.Hole + `"`; len(written.Stringified) == 1 {
			block.Text = written.Stringified[0]
		}
	}
	r.content.jsonLD = append(r.content.jsonLD, block)
}

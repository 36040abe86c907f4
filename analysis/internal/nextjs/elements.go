package nextjs

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/syntax"
)

type contentReader struct {
	*adapter
	*modules.Module
	view    *index.View
	content facts.Content
}

// readContent finds the links, images and structured data in one file.
func (a *adapter) readContent(v *index.View, file string) *facts.Content {
	r := &contentReader{adapter: a, Module: modules.Load(v, file), view: v}
	r.content.Links.Doubts = syntaxDoubts(r.Module)
	r.Root.Walk(func(n *syntax.Node) bool {
		if (n.Kind() == "jsx_element" || n.Kind() == "jsx_self_closing_element") && !n.Broken() {
			r.element(n)
		}
		return true
	})
	return new(r.content) // A pointer into the reader would keep the syntax tree alive.
}

func (r *contentReader) element(n *syntax.Node) {
	opening := n
	if n.Kind() == "jsx_element" {
		opening = n.First()
	}
	tag, from := r.Source(opening.Field("name")), ""
	if binding := r.Bindings[tag]; binding != nil {
		from = binding.From
	}
	switch {
	case tag == "img" || from == "next/image":
		r.image(opening)
	case tag == "script" || from == "next/script":
		if kind, _ := literalAttribute(r.Module, opening, "type"); kind.text == "application/ld+json" {
			r.jsonLD(n, from != "")
		}
	case tag == "a":
		r.link(opening, "")
	case from == "next/link":
		r.link(opening, r.settings.Get(r.view, "").basePath)
	case strings.HasSuffix(tag, "Link") && r.settings.Get(r.view, "").basePath == "" && r.wrapsLink(from):
		r.link(opening, "")
	}
}

// wrapsLink reports whether a component of the repository is built on next/link alone, and so adds no locale.
func (r *contentReader) wrapsLink(specifier string) bool {
	file := r.resolver.Resolve(r.view, r.Path, specifier).File
	return specifier != "" && modules.IsCode(file) && slices.ContainsFunc(r.resolver.Imports(r.view, file), func(i modules.Import) bool { return i.Specifier == "next/link" }) &&
		!strings.Contains(strings.ToLower(r.view.Read(file).Text), "locale")
}

func (r *contentReader) link(opening *syntax.Node, basePath string) {
	if href, unknown := literalAttribute(r.Module, opening, "href"); !unknown && strings.HasPrefix(href.text, "/") && !strings.HasPrefix(href.text, "//") {
		r.content.Links.Value = append(r.content.Links.Value, facts.Link{URL: facts.Text(basePath + href.text), Span: r.Span(href.node)})
	}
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
	if opening.Child("jsx_expression") == nil {
		described := has("alt") || has("aria-hidden") || has("aria-label") || has("role")
		r.content.Images.Value = append(r.content.Images.Value, facts.Image{Source: facts.Text(src.text), HasAlt: described, Span: r.Span(opening)})
	}
}

func (r *contentReader) jsonLD(n *syntax.Node, injected bool) {
	in := r.evaluator.Start(r.view)
	e := in.ElementAt(r.Module, n)
	in.Stringified = nil
	value := in.Attribute(e, "dangerouslySetInnerHTML").Get("__html")
	if children, ok := in.Children(e).Elements(); value.Kind == eval.Undefined && ok && len(children) == 1 {
		value = children[0]
	}
	block := facts.JSONLD{Text: value.AsText(), Injected: injected, Evidence: facts.At(facts.File, r.Span(e.Opening), "JSON-LD")}
	if !block.Text.Whole() {
		// What is done to the JSON afterwards is escaping, which changes no data.
		if block.Text = `"` + facts.Hole + `"`; len(in.Stringified) == 1 {
			block.Text = in.Stringified[0]
		}
	}
	r.content.JSONLD.Value = append(r.content.JSONLD.Value, block)
}

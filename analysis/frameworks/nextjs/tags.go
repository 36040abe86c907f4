package nextjs

import (
	"path"
	"slices"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/components"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/reason"
)

// applyLang reads the first <html> that is rendered.
func applyLang(page *facts.Page, rendered []*components.Rendering) {
	root := page.Anchor
	if page.Composition != nil {
		root = page.Composition.Layers[0].Anchor
	}
	unseen := facts.Doubtf(reason.NotEvaluable, root, "no <html> element is seen to be rendered")
	page.Lang = head.UnknownTag(facts.At(facts.File, root, "root layout"), unseen)
	head.Collect(page, tagsOf(rendered, func(tag components.Tag) bool { return tag.Kind == head.Lang }))
}

func tagsOf(rendered []*components.Rendering, wanted func(components.Tag) bool) (tags []head.Tag) {
	for _, r := range rendered {
		for _, tag := range r.Tags {
			if wanted(tag) {
				tags = append(tags, tag.Tag)
			}
		}
	}
	return tags
}

// applyTags adds the head tags that components render. They come before
// those of the metadata in a prerendered page, and after them otherwise.
func applyTags(page *facts.Page, rendered []*components.Rendering, perRequest bool) {
	title, description := page.Title, page.Description
	applyCompeting(page, tagsOf(rendered, func(tag components.Tag) bool { return !tag.InHead && tag.Kind != head.Lang }))
	if perRequest {
		keepFirst(&page.Title, title)
		keepFirst(&page.Description, description)
	}
	applyUnseen(page, rendered)
	blameNextHead(page, tagsOf(rendered, func(tag components.Tag) bool { return tag.InHead }))
}

// blameNextHead names a tag in next/head as the cause of its own absence.
func blameNextHead(page *facts.Page, ignored []head.Tag) {
	if len(ignored) == 0 {
		return
	}
	missing := map[head.Kind]*facts.Tag{head.Title: &page.Title, head.Description: &page.Description, head.Canonical: &page.Canonical}
	for _, tag := range ignored {
		if fact := missing[tag.Kind]; fact != nil && fact.Missing() {
			step := facts.Step{Span: tag.Span, Note: "the App Router ignores next/head"}
			fact.Steps = slices.Insert(slices.Clip(fact.Steps), 0, step)
			page.Composition.Ignored = append(page.Composition.Ignored, step)
		}
	}
}

func keepFirst(tag *facts.Tag, first facts.Tag) {
	if first.Present {
		first.Evidence = first.And(tag.Evidence)
		*tag = first
	}
}

// applyCompeting puts tags in front of those that the metadata gives.
func applyCompeting(page *facts.Page, tags []head.Tag) {
	for i, tag := range tags {
		competes := facts.Doubtf(reason.CompetingTag, tag.Span, "%s renders the tag in JSX", path.Base(tag.Span.File))
		competes.Aside = tag.Maybe == nil
		tags[i].Content.Downgrade(facts.Candidate, competes)
		switch composition := page.Composition; {
		case tag.Kind == head.Alternates:
			page.Alternates.Downgrade(facts.Candidate, competes)
		case tag.Kind == head.Title && composition != nil:
			composition.OwnTitles, composition.TitleTemplate = nil, ""
		case tag.Kind == head.Canonical && composition != nil:
			composition.WrittenCanonical, composition.CanonicalInherited = "", false
		}
	}
	head.Collect(page, tags)
}

func applyUnseen(page *facts.Page, rendered []*components.Rendering) {
	for _, r := range rendered {
		for _, m := range r.Unseen {
			head.Doubt(page, m.Affects, m.Doubt)
		}
	}
}

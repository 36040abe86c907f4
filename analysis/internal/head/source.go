package head

import (
	"path"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/content"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// SetSource says which content file a page shows, given those whose prose it renders, and moves the
// cause of each fact that content supplies into the content. The page's Dynamic must be set.
func SetSource(v *index.View, page *facts.Page, bodies []string) {
	page.Source = sourceOf(page, bodies)
	for _, file := range bodies {
		if at := content.BodyOf(v, file).HeadTag; !at.IsZero() {
			Doubt(page, AnyTag, facts.Doubtf(reason.CompetingTag, at, "%s writes a head tag", path.Base(file)))
		}
	}
	if page.Source == "" {
		return
	}
	for _, evidence := range []*facts.Evidence{
		&page.Title.Evidence, &page.Description.Evidence, &page.Lang.Evidence, &page.Noindex.Evidence,
	} {
		blame(evidence, page.Source, func(facts.Step) bool { return true })
	}
	for i := range page.Directives.Value {
		blame(&page.Directives.Value[i].Evidence, page.Source, func(facts.Step) bool { return true })
	}
	// A URL that code builds around a slug is the code's, or one slip there would be a finding in every post.
	for _, tag := range []*facts.Tag{&page.Canonical, &page.SocialImage} {
		blame(&tag.Evidence, page.Source, func(step facts.Step) bool { return suppliesURL(v, step.Span, string(tag.Value)) })
	}
	if fault := content.FaultOf(v, page.Source); fault != nil && page.Source != page.File {
		unknown := facts.UnknownPage(page.Path, *fault)
		page.Status, page.Title, page.Description, page.Canonical = unknown.Status, unknown.Title, unknown.Description, unknown.Canonical
		page.Noindex, page.Directives, page.SocialImage = unknown.Noindex, unknown.Directives, unknown.SocialImage
		Downgrade(page, *fault)
	}
}

func sourceOf(page *facts.Page, bodies []string) string {
	// The files of a site's settings and translations supply titles too, but not through a route's own parameters.
	ownParameters := page.Dynamic && (page.Locale == "" || strings.Count(page.Route, "/[") > 1)
	for _, step := range page.Title.Steps {
		file := step.Span.File
		if slices.Contains(bodies, file) || len(bodies) == 0 && content.IsProse(file) {
			return file
		}
	}
	if len(bodies) == 1 {
		return bodies[0]
	}
	for _, step := range page.Title.Steps {
		if file := step.Span.File; len(bodies) == 0 && ownParameters && content.IsData(file) && !holdsSettings(file) {
			return file
		}
	}
	return ""
}

func holdsSettings(file string) bool {
	return slices.ContainsFunc([]string{"config", "settings", "site.", "messages/", "locales/", "i18n/", "dictionaries/", "package.json"},
		func(word string) bool { return strings.Contains(strings.ToLower(file), word) })
}

// blame makes the first place in a content file the cause. Its opening fence counts only for want of a key.
func blame(evidence *facts.Evidence, file string, counts func(facts.Step) bool) {
	inFile := func(step facts.Step) bool { return step.Span.File == file && step.Span.End > 0 }
	isFence := func(step facts.Step) bool { return inFile(step) && strings.HasPrefix(step.Note, "front matter") }
	at := slices.IndexFunc(evidence.Steps, func(step facts.Step) bool { return inFile(step) && !isFence(step) })
	if at < 0 {
		return
	}
	cause, steps := evidence.Steps[at], slices.Clone(evidence.Steps)
	if steps = slices.DeleteFunc(steps, isFence); counts(cause) {
		steps = slices.Insert(slices.DeleteFunc(steps, func(step facts.Step) bool { return step == cause }), 0, cause)
	}
	evidence.Steps = steps
}

// suppliesURL reports whether a place holds a URL, or the path of a file at which it ends, and not only a slug.
func suppliesURL(v *index.View, at source.Span, address string) bool {
	file := v.Read(at.File)
	if file == nil || at.End > len(file.Text) || address == "" {
		return false
	}
	written, name := file.Text[at.Start:at.End], path.Base(address)
	return strings.Contains(written, "://") || path.Ext(name) != "" && strings.Contains(written, name)
}

// Cap lowers the facts of a page to `file` at best, with no doubt. No edit is made unasked to code that many URLs share.
func Cap(page *facts.Page) {
	for _, evidence := range page.Evidence() {
		evidence.Limit(facts.File)
	}
	for i := range page.Directives.Value {
		page.Directives.Value[i].Limit(facts.File)
	}
	for i := range page.Alternates.Value {
		page.Alternates.Value[i].Limit(facts.File)
	}
}

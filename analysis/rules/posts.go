package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/source"
)

// isInstance reports whether a page is one URL of a route that takes parameters.
func isInstance(page *facts.Page) bool { return page.Dynamic && !page.IsPattern() }

// parameter is what one URL has where its pattern has a name, such as "hello" for "[slug]".
type parameter struct{ name, value string }

// parameters lists those of an instance. A catch-all takes the segments that the others leave.
func parameters(page *facts.Page) (all []parameter) {
	if !isInstance(page) {
		return nil
	}
	segments := func(urlPath string) []string {
		return strings.FieldsFunc(urlPath, func(r rune) bool { return r == '/' })
	}
	plain, _, _ := strings.Cut(page.Path, "?")
	names, values := segments(page.Route), segments(plain)
	for i, name := range names {
		taken := 1
		switch {
		case strings.Contains(name, "..."):
			taken = len(values) - (len(names) - i - 1)
		case name == "["+page.Locale+"]" && len(values) < len(names):
			taken = 0 // The default language may have no prefix.
		}
		taken = min(max(taken, 0), len(values))
		if strings.Contains(name, "[") && taken > 0 {
			all = append(all, parameter{name, strings.Join(values[:taken], "/")})
		}
		values = values[taken:]
	}
	return all
}

// localeOf returns the value of an instance's locale parameter, or "".
func localeOf(page *facts.Page) string {
	for _, p := range parameters(page) {
		if page.Locale != "" && strings.Trim(p.name, "[.]") == page.Locale {
			return p.value
		}
	}
	return ""
}

// withoutLocale takes the page's language out of a spelling of its path.
func withoutLocale(page *facts.Page, spelling string) string {
	segments := strings.Split(spelling, "/")
	if at := slices.Index(segments, cmp.Or(localeOf(page), "["+page.Locale+"]")); at >= 0 {
		segments = slices.Delete(segments, at, at+1)
	}
	return cmp.Or(strings.Join(segments, "/"), "/")
}

// shareCauses gives one cause to the failures that one line of code makes on all the URLs of a pattern,
// by putting the names of the parameters in the place of their values.
// A failure that the pattern itself has owes nothing to them: its text only happens to hold the word.
func shareCauses(page *facts.Page, results []Result, onPattern func() []Result) []Result {
	for i := range results {
		r := &results[i]
		if r.Verdict != Fail || r.Span().File == page.Source {
			continue
		}
		isSame := func(other Result) bool { return other.Verdict == Fail && other.Cause == r.Cause }
		if general := withoutParameters(page, r.Cause); general != r.Cause && !slices.ContainsFunc(onPattern(), isSame) {
			r.Cause = general
		}
	}
	return results
}

func withoutParameters(page *facts.Page, cause string) string {
	// The default language often has no prefix, so the others lose theirs.
	if locale := localeOf(page); locale != "" {
		cause = cmp.Or(strings.TrimSuffix(strings.Replace(cause+"/", "/"+locale+"/", "/", 1), "/"), "/")
	}
	for _, p := range slices.Backward(parameters(page)) {
		cause = replaceWord(cause, p.value, p.name)
	}
	return cause
}

// orItsLike follows the value in a message whose finding stands for the values of all languages.
func orItsLike(page *facts.Page) string {
	if page.Locale == "" || !isInstance(page) {
		return ""
	}
	return " or its translation"
}

// replaceWord replaces a word wherever no letter or digit adjoins it.
func replaceWord(text, word, by string) string {
	isPart := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	parts := strings.Split(text, word)
	result := parts[0]
	for i, after := range parts[1:] {
		joint := by
		if before := parts[i]; strings.TrimRightFunc(before, isPart) != before || strings.TrimLeftFunc(after, isPart) != after {
			joint = word
		}
		result += joint + after
	}
	return result
}

// isNumberedPage recognises a page of a list, such as /blog/page/2.
func isNumberedPage(page *facts.Page) bool {
	above, last := path.Split(facts.RouteKey(page.Path))
	if page.IsPattern() {
		return strings.HasSuffix(above, "/page/")
	}
	if strings.Trim(strings.TrimPrefix(strings.TrimPrefix(last, "page"), "-"), "0123456789") != "" || last == "" || last == "page" {
		return false
	}
	return strings.HasPrefix(last, "page") || strings.HasSuffix(above, "/page/") ||
		page.Dynamic && strings.Contains(strings.ToLower(path.Base(page.Route)), "page")
}

// IsErrorPage recognises the translations of an error page, which are built like any other but are not for search.
func IsErrorPage(page *facts.Page) bool {
	name := path.Base(facts.RouteKey(page.Route))
	return name == "404" || name == "500"
}

// readsPost reports whether a page's content file has a part in a value.
func readsPost(page *facts.Page, evidence facts.Evidence) bool {
	return page.Source != "" && slices.ContainsFunc(evidence.Steps, func(s facts.Step) bool { return s.Span.File == page.Source })
}

// inPost moves evidence to the content file of a page.
func inPost(page *facts.Page, evidence facts.Evidence) facts.Evidence {
	if at := slices.IndexFunc(evidence.Steps, func(s facts.Step) bool { return s.Span.File == page.Source }); at >= 0 {
		return movedTo(evidence.Steps[at].Span, evidence.Steps[at].Note, evidence)
	}
	return movedTo(source.Span{File: page.Source}, "the post", evidence)
}

// inCode moves evidence out of the content file of a page, to the code that all the URLs of its pattern share.
// Of the places there that the value passes through, the last is where it is put to use.
func inCode(page *facts.Page, evidence facts.Evidence) facts.Evidence {
	if file := evidence.Cause().File; !page.Dynamic || page.Source == "" || file != page.Source && file != page.File {
		return evidence
	}
	for _, step := range slices.Backward(evidence.Steps) {
		if step.Span.File == page.File {
			return movedTo(step.Span, step.Note, evidence)
		}
	}
	if at := slices.IndexFunc(evidence.Steps, func(s facts.Step) bool { return s.Span.File != page.Source }); at >= 0 {
		return movedTo(evidence.Steps[at].Span, evidence.Steps[at].Note, evidence)
	}
	return movedTo(source.Span{File: page.File}, "the route's page", evidence)
}

// republished reports whether a post itself names a canonical on another site, as one that first appeared there does.
func republished(site Context, page *facts.Page) bool {
	if !readsPost(page, page.Canonical.Evidence) {
		return false
	}
	// The post may give no more than its slug, and the code an origin that is wrong for the whole site.
	address := canonicalOf(site, page)
	if declared := site.Config().Site.Origin; declared != "" && bareHost(declared) == bareHost(address.Origin) {
		return false
	}
	return address.Origin != "" && !address.Loopback() && address.Origin != originInUse(site, page)
}

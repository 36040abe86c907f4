package rules

import (
	"strings"

	"geo-lsp/analysis/facts"
)

var titleMissing = required("title", func(p *facts.Page) facts.Tag { return p.Title }, Check{
	Name: "title-missing", Severity: Medium, Class: Editorial, Type: Delegated,
})

var descriptionMissing = required("description", func(p *facts.Page) facts.Tag { return p.Description }, Check{
	Name: "description-missing", Severity: Medium, Class: Editorial, Type: Delegated,
})

var langMissing = required("lang", func(p *facts.Page) facts.Tag { return p.Lang }, Check{
	Name: "lang-missing", Severity: Medium, Class: Contextual, Type: Parametric,
})

func required(name string, tagOf func(*facts.Page) facts.Tag, check Check) *Check {
	check.OnPage = func(site Site, page *facts.Page) []Result {
		tag := tagOf(page)
		switch {
		case page.Responder != facts.Document || page.Noindex.Value || page.Guard != nil || site.Config().Site.Private:
			return nil
		case tag.Known && strings.TrimSpace(string(tag.Value)) == "":
			return []Result{fail(tag.Evidence, "", func(routes []string) string { return subject(routes, "has", "have") + " no " + name })}
		case tag.Present:
			return pass(tag.Evidence)
		}
		return unknown(tag.Evidence)
	}
	return &check
}

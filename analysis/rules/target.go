package rules

import (
	"fmt"
	"net/http"
	"strings"

	"geo-lsp/analysis/facts"
)

func isRedirect(status int) bool { return status >= 300 && status < 400 }

// redirected reports whether a page sends visitors on, by its status or by a meta refresh.
func redirected(page *facts.Page) bool {
	return page.Responder == facts.Redirect || page.Status.Known && isRedirect(page.Status.Value)
}

func (t Target) redirected() bool { return t.Responder == facts.Redirect || isRedirect(t.Status) }

// gone reports whether nothing is there to be fetched.
func (t Target) gone() bool {
	return t.Responder == facts.Nothing || t.Status == http.StatusNotFound || t.Status == http.StatusGone
}

// evidence stands for what a Target was made from, without its positions.
func (t Target) evidence() facts.Evidence { return facts.Evidence{Provenance: t.Provenance} }

// unfit says why a target cannot be indexed, or gives "".
func unfit(target Target) string {
	switch {
	case target.Responder == facts.Nothing:
		return "matches no route or file"
	case target.redirected():
		return redirects(target.Location)
	case target.Status >= 400:
		return fmt.Sprintf("answers %d", target.Status)
	case target.Noindex:
		return "is noindex"
	}
	return ""
}

func redirects(location facts.Text) string {
	if strings.Trim(string(location), facts.Hole) == "" {
		return "redirects"
	}
	return "redirects to " + location.String()
}

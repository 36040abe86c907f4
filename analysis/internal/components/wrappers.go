package components

import (
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/internal/eval"
	"geo-lsp/analysis/internal/head"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// The code of a package is not read, so whether its component shows its children on a server is judged by name.
var (
	// showingPackages, and those under these scopes, are known to, but for components with one of the hidingWords.
	showingPackages = []string{
		"react", "next", "next-themes", "next-auth", "next-intl", "next-plausible", "next-urql", "react-redux", "recoil", "jotai", "swr",
		"react-query", "urql", "react-intl", "react-i18next", "react-cookie", "react-hook-form", "react-error-boundary", "wagmi",
		"styled-components", "theme-ui", "framer-motion", "motion", "antd", "react-bootstrap", "reactstrap", "react-wrap-balancer",
		"react-aria", "posthog-js", "notistack", "kbar", "nuqs", "lenis", "react-scroll-parallax",
		"@tanstack", "@apollo", "@emotion", "@chakra-ui", "@mui", "@material-ui", "@mantine", "@nextui-org", "@heroui", "@react-aria",
		"@radix-ui", "@mdx-js", "@sentry", "@auth0", "@clerk", "@supabase", "@prismicio", "@lingui", "@theme-ui", "@stitches",
	}
	// hidingWords name a component that shows its children only in some state, or only in a browser.
	hidingWords = []string{
		"modal", "dialog", "drawer", "portal", "popover", "popper", "menu", "dropdown", "offcanvas", "collapse", "tab", "tabs", "accordion",
		"content", "panel", "hidden", "hide", "show", "ssr", "only", "gate", "guard", "protect", "loaded", "loading", "signed", "lazy",
		"media", "transition", "snackbar", "skeleton", "overlay", "error",
	}
	// stylers make a component of an HTML element.
	stylers = []string{"styled.", "styled('", `styled("`, "tw.", "chakra.", "motion.", "m."}
)

// unread renders a component whose code is not seen.
func (t *Tree) unread(e eval.JSX, component eval.Value) {
	specifier, export, fromPackage := strings.Cut(component.Name(), "#")
	words := wordsOf(export + " " + e.Tag)
	scope, _, _ := strings.Cut(specifier, "/")
	familiar := fromPackage && slices.Contains(showingPackages, scope)
	provides := len(words) > 0 && words[len(words)-1] == "provider"
	why := facts.Doubtf(reason.Conditional, t.at.opening, "the code of <%s> is not read, and it may not show its children", e.Tag)
	switch {
	case strings.HasSuffix(e.Tag, ".Provider"), familiar && provides, !fromPackage && t.isStyled(component):
	case anyOf(words, hidingWords):
		t.at.maybe = append(slices.Clip(t.at.maybe), why)
	case !familiar:
		t.at.unsure = append(slices.Clip(t.at.unsure), why)
	}
	ownPage := slices.Contains(t.walker.names.OwnPackages, scope) && slices.Contains(words, "error")
	themed := !familiar && anyOf(words, []string{"layout", "page"})
	if fromPackage && (ownPage || themed || t.walker.names.powerOf(specifier, export) == writesHead) {
		t.Hide(head.AnyTag, facts.Doubtf(reason.CompetingTag, t.at.opening, "<%s> of %s may write head tags", e.Tag, specifier))
	}
	if !fromPackage && !t.isStyled(component) {
		delete(t.seen, t.at.opening)
	}
	t.Opaque = t.Opaque || !fromPackage || strings.Contains(e.Module.Source(e.Opening), "{")
	t.children(e)
}

func (t *Tree) isStyled(component eval.Value) bool {
	places := []source.Span{}
	for _, why := range component.Doubts() {
		places = append(places, why.Span)
	}
	for step := range component.Steps() {
		places = append(places, step.Span)
	}
	return slices.ContainsFunc(places, func(at source.Span) bool {
		if at.End == 0 {
			return false
		}
		file := t.view.Read(at.File)
		return file != nil && at.End <= len(file.Text) &&
			slices.ContainsFunc(stylers, func(start string) bool { return strings.HasPrefix(file.Text[at.Start:at.End], start) })
	})
}

package nextjs

import (
	"slices"
	"strings"

	"geo-lsp/analysis/internal/modules"
)

// hint is something that a file's bytes suggest it holds. Only files with a hint that matters are parsed.
type hint uint16

const (
	hintHeadTag hint = 1 << iota
	// hintInterruption is a call that may end the render.
	hintInterruption
	hintClient
	// hintExports is a metadata export or a route segment option.
	hintExports
	// hintRequest is a use of the request, which makes a page render anew each time.
	hintRequest
	hintSuspense
	hintLink
	// hintUnknownLink is a link whose target is computed.
	hintUnknownLink
	hintImageWithoutAlt
	hintJSONLD
	hintBrowserOnly

	hintMarks = hintHeadTag | hintInterruption
	// hintsOfImports are those that matter in a file other than the route's own.
	hintsOfImports = ^(hintClient | hintExports | hintRequest | hintBrowserOnly)
)

func hintIf(found hint, text string, needles ...string) hint {
	if slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) }) {
		return found
	}
	return 0
}

// hintsOf scans every file that a page leads to, so it makes few passes, each for a byte that is rare in code.
func hintsOf(text string) hint {
	hints := tagHints(text) | linkHints(text) | callHints(text) | hintIf(hintJSONLD, text, "+json") |
		hintIf(hintClient, text[:min(len(text), 200)], "use client")
	if strings.Contains(text, "bots") {
		hints |= hintIf(hintHeadTag, text, `robots"`, "robots'")
	}
	return hints
}

func callHints(text string) (hints hint) {
	for at := 0; ; at++ {
		i := strings.IndexByte(text[at:], '(')
		if i < 0 {
			return hints
		}
		at += i
		ends := func(name string) bool { return strings.HasSuffix(text[:at], name) }
		switch {
		case ends("redirect") && !ends(".redirect"), ends("notFound"), ends(".protect"), ends("ToSignIn"):
			hints |= hintInterruption
		case ends("createElement") && !ends("document.createElement"):
			hints |= hintHeadTag
		}
	}
}

// headPackages write head tags on their own.
var headPackages = []string{"next-seo", "react-helmet", "react-helmet-async"}

// importHints tells what a file may do with something that it imports.
func importHints(imported modules.Import, text string) hint {
	switch name := imported.Name; {
	case slices.Contains(headPackages, imported.Specifier):
		return hintHeadTag
	case imported.Specifier == "next/dynamic":
		return hintIf(hintBrowserOnly, text, "ssr:")
	case !strings.HasPrefix(imported.Specifier, "next/navigation"):
	case name == "useRouter":
		return hintUnknownLink
	case name == "*" || interruptions[name] != 0:
		return hintInterruption
	}
	return 0
}

// routeHints are those that matter only in a file which Next.js itself imports.
func routeHints(text string) hint {
	return hintIf(hintRequest, text, "next/headers", "connection(", "noStore(", "no-store") |
		hintIf(hintExports, text, "metadata", "generateMetadata", "export *", "module.exports", "import '", "import \"")
}

func tagHints(text string) (hints hint) {
	for {
		at := strings.IndexByte(text, '<')
		if at < 0 {
			return hints
		}
		text = text[at+1:]
		end := 0
		for end < len(text) && text[end]|0x20 >= 'a' && text[end]|0x20 <= 'z' {
			end++
		}
		switch text[:end] {
		case "title", "meta", "link", "html", "Html":
			hints |= hintHeadTag
		case "Suspense", "React":
			hints |= hintSuspense
		case "img", "Image", "NextImage":
			if tag, _, _ := strings.Cut(text[:min(len(text), 2000)], "/>"); !strings.Contains(tag, "alt=") && !strings.Contains(tag, "{...") {
				hints |= hintImageWithoutAlt
			}
		}
	}
}

func linkHints(text string) (hints hint) {
	for {
		var found bool
		if _, text, found = strings.Cut(text, "href="); !found {
			return hints
		}
		// A target that is cut off is being typed.
		if line, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(text, "{") || strings.Count(line, `"`)+strings.Count(line, "'") < 2 {
			hints |= hintUnknownLink
		}
		if value := strings.TrimPrefix(text, "{"); len(value) > 1 && strings.ContainsAny(value[:1], "\"'`") && value[1] == '/' {
			hints |= hintLink
		}
	}
}

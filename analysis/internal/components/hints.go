package components

import (
	"slices"
	"strings"

	"geo-lsp/analysis/internal/modules"
)

// Hint is something that a file's bytes suggest it holds. It says only that the file is worth
// parsing: no fact may change if every file is given every hint, and a test holds that.
type Hint uint32

// The hints.
const (
	hintHeadTag Hint = 1 << iota
	// hintInterruption is code that may end the render.
	hintInterruption
	// hintLogin is an interruption in a client file that may be a login check.
	hintLogin
	// HintExports is a metadata export or a route segment option.
	HintExports
	// HintRequest is a use of the request, which makes a page render anew each time.
	HintRequest
	// HintSearchParams is a use of the prop that holds the query.
	HintSearchParams
	// hintIndirectDefault is a default export that is not a function written in place.
	hintIndirectDefault
	HintSuspense
	hintLink
	// hintUnknownLink is a link whose target is computed.
	hintUnknownLink
	// hintImage is an image with no alt, or with a literal path.
	hintImage
	hintJSONLD
	hintBrowserOnly
	// hintEffect is state together with an effect, which may fill it in the browser.
	hintEffect
	// hintContent is a reading of files or of a collection, and hintProse code that may render what is read.
	hintContent
	hintProse
	// hintWaits is code that can tell a browser from the server, and so hold something back for it.
	hintWaits
	// hintQueryHook is a use of the hook that reads the query, for which a prerender gives up.
	hintQueryHook
	// hintMayReadRequest is code that may use the request, in any file.
	hintMayReadRequest
	// hintMaySuspend is the word Suspense, whatever is done with it.
	hintMaySuspend
	// hintHTMLComponent is an <Html>, which is a head tag unless an import shows that it is another's.
	hintHTMLComponent

	everyHint = ^Hint(0)
	hintMarks = hintHeadTag | hintInterruption
	// plainHints only choose what is followed, or add a doubt, so a file's words and imports are proof enough.
	plainHints = hintWaits | hintQueryHook | hintMayReadRequest | hintMaySuspend
	// hintsOfImports are those that matter in a file other than the route's own.
	hintsOfImports = hintMarks | HintSuspense | hintLink | hintUnknownLink | hintImage | hintJSONLD |
		hintContent | hintProse | plainHints
)

func hintIf(found Hint, text string, needles ...string) Hint {
	if slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) }) {
		return found
	}
	return 0
}

// importHints tells what a file may do with something that it imports.
func (names *Framework) importHints(imported modules.Import, text string) Hint {
	switch name := imported.Name; {
	case names.isNavigation(imported.Specifier) && name == "*":
		return hintInterruption | hintUnknownLink
	case names.navigates(imported):
		return hintUnknownLink
	case names.Interruptions[name] != 0, slices.Contains(loginCalls, name):
		return hintInterruption
	case name == "Suspense":
		return HintSuspense
	case imported.Specifier == names.Lazy:
		return hintIf(hintBrowserOnly, text, "ssr")
	case imported.Specifier == names.Image && hintIf(everyHint, text, "import Image from", "import Image,") == 0:
		return hintImage
	}
	return 0
}

// loginHints looks closer at a file that may end the render.
func loginHints(text string) Hint {
	if NamesSignIn(text) {
		return hintLogin
	}
	return hintIf(hintLogin, text, loginCalls...) |
		hintIf(hintLogin, text, "unauthorized", "SignedIn", `"redirect"`, "'redirect'", "`redirect`")
}

// routeHints are those that matter only in a file which the framework itself imports.
func (names *Framework) routeHints(text string, imports []modules.Import) Hint {
	hints := hintIf(HintRequest, text, "no-store") | hintIf(HintExports, text, "metadata", "generateMetadata", "exports")
	if mayTakeProp(text, names.QueryProp) {
		hints |= HintSearchParams
	}
	if strings.Contains(text, "useState") {
		hints |= hintIf(hintEffect, text, "useEffect")
	}
	isPlain := strings.HasPrefix(text, "export default function") ||
		hintIf(everyHint, text, "\nexport default function", "\nexport default async function") != 0
	if !isPlain || strings.Count(text, "export default") > 1 || strings.Contains(text, "as default") {
		hints |= hintIndirectDefault
	}
	for _, imported := range imports {
		switch {
		case names.readsRequest(imported):
			hints |= HintRequest
		case slices.Contains(sessionCalls, imported.Name):
			hints |= hintInterruption
		}
	}
	return hints
}

// mayTakeProp reports whether a name may be read as a member, or be part of a pattern that no hook's result fills.
func mayTakeProp(text, name string) bool {
	for at := 0; ; {
		next := strings.Index(text[at:], name)
		if next < 0 {
			return false
		}
		before := strings.TrimRight(text[:at+next], " \t\r\n")
		at += next + len(name)
		after := strings.TrimLeft(text[at:], " \t\r\n")
		switch {
		case at < len(text) && isLetter(text[at]): // It is the start of a longer name.
		case strings.HasSuffix(before, "."), strings.HasSuffix(before, "/"), before != text[:at-len(name)] && endsInComment(before):
			return true
		case !strings.HasSuffix(before, "{") && !strings.HasSuffix(before, ","):
		case strings.HasPrefix(after, "."), strings.HasPrefix(after, "?."), strings.HasPrefix(after, "("):
		case !endsListOrHookPattern(after):
			return true
		}
	}
}

func endsInComment(text string) bool {
	return strings.Contains(text[strings.LastIndexByte(text, '\n')+1:], "//")
}

// endsListOrHookPattern reports whether nothing but names stands before the end of a list, or of a pattern that a hook fills.
func endsListOrHookPattern(text string) bool {
	const farthest = 200
	rest := strings.TrimLeftFunc(text[:min(len(text), farthest)], func(c rune) bool {
		return c <= ' ' || c == ',' || c < 0x80 && isLetter(byte(c))
	})
	filler, isPattern := strings.CutPrefix(rest, "} =")
	return strings.HasPrefix(rest, "]") || strings.HasPrefix(rest, ")") || isPattern && strings.HasPrefix(trimSpace(filler), "use")
}

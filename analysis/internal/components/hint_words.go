package components

import (
	"slices"
	"strings"

	"geo-lsp/analysis/internal/bytescan"
)

// Every file that a page leads to is scanned for hints, so all the words that give one are sought in a single pass.

// wordsWithHints give a hint wherever they stand.
var wordsWithHints = map[Hint][]string{
	hintHeadTag:      {`as="html"`, "BOTS", `bots"`, "bots'", "bots`"},
	hintInterruption: {"SignedIn", `"redirect"`, "'redirect'", "`redirect`"},
	hintJSONLD:       {"+json"},
	hintProse:        proseWords,
	// These are how code tells a browser from the server.
	hintWaits:          {"Effect(", "useSyncExternalStore", "typeof window", "PersistGate", "NoSsr", "no-ssr", "ssr:"},
	hintMayReadRequest: {"no-store"},
	hintMaySuspend:     {"Suspense"},
}

// sighting is an occurrence of a word in a file. host is that of the site's origin, or "".
type sighting struct{ before, after, host string }

// hintScanner holds the words of a framework, and for each what an occurrence suggests.
type hintScanner struct {
	words  []string
	judges []func(sighting) Hint
	set    *bytescan.Set
}

func (s *hintScanner) add(word string, judge func(sighting) Hint) {
	s.words, s.judges = append(s.words, word), append(s.judges, judge)
}

func (names *Framework) buildScanner() {
	s := &names.scanner
	for hint, words := range wordsWithHints {
		for _, word := range words {
			s.add(word, func(sighting) Hint { return hint })
		}
	}
	for name := range names.Interruptions {
		s.add(name, sighting.interruptionHint)
	}
	for _, name := range loginCalls {
		s.add(name, sighting.callHint)
	}
	s.add("createElement", sighting.createdTagHint)
	s.add("href", sighting.linkHints)
	s.set = bytescan.NewSet(s.words...)
}

// scan gives the hints of a file's words and tags.
func (names *Framework) scan(text, host string) Hint {
	names.scannerOnce.Do(names.buildScanner)
	s, hints := &names.scanner, tagHints(text)
	s.set.Each(text, func(word, at int) {
		hints |= s.judges[word](sighting{text[:at], text[at+len(s.words[word]):], host})
	})
	return hints
}

func trimSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func (s sighting) callHint() Hint {
	if s.before != "" && isLetter(s.before[len(s.before)-1]) || !strings.HasPrefix(trimSpace(s.after), "(") {
		return 0
	}
	return hintInterruption
}

// interruptionHint leaves out a method, which counts only on the framework's module, whose import is a hint already.
func (s sighting) interruptionHint() Hint {
	if strings.HasSuffix(s.before, ".") && !strings.HasSuffix(s.before, "...") {
		return 0
	}
	return s.callHint()
}

// createdTagHint leaves out a createElement that is only imported under its own name, or is plainly given a component.
func (s sighting) createdTagHint() Hint {
	after := trimSpace(s.after)
	arguments, called := strings.CutPrefix(after, "(")
	arguments = trimSpace(arguments)
	switch {
	case strings.HasSuffix(s.before, "document."), strings.HasPrefix(after, ","), strings.HasPrefix(after, "}"):
		return 0
	case called && arguments != "" && isLetter(arguments[0]), s.after != "" && isLetter(s.after[0]):
		return 0
	}
	return hintHeadTag
}

func (s sighting) linkHints() (hints Hint) {
	const longest = 2000
	value, assigned := strings.CutPrefix(trimSpace(s.after), "=")
	if value = trimSpace(value); !assigned || value == "" {
		return 0
	}
	quoted, computed := strings.CutPrefix(value, "{")
	if computed {
		hints, quoted = hintUnknownLink, trimSpace(quoted)
	}
	if quoted == "" || !slices.Contains([]byte("\"'`"), quoted[0]) {
		return hints
	}
	target, _, closed := strings.Cut(quoted[1:min(len(quoted), longest)], quoted[:1])
	switch {
	case computed && quoted[0] == '`' && strings.Contains(target, "${"):
	case !closed || strings.Contains(target, "\n") || isInternal(target, s.host): // One that is cut off is being typed.
		hints |= hintLink | hintUnknownLink
	}
	return hints
}

func tagHints(text string) (hints Hint) {
	for {
		at := strings.IndexByte(text, '<')
		if at < 0 {
			return hints
		}
		text = strings.TrimLeft(text[at+1:], " ")
		end := 0
		for end < len(text) && (isLetter(text[end]) || text[end] == '.') {
			end++
		}
		switch tag := text[:end]; {
		case tag == "title", tag == "meta", tag == "link", tag == "html":
			hints |= hintHeadTag
		case tag == "Html":
			hints |= hintHTMLComponent
		case strings.HasSuffix(tag, "Suspense"):
			hints |= HintSuspense
		case (tag == "img" || tag == "Image") && (!plainlyHasAlt(text) || mayHavePath(text)):
			hints |= hintImage
		}
	}
}

// mayHavePath reports whether the next src is a literal that starts with a slash.
func mayHavePath(text string) bool {
	_, value, _ := strings.Cut(text, "src")
	return strings.HasPrefix(strings.TrimLeft(value, "={\"'` \t\r\n"), "/") || !strings.HasPrefix(strings.TrimSpace(value), "=") && value != ""
}

// plainlyHasAlt reports whether an alt attribute comes before anything that could end the tag or hide the attribute.
func plainlyHasAlt(text string) bool {
	if end := strings.IndexByte(text, '<'); end >= 0 {
		text = text[:end]
	}
	before, _, found := strings.Cut(text, " alt=")
	return found && hintIf(everyHint, before, "/>", "/*", " //", "\t//", "\n//") == 0
}

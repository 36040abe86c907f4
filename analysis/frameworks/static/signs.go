package static

import (
	"maps"
	"slices"
	"strings"

	"geo-lsp/analysis/internal/bytescan"
)

// sign is a set of things seen in a script's text. The scan reads words and
// their neighbours and parses nothing, so a comment or a string counts too: it
// errs towards doubt, and does not see through obfuscation.
type sign uint32

const (
	setsTitle sign = 1 << iota
	setsLang
	selectsMeta
	setsContent
	namesDescription
	namesRobots
	namesOtherMeta
	namesNoindex
	namesCanonical
	namesHreflang
	makesLinks
	makesText
	makesJSONLD
	navigates
	namesSocialTag
	// readsFragment is code that may give a meaning of its own to a URL's fragment, or ids to elements.
	readsFragment
	// rewritesAll is code that replaces the document or runs text as code.
	rewritesAll
	// loadsScript is code that adds a script whose URL is not an import's.
	loadsScript
)

// script is one piece of code with what was seen in it.
type script struct {
	text  string
	signs sign
	// imports lists the literal specifiers.
	imports []string
	// urls lists the absolute URLs in the strings of a script that loads another.
	urls []string
}

// longestURL bounds each look ahead, which keeps the scan linear.
const longestURL = 500

// maxImports is the most that are followed from one script. Further ones count as unread.
const maxImports = 500

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '$'
	}
	return table
}()

// signsOfWords holds the words that are a sign wherever they stand.
var signsOfWords = map[string]sign{
	"description": namesDescription, "robots": namesRobots, "googlebot": namesRobots, "noindex": namesNoindex,
	"canonical": namesCanonical, "hreflang": namesHreflang, "href": makesLinks, "getScript": loadsScript,

	"viewport": namesOtherMeta, "theme": namesOtherMeta, "csrf": namesOtherMeta, "twitter": namesOtherMeta,
	"property": namesOtherMeta,

	"hash": readsFragment, "hashchange": readsFragment, "preventDefault": readsFragment, "headings": readsFragment,
	"slug": readsFragment, "slugify": readsFragment, "createElement": readsFragment,

	"textContent": makesText, "innerText": makesText, "createTextNode": makesText, "render": makesText,
	"innerHTML": makesLinks | makesText, "insertAdjacentHTML": makesLinks | makesText, "outerHTML": makesLinks | makesText,
}

var (
	// scannedWords adds those that see judges by their neighbours.
	scannedWords = slices.AppendSeq([]string{
		"title", "lang", "meta", "name", "content", "json", "location", "write", "writeln", "eval", "Function", "import", "from",
	}, maps.Keys(signsOfWords))
	scannedWordSet = bytescan.NewSet(scannedWords...)
	idAssignments  = bytescan.NewSet(".id =", ".id=")
)

func scanScript(text string) *script {
	s := &script{text: text}
	scannedWordSet.Each(text, func(word, at int) {
		end := at + len(scannedWords[word])
		if (at == 0 || !wordBytes[text[at-1]]) && (end == len(text) || !wordBytes[text[end]]) {
			s.see(text[:at], text[at:end], text[end:])
		}
	})
	s.note(namesSocialTag, strings.Contains(text, "og:"))
	s.note(readsFragment, idAssignments.Holds(text))
	if s.signs&loadsScript == 0 && strings.Contains(text, "createElement") && strings.Contains(text, "src") &&
		(strings.Contains(text, `'script'`) || strings.Contains(text, `"script"`)) {
		s.signs |= loadsScript
	}
	if s.signs&loadsScript != 0 {
		s.urls = quotedURLs(text)
	}
	return s
}

func quotedURLs(text string) (urls []string) {
	for {
		before, after, found := strings.Cut(text, "//")
		if !found {
			return urls
		}
		opening := strings.TrimSuffix(strings.TrimSuffix(before, "https:"), "http:")
		end := strings.IndexAny(after[:min(len(after), longestURL)], "'\"` \n")
		if opening != "" && isQuote(opening[len(opening)-1]) && end > 0 {
			urls = append(urls, text[len(opening):len(before)+2+end])
		}
		text = after
	}
}

func (s *script) note(seen sign, when bool) {
	if when {
		s.signs |= seen
	}
}

func (s *script) see(before, word, after string) {
	s.signs |= signsOfWords[word]
	switch word {
	case "title":
		s.note(setsTitle, onDocument(before) && assigned(after) || selected(before, after))
	case "lang":
		s.note(setsLang, strings.HasSuffix(before, ".") && assigned(after) || setsAttribute(before))
	case "meta":
		s.note(selectsMeta, selected(before, after) || strings.HasPrefix(after, "[") || strings.HasSuffix(before, "<"))
	case "name":
		s.note(selectsMeta, strings.HasSuffix(before, "[") && strings.HasPrefix(after, "="))
	case "content":
		s.note(setsContent, strings.HasSuffix(before, ".") && assigned(after) || setsAttribute(before))
	case "innerHTML", "insertAdjacentHTML", "outerHTML":
		s.note(rewritesAll, hasSuffix(before, "document.head.", "document.documentElement.") && !readOnly(after))
	case "json":
		s.note(makesJSONLD, strings.HasSuffix(before, "ld+"))
	case "location":
		s.note(navigates, assigned(strings.TrimPrefix(after, ".href")) || strings.HasPrefix(after, ".replace("))
	case "write", "writeln":
		// Printing the year is what most surviving uses of document.write do.
		s.note(rewritesAll, onDocument(before) && !strings.HasPrefix(after, "(new Date("))
	case "eval", "Function":
		s.note(rewritesAll, strings.HasPrefix(after, "(") && !strings.HasSuffix(before, "."))
	case "import", "from":
		s.seeImport(before, word, after)
	}
}

func (s *script) seeImport(before, word, after string) {
	rest, call := strings.CutPrefix(strings.TrimLeft(after, " "), "(")
	if strings.HasSuffix(before, ".") || word == "from" && (call || !endsImportClause(before)) {
		return
	}
	rest = strings.TrimLeft(rest, " \t\r\n")
	if rest != "" && isQuote(rest[0]) {
		specifier, tail, closed := strings.Cut(rest[1:min(len(rest), longestURL)], rest[:1])
		if closed && specifier != "" && !strings.ContainsAny(specifier, " \n$,") && !strings.HasPrefix(strings.TrimSpace(tail), "+") {
			if s.note(loadsScript, len(s.imports) == maxImports); len(s.imports) < maxImports {
				s.imports = append(s.imports, specifier)
			}
			return
		}
	}
	s.note(loadsScript, call)
}

// endsImportClause tells the "from" of an import or export from the English word.
func endsImportClause(before string) bool {
	line := before[max(len(before)-200, 0):]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	return strings.HasSuffix(strings.TrimSpace(line), "}") || strings.Contains(line, "import") || strings.Contains(line, "export")
}

func onDocument(before string) bool {
	return hasSuffix(before, "document.", "document?.", "document['", `document["`, "doc.")
}

// assigned reports whether what precedes is given a value, with "=" or a compound operator.
func assigned(after string) bool {
	rest := strings.TrimLeft(strings.TrimLeft(after, `'"]`), " \t\r\n+|?&")
	return strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}

func readOnly(after string) bool { return !assigned(after) && !strings.HasPrefix(after, "(") }

// selected reports whether a word is the tag name given to a selector or to createElement.
func selected(before, after string) bool {
	before = strings.TrimSuffix(strings.TrimSuffix(before, "head > "), "head ")
	selectors := []string{"querySelector", "querySelectorAll", "getElementsByTagName", "createElement", "$", "jQuery"}
	return after != "" && isQuote(after[0]) && calledWith(before, selectors...)
}

func setsAttribute(before string) bool {
	return calledWith(before, "setAttribute", "removeAttribute", "attr", "prop")
}

// calledWith reports whether the text ends with a call of one of the functions and the quote that opens its first argument.
func calledWith(before string, functions ...string) bool {
	if before == "" || !isQuote(before[len(before)-1]) {
		return false
	}
	callee, call := strings.CutSuffix(strings.TrimRight(before[:len(before)-1], " \t\r\n"), "(")
	return call && hasSuffix(callee, functions...)
}

func isQuote(c byte) bool { return c == '\'' || c == '"' || c == '`' }

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

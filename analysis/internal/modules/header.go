package modules

import (
	"slices"
	"strings"

	"geo-lsp/analysis/source"
)

// header reads the directives, imports and re-exports that a file starts with, token by token.
// No JSX, template or regular expression can stand among them, so this needs no parser to be exact.
type header struct{ rest string }

func headerOf(text string) header {
	text = strings.TrimPrefix(text, source.BOM)
	if strings.HasPrefix(text, "#!") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return header{text}
}

// HasDirective reports whether a file starts with a directive, such as "use client".
func HasDirective(text, directive string) bool {
	h := headerOf(text)
	return slices.Contains(h.directives(), directive)
}

func (h *header) directives() (found []string) {
	for {
		ahead := *h
		text, isString := unquoted(ahead.next())
		if following := ahead.peek(); !isString || following != "" && strings.ContainsAny(following[:1], ".+([,?`") {
			return found
		}
		ahead.accept(";")
		*h, found = ahead, append(found, text)
	}
}

// imports reads on for as long as the statements are imports and re-exports.
func (h *header) imports() []Import {
	var room [64]Import
	imports := room[:0]
	h.directives()
	for {
		ahead := *h
		more, ok := ahead.statement(imports)
		if !ok {
			return append([]Import(nil), imports...)
		}
		ahead.accept(";")
		*h, imports = ahead, more
	}
}

// statement adds to the imports so far.
func (h *header) statement(soFar []Import) (imports []Import, ok bool) {
	keyword := h.next()
	if keyword != "import" && keyword != "export" {
		return nil, false
	}
	if specifier, isString := unquoted(h.peek()); isString && keyword == "import" {
		h.next()
		return append(soFar, Import{Specifier: specifier, Name: "*"}), true
	}
	onlyTypes := h.accept("type")
	if first := h.peek(); keyword == "export" && first != "{" && first != "*" {
		return nil, false
	}
	imports, ok = h.clause(soFar)
	specifier, isString := unquoted(h.next())
	if onlyTypes {
		return soFar, ok && isString
	}
	for i := len(soFar); i < len(imports); i++ {
		if imports[i].Specifier = specifier; keyword == "import" {
			imports[i].Exported = ""
		}
	}
	return imports, ok && isString
}

// clause adds the names up to and including `from`. Exported is the name after any `as`.
func (h *header) clause(names []Import) (all []Import, ok bool) {
	words := make([]string, 0, 4)
	for inBraces := false; ; {
		token := h.next()
		ends := token == "from" && !inBraces
		switch {
		case ends, token == ",", token == "{", token == "}":
			if isType := len(words)%2 == 0; !isType {
				name := Import{Name: words[0], Exported: words[len(words)-1]}
				if !inBraces && name.Name != "*" {
					name.Name = "default"
				}
				names = append(names, name)
			}
			if ends {
				return names, true
			}
			words, inBraces = words[:0], token == "{" || inBraces && token == ","
		case token == "*" || token != "" && isWordByte(token[0]):
			words = append(words, token)
		default:
			return nil, false
		}
		if token == "}" && h.peek() != "from" {
			return nil, false
		}
	}
}

func (h *header) accept(token string) bool {
	if h.peek() != token {
		return false
	}
	h.next()
	return true
}

func (h *header) peek() string {
	ahead := *h
	return ahead.next()
}

// next returns a word, a string or one other byte, and "" at the end.
func (h *header) next() string {
	text := skipTrivia(h.rest)
	end := min(1, len(text))
	switch {
	case text == "":
	case text[0] == '"' || text[0] == '\'':
		end = strings.IndexByte(text[1:], text[0]) + 2
	case isWordByte(text[0]):
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
	}
	h.rest = text[end:]
	return text[:end]
}

func skipTrivia(text string) string {
	for {
		switch {
		case text != "" && text[0] <= ' ':
			text = text[1:]
		case strings.HasPrefix(text, "//"):
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[len("/*"):], "*/")
		default:
			return text
		}
	}
}

// unquoted leaves a string with an escape to the parser.
func unquoted(token string) (string, bool) {
	if len(token) < 2 || token[0] != '"' && token[0] != '\'' || strings.ContainsAny(token, "\\\n") {
		return "", false
	}
	return token[1 : len(token)-1], true
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

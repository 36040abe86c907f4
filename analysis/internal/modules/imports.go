package modules

import (
	"strings"

	"geo-lsp/analysis/index"
)

// Import is one name that a file takes from another module. It holds no
// position, so that most edits leave a file's imports equal.
type Import struct {
	Specifier string
	// Name is the name in the other module, or "*" for the module as a whole.
	Name string
	// Exported is the name under which it is passed on: "*" for `export *`, and "" for a plain import.
	Exported string
}

// Imports lists what a file imports. It scans bytes and does not parse, which is
// some fifty times faster; an import that is commented out counts too.
func (r *Resolver) Imports(v *index.View, name string) []Import { return r.imports.Get(v, name) }

func (r *Resolver) scanImports(v *index.View, name string) (imports []Import) {
	file := v.Read(name)
	if file == nil {
		return nil
	}
	text := file.Text
	if IsMarkdown(name) {
		text = codeOfMDX(text)
	}
	previous := 0
	eachSpecifier(text, "from", func(at int, specifier string) {
		imports = appendClause(imports, text[previous:at], specifier)
		previous = at
	})
	for _, keyword := range []string{"import", "require"} {
		eachSpecifier(text, keyword, func(_ int, specifier string) {
			imports = append(imports, Import{Specifier: specifier, Name: "*"})
		})
	}
	return imports
}

// eachSpecifier finds the quoted strings that follow a keyword.
func eachSpecifier(text, keyword string, found func(at int, specifier string)) {
	for offset := 0; ; {
		i := indexKeyword(text[offset:], keyword)
		if i < 0 {
			return
		}
		at := offset + i
		offset = at + len(keyword)
		rest := strings.TrimLeft(text[offset:], " \t\r\n(")
		if strings.HasPrefix(rest, "/*") { // A bundler hint.
			_, rest, _ = strings.Cut(rest[:min(len(rest), 500)], "*/")
			rest = strings.TrimLeft(rest, " \t\r\n")
		}
		if rest == "" || !strings.ContainsAny(rest[:1], "'\"`") || at > 0 && (isWordByte(text[at-1]) || text[at-1] == '.') {
			continue
		}
		if end := strings.IndexAny(rest[1:], "'\"`\n "); end > 0 && rest[1+end] == rest[0] {
			found(at, rest[1:1+end])
		}
	}
}

// indexKeyword is strings.Index, started from the keyword's rarest letter.
func indexKeyword(text, keyword string) int {
	pivot := strings.IndexAny(keyword, "qxfp")
	for offset := min(pivot, len(text)); ; offset++ {
		i := strings.Index(text[offset:], keyword[pivot:])
		if i < 0 {
			return -1
		}
		if offset += i; strings.HasSuffix(text[:offset], keyword[:pivot]) {
			return offset - pivot
		}
	}
}

// appendClause reads the names of the import or export clause that text ends with.
func appendClause(imports []Import, text, specifier string) []Import {
	importAt := lastWord(text, "import")
	exportAt := lastWord(text[max(importAt, 0):], "export")
	if importAt < 0 && exportAt < 0 {
		return imports
	}
	clause := strings.TrimSpace(text[max(importAt, 0)+max(exportAt, 0)+len("import"):])
	if strings.HasPrefix(clause, "type ") || strings.HasPrefix(clause, "type{") {
		return imports
	}
	if strings.ContainsAny(clause, "/'\";") {
		return append(imports, Import{Specifier: specifier, Name: "*"})
	}
	outside, inside, _ := strings.Cut(strings.TrimSuffix(clause, "}"), "{")
	for i, list := range []string{outside, inside} {
		for item := range strings.SplitSeq(list, ",") {
			words := strings.Fields(item)
			if len(words) == 0 || words[0] == "type" && len(words)%2 == 0 {
				continue
			}
			entry := Import{Specifier: specifier, Name: words[0]}
			if i == 0 && entry.Name != "*" {
				entry.Name = "default"
			}
			if exportAt >= 0 {
				entry.Exported = words[len(words)-1]
			}
			imports = append(imports, entry)
		}
	}
	return imports
}

func lastWord(text, word string) int {
	for {
		at := strings.LastIndex(text, word)
		end := at + len(word)
		if at < 0 || (at == 0 || !isWordByte(text[at-1])) && (end == len(text) || !isWordByte(text[end])) {
			return at
		}
		text = text[:at]
	}
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

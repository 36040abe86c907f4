package modules

import (
	"slices"
	"strings"

	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/bytescan"
	"geo-lsp/analysis/syntax"
)

// Import is one name that a file takes from another module. It holds no
// position, so that most edits leave a file's imports equal.
type Import struct {
	// Specifier holds a wildcard where an import() or a require() computes a part of it.
	Specifier string
	// Name is the name in the other module, or "*" for the module as a whole.
	Name string
	// Exported is the name under which it is passed on: "*" for `export *`, and "" for a plain import.
	Exported string
}

// ParseEverything turns off every short cut that spares a parse, so that tests can show that none changes a result.
// It must be called before the first query.
func (r *Resolver) ParseEverything() { r.parsesEverything = true }

// ParsesEverything reports whether short cuts are off.
func (r *Resolver) ParsesEverything() bool { return r.parsesEverything }

// Imports lists what a file imports. The file is parsed only if an import may stand
// below its header, since reading the header alone is some fifty times faster.
func (r *Resolver) Imports(v *index.View, name string) []Import { return r.imports.Get(v, name) }

func (r *Resolver) scanImports(v *index.View, name string) []Import {
	file := v.Read(name)
	if file == nil || file.Err != nil {
		return nil
	}
	text := file.Text
	if IsMarkdown(name) {
		text = codeOfMDX(text)
	}
	h := headerOf(text)
	if imports := h.imports(); !r.parsesEverything && !mayImport(h.rest) {
		return imports
	}
	return Load(v, name).imports()
}

func mayImport(text string) (may bool) {
	eachImportKeyword(text, func(keyword string, after header) {
		next := after.next()
		may = may || next == "(" && keyword != "from" || maybeString(next)
	})
	return may
}

// maybeString turns down what follows a keyword that only ends a string of prose, since that runs past its line.
func maybeString(token string) bool {
	line, _, broken := strings.Cut(token, "\n")
	return token != "" && (token[0] == '"' || token[0] == '\'') && (!broken || strings.Contains(line, `\`))
}

var (
	importKeywords   = []string{"from", "import", "require"}
	importKeywordSet = bytescan.NewSet(importKeywords...)
)

// eachImportKeyword visits each word that a specifier may follow.
func eachImportKeyword(text string, visit func(keyword string, after header)) {
	// Looking no further keeps a text full of keywords and open comments linear.
	const farthest = 1000
	importKeywordSet.Each(text, func(word, at int) {
		before, end := text[:at], at+len(importKeywords[word])
		isMember := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...")
		if at == 0 || !isMember && !isWordByte(text[at-1]) && text[at-1] != '"' && text[at-1] != '\'' {
			visit(importKeywords[word], header{text[end:min(len(text), end+farthest)]})
		}
	})
}

// imports lists the imports in a syntax tree.
func (m *Module) imports() (imports []Import) {
	whole := func(specifier string) { imports = append(imports, Import{Specifier: specifier, Name: "*"}) }
	m.Root.Walk(func(n *syntax.Node) bool {
		switch n.Kind() {
		case "import_statement", "export_statement":
			imports = append(imports, m.ImportsOf(n)...)
		case "call_expression":
			for _, specifier := range m.Loaded(n) {
				whole(specifier)
			}
		}
		return true
	})
	for _, statement := range m.brokenStatements() {
		// Where there is no syntax to go by, whatever looks like an import counts.
		eachImportKeyword(m.Source(statement), func(_ string, after header) {
			after.accept("(")
			specifier, ok := unquoted(after.next())
			if ok && !slices.ContainsFunc(imports, func(i Import) bool { return i.Specifier == specifier }) {
				whole(specifier)
			}
		})
	}
	return imports
}

func (m *Module) brokenStatements() []*syntax.Node {
	switch {
	case !m.Root.Broken():
		return nil
	case m.Root.Kind() == "ERROR":
		return []*syntax.Node{m.Root}
	}
	return slices.DeleteFunc(slices.Clone(m.Root.Children), func(n *syntax.Node) bool { return !n.Broken() })
}

// ImportsOf lists the values that an import or export statement takes from another module.
func (m *Module) ImportsOf(statement *syntax.Node) (imports []Import) {
	from := statement.Field("source")
	if from == nil {
		from = statement.Child("import_require_clause").Field("source")
	}
	specifier, ok := m.StringValue(from)
	if !ok || statement.Child("type") != nil {
		return nil
	}
	add := func(name, exported string) { imports = append(imports, Import{specifier, name, exported}) }
	clause := statement.Child("import_clause")
	if clause.Child("identifier") != nil {
		add("default", "")
	}
	switch {
	case statement.Kind() == "import_statement" && clause == nil, clause.Child("namespace_import") != nil:
		add("*", "")
	case statement.Child("namespace_export") != nil:
		add("*", m.Source(statement.Child("namespace_export").Last()))
	case statement.Child("*") != nil:
		add("*", "*")
	}
	for item := range clause.Child("named_imports").All("import_specifier") {
		if name, _ := m.KeyName(item.Field("name")); item.Child("type") == nil {
			add(name, "")
		}
	}
	for item := range statement.Child("export_clause").All("export_specifier") {
		if name, _ := m.KeyName(item.Field("name")); item.Child("type") == nil {
			exported, _ := m.KeyName(item.Last())
			add(name, exported)
		}
	}
	return imports
}

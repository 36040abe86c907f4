package parses

import (
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"geo-lsp/analysis/syntax"
)

var scriptLoaders = map[string]api.Loader{
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX,
	".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJSX, ".cjs": api.LoaderJSX,
}

// readScript asks esbuild, since tree-sitter both accepts invalid code and rejects valid code.
func readScript(name, text string) ([]string, error) {
	file := syntax.Parse(name, text)
	if file.Err != nil {
		return nil, file.Err // esbuild recurses, so deep nesting must not reach it.
	}
	result := api.Transform(text, api.TransformOptions{
		Loader: scriptLoaders[strings.ToLower(path.Ext(name))], JSX: api.JSXPreserve, LogLevel: api.LogLevelSilent,
	})
	if len(result.Errors) > 0 {
		first := result.Errors[0]
		if first.Location == nil {
			return nil, fmt.Errorf("%s", first.Text)
		}
		return nil, fmt.Errorf("line %d: %s", first.Location.Line, first.Text)
	}
	flaws := append(clashingImports(file), misplacedDirectives(file)...)
	for _, warning := range result.Warnings {
		if warning.ID == "duplicate-object-key" {
			flaws = append(flaws, warning.Text)
		}
	}
	return flaws, nil
}

// clashingImports finds what esbuild lets pass in TypeScript, where an import may name only a type.
func clashingImports(file *syntax.File) (flaws []string) {
	imported := map[string]bool{}
	for statement := range file.Root.All("import_statement") {
		for _, name := range importedNames(file, statement) {
			if imported[name] {
				flaws = append(flaws, fmt.Sprintf("%q is imported twice", name))
			}
			imported[name] = true
		}
	}
	for _, statement := range file.Root.Children {
		for _, name := range declaredNames(file, statement) {
			if imported[name] {
				flaws = append(flaws, fmt.Sprintf("%q is both imported and declared", name))
			}
		}
	}
	return flaws
}

func importedNames(file *syntax.File, statement *syntax.Node) (names []string) {
	statement.Child("import_clause").Walk(func(n *syntax.Node) bool {
		if alias := n.Field("alias"); alias != nil {
			n = alias
		}
		if n.Kind() == "identifier" {
			names = append(names, file.Source(n))
		}
		return n.Kind() != "identifier"
	})
	return names
}

func declaredNames(file *syntax.File, statement *syntax.Node) (names []string) {
	if declaration := statement.Field("declaration"); declaration != nil {
		statement = declaration
	}
	if name := statement.Field("name"); name != nil {
		return []string{file.Source(name)}
	}
	for declarator := range statement.All("variable_declarator") {
		names = append(names, file.Source(declarator.Field("name")))
	}
	return names
}

// misplacedDirectives finds a 'use client' or 'use server' that no longer opens the file.
func misplacedDirectives(file *syntax.File) (flaws []string) {
	opening := true
	for _, statement := range file.Root.Children {
		isString := statement.Kind() == "expression_statement" && statement.First().Kind() == "string"
		opening = opening && isString
		if directive := strings.Trim(file.Source(statement.First()), `'"`); isString && !opening && strings.HasPrefix(directive, "use ") {
			flaws = append(flaws, fmt.Sprintf("'%s' is not at the top of the file", directive))
		}
	}
	return flaws
}

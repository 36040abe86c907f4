// Package layers holds the tests of the project's import rules.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the top folders from the outside in. A layer imports only itself and those after it.
var layers = []string{"cmd", "lsp", "verify", "fixes", "analysis"}

// soleImporters names the one folder that may import each of these.
var soleImporters = map[string]string{
	"github.com/tree-sitter/": "analysis/syntax/",
	"go.lsp.dev/":             "lsp/",
}

func layerOf(path string) int {
	top, _, _ := strings.Cut(path, "/")
	return slices.Index(layers, top)
}

func checkImport(t *testing.T, file, imported string) {
	t.Helper()
	if inner, own := strings.CutPrefix(imported, "geo-lsp/"); own && layerOf(inner) < layerOf(file) {
		t.Errorf("%s imports %s, which lies above it", file, imported)
	}
	for prefix, folder := range soleImporters {
		if strings.HasPrefix(imported, prefix) && !strings.HasPrefix(file, folder) {
			t.Errorf("%s imports %s, which only %s may", file, imported, folder)
		}
	}
	if imported == "os/exec" && layerOf(file) >= layerOf("fixes") {
		t.Errorf("%s imports os/exec, but analysis and planning run nothing", file)
	}
}

func TestImportsRunDownwards(t *testing.T) {
	root := os.DirFS("../..")
	for _, layer := range layers {
		err := fs.WalkDir(root, layer, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range parsed.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				checkImport(t, file, imported)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

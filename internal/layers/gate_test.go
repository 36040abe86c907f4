package layers

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// diskless lists, for each package that can reach the disk, the names in it that do not.
var diskless = map[string][]string{
	"os":                    {"ErrNotExist", "File", "FileInfo", "Signal"},
	"io/ioutil":             nil,
	"golang.org/x/sys/unix": nil,
	"syscall":               {"ECONNREFUSED", "ECONNRESET", "ENOTDIR", "SIGPIPE"},
	"path/filepath":         {"Abs", "Base", "Clean", "Dir", "Ext", "FromSlash", "IsAbs", "IsLocal", "Join", "Rel", "Separator", "ToSlash"},
}

var fileServers = []string{"http.Dir", "http.FileServer", "http.ServeFile"}

// besideTheGate lists the files that may use the disk, and the calls of each; nil allows all.
var besideTheGate = map[string][]string{
	"analysis/source/disk.go":                   nil,
	"analysis/source/disk_linux.go":             nil,
	"analysis/source/disk_other.go":             nil,
	"analysis/source/internal/gitdir/gitdir.go": nil,
	// These find the root that a tree is then opened on, and read no content.
	"analysis/engine/workspace.go":             {"os.Stat"},
	"analysis/internal/discover/repository.go": {"os.Stat", "os.Lstat"},
	"lsp/folders.go":                           {"os.Stat", "os.UserHomeDir"},
	"lsp/spellings.go":                         {"filepath.EvalSymlinks"},
	// This names the program in a command for the user.
	"lsp/contracts.go": {"os.Executable"},
	// These tell a folder from a file, to know what to watch.
	"lsp/watching.go":                {"os.Lstat"},
	"lsp/internal/watch/watch.go":    {"os.Lstat"},
	"lsp/internal/watch/replaced.go": {"os.Open", "os.Stat", "os.SameFile"},
	// This reads a variable, and no file.
	"analysis/pacing/pacing.go": {"os.Getenv"},
	// These keep the server's own reports in a temporary folder.
	"lsp/window.go": {"os.MkdirTemp", "os.WriteFile"},
	"lsp/server.go": {"os.RemoveAll"},
}

func diskUses(file *ast.File) (uses []string) {
	imported := map[string]string{}
	for _, spec := range file.Imports {
		name, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil {
			imported[spec.Name.Name] = name
		} else {
			imported[path.Base(name)] = name
		}
	}
	for node := range ast.Preorder(file) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if owner, ok := selector.X.(*ast.Ident); ok {
			use := path.Base(imported[owner.Name]) + "." + selector.Sel.Name
			harmless, reaches := diskless[imported[owner.Name]]
			if reaches && !slices.Contains(harmless, selector.Sel.Name) || slices.Contains(fileServers, use) {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// Whatever analyses a site, or shows its files to a person or an agent, reads through source.Tree.
func TestTheDiskIsReadOnlyThroughTheGate(t *testing.T) {
	for _, dir := range []string{"analysis", "fixes", "lsp", "cmd/geo-lsp/internal/mcpserver"} {
		err := fs.WalkDir(os.DirFS("../.."), dir, func(file string, _ fs.DirEntry, err error) error {
			if file == "fixes/journal" { // It writes, under guards of its own.
				return fs.SkipDir
			}
			allowed, listed := besideTheGate[file]
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") || listed && allowed == nil {
				return err
			}
			parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for _, use := range diskUses(parsed) {
				if !slices.Contains(allowed, use) {
					t.Errorf("%s uses %s; read through a source.Reader", file, use)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

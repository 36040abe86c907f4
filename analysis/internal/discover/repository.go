package discover

import (
	"os"
	"path/filepath"
	"strings"

	"geo-lsp/analysis/source"
)

// RepositoryRoot returns the folder at or above an absolute one whose files a site there may
// use: the git work tree, or outside git the package workspace, or else the folder itself.
func RepositoryRoot(dir string) string {
	for _, isRoot := range []func(string) bool{isWorkTree, isPackageWorkspace} {
		for at, below := dir, ""; at != below; at, below = filepath.Dir(at), at {
			if isRoot(at) {
				return at
			}
		}
	}
	return dir
}

func isWorkTree(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func isPackageWorkspace(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, "pnpm-workspace.yaml")); err == nil {
		return true
	}
	if _, err := os.Stat(filepath.Join(dir, "package.json")); err != nil {
		return false
	}
	manifest := source.NewTree(dir).Read("package.json")
	return manifest != nil && strings.Contains(manifest.Text, `"workspaces"`)
}

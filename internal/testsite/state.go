package testsite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// State maps each path under dir to its mode and content, leaving out .git, .geo and node_modules.
// Two equal states are the same tree to the byte.
func State(t testing.TB, dir string) map[string]string {
	t.Helper()
	state := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (name == ".git" || name == ".geo" || name == "node_modules") {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(filepath.Join(dir, name))
		}
		state[name] = fmt.Sprintf("%s %s", info.Mode(), content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// ReadFile returns the text of one file under dir.
func ReadFile(t testing.TB, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"geo-lsp/internal/testsite"
)

const project = `
-- app/page.tsx --
page
-- tsconfig.json --
{}
-- packages/ui/index.ts --
ui
-- node_modules/next/index.js --
next
-- .next/dev/lock --
-- .geo/lock --
`

func TestChanged(t *testing.T) {
	dir := testsite.Write(t, project)
	before := Survey(dir)
	for _, name := range []string{"tsconfig.json", "AGENTS.md", ".next/trace", "node_modules/.cache/a"} {
		testsite.WriteFile(t, dir, name, "written")
	}
	if err := os.Remove(filepath.Join(dir, "app/page.tsx")); err != nil {
		t.Fatal(err)
	}
	if got, want := before.Changed(), []string{"AGENTS.md", "app/page.tsx", "tsconfig.json"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMirror(t *testing.T) {
	dir := testsite.Write(t, project)
	outside := testsite.Write(t, "-- shared.ts --\nshared\n")
	for link, target := range map[string]string{
		"node_modules/ui": "../packages/ui",
		"absolute":        filepath.Join(dir, "packages/ui"),
		"shared.ts":       relative(dir, filepath.Join(outside, "shared.ts")),
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	mirror := filepath.Join(dir, ".geo", "mirror")
	if err := Mirror(t.Context(), dir, mirror); err != nil {
		t.Fatal(err)
	}
	testsite.WriteFile(t, mirror, "packages/ui/index.ts", "mirrored")
	for name, want := range map[string]string{"node_modules/ui/index.ts": "mirrored", "absolute/index.ts": "mirrored", "shared.ts": "shared\n", "../../packages/ui/index.ts": "ui\n"} {
		if got := testsite.ReadFile(t, mirror, name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	installed, _ := os.Stat(filepath.Join(dir, "node_modules/next/index.js"))
	if linked, err := os.Lstat(filepath.Join(mirror, "node_modules/next/index.js")); err != nil || !os.SameFile(installed, linked) {
		t.Errorf("an installed package is not hard-linked: %v", err)
	}
	if _, err := os.Stat(filepath.Join(mirror, ".next")); err == nil {
		t.Error("the other dev server's lock was copied")
	}
}

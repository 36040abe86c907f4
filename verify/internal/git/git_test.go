package git

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"geo-lsp/internal/testsite"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Exit(m.Run())
}

func open(t *testing.T, dir string) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), dir)
	if repo == nil {
		t.Fatalf("no repository: %v", err)
	}
	return repo
}

func TestDirty(t *testing.T) {
	dir := testsite.Write(t, "-- app/[slug]/page.tsx --\n-- app/s/page.tsx --\n-- staged é.html --\n-- clean.html --\n")
	testsite.GitInit(t, dir)
	for _, name := range []string{"app/s/page.tsx", "staged é.html", "new/untracked.html"} {
		testsite.WriteFile(t, dir, name, "edited")
	}
	testsite.Git(t, dir, "add", "staged é.html")
	got, err := open(t, dir).Dirty(t.Context(), []string{"app/[slug]/page.tsx", "staged é.html", "clean.html", "new/untracked.html", "missing.txt"})
	if want := []string{"new/untracked.html", "staged é.html"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestDefaultBranch(t *testing.T) {
	dir := testsite.Write(t, "")
	testsite.GitInit(t, dir)
	repo := open(t, dir)
	defaults := func() []string {
		return slices.DeleteFunc([]string{"main", "master", "trunk", "feature", ""}, func(b string) bool { return !repo.IsDefault(t.Context(), b) })
	}
	if got := defaults(); !slices.Equal(got, []string{"main", "master"}) {
		t.Errorf("with no remote, the defaults are %q", got)
	}
	testsite.Git(t, dir, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
	if got := defaults(); !slices.Equal(got, []string{"trunk"}) {
		t.Errorf("with a remote, the defaults are %q", got)
	}
	testsite.Git(t, dir, "checkout", "--quiet", "--detach")
	if branch := repo.Branch(t.Context()); branch != "" {
		t.Errorf("a detached HEAD is on %q", branch)
	}
}

func TestTheRepositorysSettingsRunNothing(t *testing.T) {
	dir, scratch := testsite.Write(t, "-- index.html --\nold\n-- .gitattributes --\n*.html filter=a=b\n"), t.TempDir()
	testsite.GitInit(t, dir)
	marker, program := filepath.Join(scratch, "ran"), filepath.Join(scratch, "program")
	programs := []string{program}
	for _, hook := range []string{"post-index-change", "reference-transaction", "pre-push", "post-checkout"} {
		programs = append(programs, filepath.Join(dir, ".git", "hooks", hook))
	}
	remote := filepath.Join(scratch, "remote.git")
	testsite.Git(t, scratch, "init", "--quiet", "--bare", remote)
	testsite.Git(t, dir, "remote", "add", "origin", remote)
	for _, key := range []string{"core.fsmonitor", "filter.a=b.clean", "filter.a=b.smudge", "remote.origin.receivepack", "gpg.program"} {
		testsite.Git(t, dir, "config", key, program)
	}
	for _, key := range []string{"filter.a=b.required", "commit.gpgSign", "push.gpgSign"} {
		testsite.Git(t, dir, "config", key, "true")
	}
	for _, name := range programs {
		if err := os.WriteFile(name, []byte("#!/bin/sh\necho \"$0 $*\" >>'"+marker+"'\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	testsite.WriteFile(t, dir, "index.html", "new\n")

	ctx, repo := t.Context(), open(t, dir)
	dirty, dirtyErr := repo.Dirty(ctx, []string{"index.html"})
	cloneErr := repo.Clone(ctx, repo.Head(ctx), filepath.Join(scratch, "clone"))
	_, branchErr := repo.CreateBranch(ctx, "geo/1", repo.Head(ctx), "Fix", map[string]string{"index.html": "fixed\n"})
	if pushErr := repo.Push(ctx, "origin", "geo/1"); len(dirty) != 1 || dirtyErr != nil || cloneErr != nil || branchErr != nil || pushErr != nil {
		t.Fatal(dirty, dirtyErr, cloneErr, branchErr, pushErr)
	}
	if ran, err := os.ReadFile(marker); err == nil {
		t.Fatalf("these ran:\n%s", ran)
	}
	testsite.Git(t, dir, "status")
	if _, err := os.Stat(marker); err != nil {
		t.Error("plain git runs none of the programs either, so the test shows nothing")
	}
}

func TestTheUsersOwnProgramsStay(t *testing.T) {
	got := disarm("global\x00credential.helper\nmine\x00local\x00credential.helper\n!theirs\x00local\x00core.sshcommand\ntheirs\x00")
	want := []setting{{"credential.helper", ""}, {"core.sshcommand", "ssh"}, {"credential.helper", "mine"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

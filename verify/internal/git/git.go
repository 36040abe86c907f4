// Package git calls git so that a repository's own settings run nothing: no
// hook, no file-system monitor, and none of the programs that its configuration names.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"geo-lsp/analysis/reason"
)

// Repo is a git working tree.
type Repo struct {
	// Dir is its top folder.
	Dir      string
	settings []setting
}

// Open returns the repository whose top folder is dir, or nil if there is none.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if !isTop(dir) {
		return nil, nil
	}
	r := &Repo{Dir: dir, settings: slices.Clone(inertSettings)}
	listing, err := r.run(ctx, "config", "--list", "--show-scope", "-z")
	if err != nil {
		return nil, err
	}
	r.settings = append(r.settings, disarm(listing)...)
	return r, nil
}

// isTop does not count an empty .git folder, which only marks a root for editors. In a linked working tree .git is a file.
func isTop(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		_, err = os.Stat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil
}

// Dirty returns those of the files that have uncommitted changes or are untracked.
func (r *Repo) Dirty(ctx context.Context, files []string) ([]string, error) {
	var dirty []string
	// Batches keep the command line under the limit that Windows sets.
	for batch := range slices.Chunk(files, 100) {
		args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all", "--"}
		out, err := r.run(ctx, append(args, batch...)...)
		if err != nil {
			return nil, err
		}
		for _, line := range split(out) {
			dirty = append(dirty, line[len("XY "):])
		}
	}
	slices.Sort(dirty)
	return slices.Compact(dirty), nil
}

// Branch returns the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) Branch(ctx context.Context) string {
	return strings.TrimPrefix(r.ask(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
}

// IsDefault reports whether a branch is the one that the remote's HEAD names.
// Without that, main, master and the configured init.defaultBranch count.
func (r *Repo) IsDefault(ctx context.Context, branch string) bool {
	prefix := "refs/remotes/" + r.Remote(ctx, branch) + "/"
	if head := r.ask(ctx, "symbolic-ref", "--quiet", prefix+"HEAD"); head != "" {
		return head == prefix+branch
	}
	return branch != "" && slices.Contains([]string{"main", "master", r.ask(ctx, "config", "init.defaultBranch")}, branch)
}

// Remote returns the name of the remote that a branch follows, or else "origin".
func (r *Repo) Remote(ctx context.Context, branch string) string {
	if remote := r.ask(ctx, "config", "branch."+branch+".remote"); remote != "." {
		return cmp.Or(remote, "origin")
	}
	return "origin"
}

// ask runs a query for which failure means that there is no answer.
func (r *Repo) ask(ctx context.Context, args ...string) string {
	out, _ := r.run(ctx, args...)
	return strings.TrimSpace(out)
}

func (r *Repo) run(ctx context.Context, args ...string) (string, error) {
	return r.feed(ctx, "", nil, args...)
}

// feed runs git with an input and further environment variables.
func (r *Repo) feed(ctx context.Context, input string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = r.Dir, append(r.Environ(), env...), strings.NewReader(input), &stderr
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", reason.Errorf(reason.GitFailed, "git %s failed: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return string(out), nil
}

// locators are set inside a git hook, and would point a command at another repository or index.
var locators = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

// Environ returns the environment in which git, or a program that calls it, takes the overrides.
// They travel there and not in -c flags, which cannot carry a key that holds "=".
func (r *Repo) Environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(locators, name)
	})
	count := 0
	_, _ = fmt.Sscan(os.Getenv("GIT_CONFIG_COUNT"), &count) // The caller's own overrides stay in force.
	for _, s := range r.settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count), "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1")
}

func split(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

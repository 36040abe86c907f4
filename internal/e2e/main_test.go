//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"errors"
	"log"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"geo-lsp/analysis/config"
	"geo-lsp/internal/testsite"
)

var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "geo-lsp-e2e-")
	if err == nil {
		program, err = Build(dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// report holds the keys of fix and propose that the tests read.
type report struct {
	RunID   string `json:"run_id"`
	Outcome string
	Branch  string
	Fixes   []struct {
		ID, Variant, Outcome, Message string
		Routes                        []string
		Freshness                     string `json:"source_freshness"`
	}
	Commands []struct{ Purpose string }
	Changed  []string `json:"changed_by_commands"`

	exitCode int
	text     string
}

func geo(t *testing.T, dir string, args ...string) report {
	t.Helper()
	cmd := exec.Command(program, append(args, "--format", "json")...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	output, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	r := report{exitCode: cmd.ProcessState.ExitCode(), text: string(output)}
	if err := json.Unmarshal(output, &r); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return r
}

func archive(t *testing.T, name string) string {
	return testsite.ReadFile(t, "testdata", name+".txtar")
}

func configure(t *testing.T, dir, key string, value any) {
	t.Helper()
	text, err := config.Set(testsite.ReadFile(t, dir, config.FileName), []string{"fix", key}, value)
	if err != nil {
		t.Fatal(err)
	}
	testsite.WriteFile(t, dir, config.FileName, text)
}

// serveWith configures a serve command on a free port, which must be free again when the test ends.
func serveWith(t *testing.T, dir string, command func(port string) []string) {
	port := FreePort(t)
	configure(t, dir, "serve", map[string]any{"command": command(port), "url": "http://127.0.0.1:" + port, "readyTimeoutSeconds": 240})
	t.Cleanup(func() {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			_ = conn.Close()
			t.Error("the server is still running")
		}
	})
}

// approvals returns the flags that approve the fixes named as "VARIANT" or "VARIANT ROUTE".
func approvals(t *testing.T, dir string, wanted ...string) (flags []string) {
	t.Helper()
	plan := geo(t, dir, "fix")
	for _, name := range wanted {
		variant, route, _ := strings.Cut(name, " ")
		found := len(flags)
		for _, fix := range plan.Fixes {
			if fix.Variant == variant && (route == "" || slices.Contains(fix.Routes, route)) {
				flags = append(flags, "--approve", fix.ID)
			}
		}
		if len(flags) != found+2 {
			t.Fatalf("there is not exactly one %s:\n%s", name, plan.text)
		}
	}
	return flags
}

func apply(t *testing.T, dir string, wanted ...string) report {
	t.Helper()
	return geo(t, dir, append([]string{"fix", "--apply", "--serve"}, approvals(t, dir, wanted...)...)...)
}

// want compares the exit code, the number of server starts, and "VARIANT OUTCOME" of each fix that was written.
func (r report) want(t *testing.T, exitCode, starts int, outcomes ...string) {
	t.Helper()
	var got []string
	for _, fix := range r.Fixes {
		if fix.Outcome == "skipped" {
			continue
		}
		got = append(got, fix.Variant+" "+fix.Outcome)
		if fix.Freshness != "process_started_after_write" {
			t.Errorf("the freshness of %s is %s", fix.ID, fix.Freshness)
		}
	}
	if diff := cmp.Diff(outcomes, got); diff != "" || r.exitCode != exitCode || len(r.Commands) != starts {
		t.Fatalf("exit code %d after %d starts; outcomes (-want +got):\n%s\n%s", r.exitCode, len(r.Commands), diff, r.text)
	}
}

func verified(variants ...string) (outcomes []string) {
	for _, variant := range variants {
		outcomes = append(outcomes, variant+" verified")
	}
	return outcomes
}

func wantState(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, testsite.State(t, dir)); diff != "" {
		t.Errorf("the tree differs (-want +got):\n%s", diff)
	}
}

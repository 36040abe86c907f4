package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"testing"
)

// The demo's README promises these findings, each with a fix of this class.
func TestTheDemoShowsWhatItPromises(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../testdata/demo")); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("geo-lsp", "check", "--fail-on", "none", "--format", "json", dir).Output()
	var report struct {
		Findings []struct {
			Check string `json:"check"`
			Class string `json:"fix_class"`
		}
	}
	if err != nil || json.Unmarshal(output, &report) != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var got []string
	for _, finding := range report.Findings {
		got = append(got, finding.Check+" "+finding.Class)
	}
	want := []string{"canonical-inherited guarded", "lang-missing safe", "noindex-in-sitemap guarded", "sitemap-not-in-robots safe"}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

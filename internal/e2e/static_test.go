//go:build e2e && unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geo-lsp/internal/testsite"
)

func pythonServer(port string) []string {
	return []string{"python3", "-m", "http.server", "--bind", "127.0.0.1", port}
}

func staticSite(t *testing.T) string {
	dir := testsite.Write(t, archive(t, "static"))
	serveWith(t, dir, pythonServer)
	return dir
}

func TestStaticEditsAreServed(t *testing.T) {
	dir := staticSite(t)
	before := testsite.State(t, dir)
	run := apply(t, dir, "G1", "G4", "G5", "G8 /gone.html", "G9", "G11 /docs")
	run.want(t, 0, 1, verified("S1", "S2", "G1", "G4", "G5", "G8", "G9", "G11")...)
	geo(t, dir, "fix", "--rollback", run.RunID)
	wantState(t, dir, before)
}

func TestStaticCrawlerFilesAreCreatedAndServed(t *testing.T) {
	dir := staticSite(t)
	for _, name := range []string{"robots.txt", "sitemap.xml"} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	apply(t, dir, "G3").want(t, 0, 1, verified("S2", "G3")...)
	apply(t, dir, "G12").want(t, 0, 1, verified("G12")...)
}

func TestProposeUnderBubblewrap(t *testing.T) {
	dir := staticSite(t)
	outside := filepath.Join(t.TempDir(), "outside")
	configure(t, dir, "verifyCommands", [][]string{{"sh", "-c", "test -f installed && grep -q lang= index.html && ! touch " + outside}})
	configure(t, dir, "sandbox", map[string][]string{
		"install": {"touch", "installed"},
		"wrapper": {"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--bind", "{clone}", "{clone}"},
	})
	testsite.GitInit(t, dir)
	before := testsite.State(t, dir)
	t.Setenv("GEO_ALLOW_VERIFY_COMMAND", "1")

	proposal := geo(t, dir, append([]string{"propose", "--serve"}, approvals(t, dir, "G1")...)...)
	proposal.want(t, 0, 3, verified("S1", "S2", "G1")...)
	if page := testsite.Git(t, dir, "show", proposal.Branch+":pricing.html"); strings.Contains(page, "noindex") {
		t.Errorf("the branch holds %s", page)
	}
	wantState(t, dir, before)
}

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geo-lsp/internal/testsite"
)

func TestInitWritesOnlyWhatIsConfirmed(t *testing.T) {
	const site = `
-- index.html --
<!doctype html><html lang="en"><link rel="canonical" href="https://a.example/"><p>Text
-- about.html --
<!doctype html><html lang="en"><link rel="canonical" href="https://b.example/about"><p>Text
`
	// The questions are origin (two candidates), language (one) and fix.serve (one).
	for answers, want := range map[string]string{
		"":                                    "",
		"\nn\nNO\n":                           "",
		"y\n2\n\n\n":                          `"origin": "https://b.example"`,
		"c.example\nhttps://c.example\n\nx\n": `"origin": "https://c.example"`,
		"\r\nY\r\n\r\n":                       `"language": "en"`,
	} {
		dir := testsite.Write(t, site)
		var output strings.Builder
		a := &app{stdin: strings.NewReader(answers), stdout: &output, stderr: &output, interactive: true}
		if code := a.run(t.Context(), a.newRoot(), []string{"init", dir}); code != exitOK {
			t.Fatalf("%q: exit %d\n%s", answers, code, &output)
		}
		if want != "" {
			want = "{\n  \"version\": 1,\n  \"site\": {\n    " + want + "\n  }\n}\n"
		}
		if got, _ := os.ReadFile(filepath.Join(dir, "geo.config.json")); string(got) != want {
			t.Errorf("%q wrote\n%s\nwant\n%s", answers, got, want)
		}
	}
}

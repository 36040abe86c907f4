package textedit_test

import (
	"strings"
	"testing"

	"geo-lsp/fixes/internal/textedit"
)

func TestAParagraphFollowsTheLineEndings(t *testing.T) {
	for text, want := range map[string]string{
		"":         "x\n",
		"\uFEFF":   "\uFEFFx\n",
		"a":        "a\n\nx\n",
		"a\r\n":    "a\r\n\r\nx\r\n",
		"a\r":      "a\r\rx\r",
		"a\rb\n\n": "a\rb\n\nx\n",
	} {
		if got := textedit.Apply(text, []textedit.Splice{textedit.AppendParagraph(text, "x")}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRemoveTakesOnlyALineThatIsLeftEmpty(t *testing.T) {
	for text, want := range map[string]string{
		"a\n  x \nb":  "a\nb",
		"a\r\nx\r\nb": "a\r\nb",
		"a\rx\rb\n":   "a\rb\n",
		"\uFEFFx\nb":  "\uFEFFb",
		"a x\nb":      "a \nb",
	} {
		at := strings.Index(text, "x")
		if got := textedit.Apply(text, []textedit.Splice{textedit.Remove(text, at, at+1)}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

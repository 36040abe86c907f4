package style

import (
	"io"
	"slices"
	"testing"
)

func TestCleanLeavesNothingThatActsOnATerminal(t *testing.T) {
	const text = "é\t\x1b]0;x\a\r\n\r\u009b\u202e\xff👩‍👩‍👧"
	if got, want := Clean(text), `é \x1b]0;x\a\r\n\r\u009b\u202e`+"\uFFFD👩‍👩‍👧"; got != want {
		t.Errorf("Clean gives %q, want %q", got, want)
	}
	if got, want := CleanBlock(text), "é\t"+`\x1b]0;x\a`+"\n"+`\r\u009b\u202e`+"\uFFFD👩‍👩‍👧"; got != want {
		t.Errorf("CleanBlock gives %q, want %q", got, want)
	}
}

func TestWrapCountsColumnsAndKeepsLongWordsWhole(t *testing.T) {
	got := Wrap("ab 日本語 c https://example.com/long d run `a b c`.", 9)
	if want := []string{"ab 日本語", "c", "https://example.com/long", "d run", "`a b c`."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColourFollowsTheEnvironment(t *testing.T) {
	for _, c := range []struct {
		force, no string
		want      bool
	}{{"", "", false}, {"1", "", true}, {"0", "", false}, {"1", "1", false}} {
		t.Setenv("FORCE_COLOR", c.force)
		t.Setenv("NO_COLOR", c.no)
		if got := For(io.Discard).Color; got != c.want {
			t.Errorf("FORCE_COLOR=%q NO_COLOR=%q gives %v", c.force, c.no, got)
		}
	}
}

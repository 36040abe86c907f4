package syntax_test

import (
	"testing"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/syntax"
)

func TestOnlyRealErrorsBreakATree(t *testing.T) {
	for text, broken := range map[string]bool{
		`const a = <a href="?a=1&b=2">A & B && C</a>;`: false,
		"\uFEFFconst a = 1;\r\n":                       false,
		`const a = { title: 'half`:                     true,
	} {
		if file := syntax.Parse("a.tsx", text); file.Root.Broken() != broken {
			t.Errorf("%s: broken is %v", text, !broken)
		}
	}
}

func TestTextOnWhichErrorRecoveryLoopsIsASyntaxError(t *testing.T) {
	file := syntax.Parse("a.tsx", "st u=s\nexport const x=((f=(, 2]) { if (u) c`r = ontinue;")
	if file.Err == nil || file.Err.Code != reason.SyntaxError {
		t.Errorf("got %v", file.Err)
	}
}

func TestUnescape(t *testing.T) {
	for raw, want := range map[string]string{
		`a\n\x41\u00e9\u{1F600}\uD83D\uDE00\'`: "a\nAé😀😀'",
		"a\\\r\nb\r\nc":                        "ab\nc",
		`\u12`:                                 "u12",
	} {
		if got := syntax.Unescape(raw); got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestEntitiesNeedTheirSemicolon(t *testing.T) {
	if got, want := syntax.DecodeEntities("?a=1&copy=2&amp;b &copy; &"), "?a=1&copy=2&b © &"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

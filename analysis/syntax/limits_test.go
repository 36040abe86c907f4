package syntax

import (
	"strings"
	"testing"

	"geo-lsp/analysis/reason"
)

func TestHopelessTextIsRefusedAndTheParserCarriesOn(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       reason.Code
	}{
		{"just too deep", "x = " + strings.Repeat("{a:", 600) + "1" + strings.Repeat("}", 600), reason.NestingTooDeep},
		{"far too deep", strings.Repeat("{a:", 200_000), reason.NestingTooDeep},
		// The comments hide the depth, and freeing this parse overflows an ordinary thread's stack.
		{"unclosed and ambiguous", strings.Repeat(`{/*}*/a:`, 300_000), reason.FileTooLarge},
	} {
		if file := Parse("a.tsx", c.text); file.Err == nil || file.Err.Code != c.want || !file.Root.Broken() {
			t.Errorf("%s: got %v", c.name, file.Err)
		}
		if file := Parse("a.tsx", "a; b"); file.Root.Broken() || len(file.Root.Children) != 2 {
			t.Errorf("after %s, a plain file parses wrongly", c.name)
		}
	}
}

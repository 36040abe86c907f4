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
		{"out of memory while balancing", strings.Repeat("a<b<", 100_000), reason.FileTooLarge},
		{"scanned to the end for each token", strings.Repeat("/* ", 10_000), reason.SyntaxError},
	} {
		if file := Parse("a.tsx", c.text); file.Err == nil || file.Err.Code != c.want || !file.Root.Broken() {
			t.Errorf("%s: got %v", c.name, file.Err)
		}
		for range cap(arenas) { // Idle arenas take turns.
			if file := Parse("a.tsx", "a; b"); file.Root.Broken() || len(file.Root.Children) != 2 {
				t.Errorf("after %s, a plain file parses wrongly", c.name)
			}
		}
	}
}

func TestTheDensestCodeIsWithinTheBudget(t *testing.T) {
	for _, piece := range []string{"1,", "a=>a,", "(a)=>(a),", "f<a>(b),", "<a/>,", "{a},", "[[]],", "a?b:c,", "`${a}`,", "// c\n"} {
		text := "x = [" + strings.Repeat(piece, (shortText-10)/len(piece)) + "]"
		if file := Parse("a.tsx", text); file.Root.Broken() {
			t.Errorf("%q: %v", piece, file.Err)
		}
	}
}

func TestACharacterMayStraddleTwoPiecesOfText(t *testing.T) {
	for padding := range 4 {
		text := strings.Repeat(" ", padding) + strings.Repeat("é名𠮷", 200) + " = 1"
		if file := Parse("a.ts", text); file.Root.Broken() {
			t.Errorf("broken after %d spaces", padding)
		}
	}
}

package eval

import (
	"math/rand/v2"
	"testing"

	"geo-lsp/analysis/facts"
)

func TestAPlainURLIsWhatTheParserMakesOfIt(t *testing.T) {
	pieces := []string{
		"/", "/", "/", "a", "b", "ab", "a.b", ".", "..", "-", "_", "A", "0", "0x1", "xn--",
		"%2e", "?", "#", ":", "\\", " ", "é",
	}
	random, plain := rand.New(rand.NewPCG(1, 2)), 0
	for i := range 40_000 {
		text, base := "https://", (*URL)(nil)
		if i%2 == 0 {
			text, base = "", &URL{Origin: "https://a.example", Pathname: "/docs/"}
		}
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		got, isPlain := plainURL(text, base)
		if !isPlain {
			continue
		}
		plain++
		if want, valid := parseInFull(facts.Text(text), base); !valid || got != want {
			t.Fatalf("%q: got %+v, want %+v, valid %v", text, got, want, valid)
		}
	}
	if plain < 1000 {
		t.Errorf("only %d addresses were plain", plain)
	}
}

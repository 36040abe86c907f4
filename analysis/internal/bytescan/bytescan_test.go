package bytescan

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEachOccurrenceIsVisitedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spell := func(length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = "eX"[random.IntN(2)]
		}
		return string(letters)
	}
	for range 5000 {
		text, words := spell(random.IntN(20)), []string{spell(4), spell(5), spell(4 + random.IntN(4))}
		got, want := map[[2]int]int{}, map[[2]int]int{}
		NewSet(words...).Each(text, func(word, at int) { got[[2]int{word, at}]++ })
		for at := range len(text) {
			for i, word := range words {
				if strings.HasPrefix(text[at:], word) {
					want[[2]int{i, at}]++
				}
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", words, text, got, want)
		}
	}
}

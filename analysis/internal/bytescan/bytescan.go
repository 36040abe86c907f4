// Package bytescan finds many words in source code in one pass, at about the cost of looking for one.
package bytescan

import "strings"

// Set is a list of words, each of at least four bytes.
//
// It looks at three bytes at every second offset, so it knows each word by two such pieces: those at its offsets 0 and 1.
// A table of their hashes turns nearly every place down.
type Set struct {
	words []string
	// buckets holds, for each hash, 0 or a place in candidates.
	buckets    [1 << hashBits]uint8
	candidates [][]candidate
}

// candidate is a word that may start so many bytes before a piece.
type candidate struct{ word, offset int }

const hashBits, pieceLength = 13, 3

func hashAt(text string, at int) uint32 {
	const spreading = 2654435761 // Knuth's multiplier.
	piece := text[at : at+pieceLength]
	return (uint32(piece[0]) | uint32(piece[1])<<8 | uint32(piece[2])<<16) * spreading >> (32 - hashBits)
}

// NewSet takes up to 127 words.
func NewSet(words ...string) *Set {
	s := &Set{words: words, candidates: make([][]candidate, 1)}
	for i, word := range words {
		for offset := range 2 {
			bucket := &s.buckets[hashAt(word, offset)]
			if *bucket == 0 {
				*bucket, s.candidates = uint8(len(s.candidates)), append(s.candidates, nil)
			}
			s.candidates[*bucket] = append(s.candidates[*bucket], candidate{i, offset})
		}
	}
	return s
}

// Each visits every occurrence of a word, with the word's place in the list and its offset in the text.
func (s *Set) Each(text string, visit func(word, at int)) {
	for at := s.next(text, 0); at >= 0; at = s.next(text, at+2) {
		for _, c := range s.candidates[s.buckets[hashAt(text, at)]] {
			if start := at - c.offset; start >= 0 && strings.HasPrefix(text[start:], s.words[c.word]) {
				visit(c.word, start)
			}
		}
	}
}

// Holds reports whether any of the words occurs.
func (s *Set) Holds(text string) (found bool) {
	s.Each(text, func(_, _ int) { found = true })
	return found
}

// next finds a piece that has candidates. It calls nothing, so that its loop stays in registers.
func (s *Set) next(text string, at int) int {
	for ; at >= 0 && at+pieceLength <= len(text); at += 2 {
		if s.buckets[hashAt(text, at)] != 0 {
			return at
		}
	}
	return -1
}

package config

import (
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the known word that was likely meant, or "" if none is near.
func Closest(word string, known []string) string {
	const longestWord = 100
	if len(word) > longestWord {
		return ""
	}
	word = strings.ToLower(word)
	best, bestDistance := "", len(word)/3+2
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	if best != "" || len(word) < 4 {
		return best
	}
	for _, candidate := range known {
		if lower := strings.ToLower(candidate); strings.Contains(lower, word) || strings.Contains(word, lower) {
			return candidate
		}
	}
	return ""
}

// hint ends a message with the likely word, or else with other advice.
func hint(word string, known []string, otherwise string) string {
	if likely := Closest(word, known); likely != "" {
		return "; did you mean " + quote(likely) + "?"
	}
	if otherwise == "" {
		return ""
	}
	return "; " + otherwise
}

// keyHint also recognises a key that is right but at the wrong level.
func keyHint(key string, parent *shape, parentLabel string) string {
	if home := fileShape().find(key); home != "" && home != strings.TrimPrefix(parentLabel+"."+key, ".") {
		return "; did you mean " + quote(home) + "?"
	}
	return hint(key, parent.keys(), "the keys here are "+strings.Join(parent.keys(), ", "))
}

func quote(text string) string {
	const longest = 80
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return strconv.Quote(text)
}

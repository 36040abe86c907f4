// Package jsonc reads JSON as people write it, with comments, trailing commas and a byte order mark.
package jsonc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"geo-lsp/analysis/source"
)

// Parse returns the syntax tree of text, whose offsets are those of text.
func Parse(text string) (hujson.Value, error) {
	if NestsTooDeep(text) {
		return hujson.Value{}, fmt.Errorf("nesting is deeper than the limit of %d levels", source.MaxNesting)
	}
	// hujson rejects a byte order mark, and a final comment with no newline.
	if rest, marked := strings.CutPrefix(text, source.BOM); marked {
		text = strings.Repeat(" ", len(source.BOM)) + rest
	}
	// It also ends a comment only at LF, so a lone CR becomes one.
	text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	tree, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return tree, syntaxError{err}
	}
	return tree, nil
}

// Float is Literal.Float without its detour through package json, which a large file of data would feel.
func Float(number hujson.Literal) float64 {
	value, _ := strconv.ParseFloat(string(number), 64) // One out of range is infinite, as in JavaScript.
	return value
}

// syntaxError is the parser's error without the parser's name, which means nothing to the file's author.
type syntaxError struct{ error }

func (e syntaxError) Error() string { return strings.TrimPrefix(e.error.Error(), "hujson: ") }

func (e syntaxError) Unwrap() error { return errors.Unwrap(e.error) }

// Standard returns text as plain JSON, with every offset unchanged.
func Standard(text string) ([]byte, error) {
	tree, err := Parse(text)
	if err != nil {
		return nil, err
	}
	tree.Standardize()
	return tree.Pack(), nil
}

// Unmarshal decodes text into target.
func Unmarshal(text string, target any) error {
	data, err := Standard(text)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, target)
}

// NestsTooDeep reports whether JSON nests past the limit. Parsers recurse, so ask first.
func NestsTooDeep(text string) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= source.MaxNesting; i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"' || inString && c == '\n':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth = max(depth-1, 0)
		}
	}
	return depth > source.MaxNesting
}

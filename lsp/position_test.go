package lsp

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"

	"geo-lsp/analysis/source"
	"geo-lsp/internal/testsite"
)

func TestColumns(t *testing.T) {
	const text = source.BOM + "é😀x\r\n\xE9y"
	lines := source.NewLines(text)
	for _, test := range []struct {
		encoding encoding
		x, y     uint32
	}{
		// An editor shows a stray byte as a replacement character.
		{utf8Columns, 6, 3}, {utf16Columns, 3, 1}, {utf32Columns, 2, 1},
	} {
		for letter, want := range map[string]protocol.Position{"x": {Character: test.x}, "y": {Line: 1, Character: test.y}} {
			if got := test.encoding.position(lines, strings.Index(text, letter)); got != want {
				t.Errorf("%s: %s is at %v, want %v", test.encoding, letter, got, want)
			}
		}
	}
	if got := utf16Columns.offset(lines, protocol.Position{Character: 99}); got != strings.Index(text, "\r") {
		t.Errorf("a column past the end of its line gives offset %d", got)
	}
	if got := utf16Columns.offset(lines, protocol.Position{Line: 99}); got != len(text) {
		t.Errorf("a line past the end gives offset %d", got)
	}
}

func TestPositionsRoundTrip(t *testing.T) {
	testsite.Property(t, 300, func(t *rapid.T) {
		text := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "日", "😀", "\n", "\r\n", "\t"}))
		before := rapid.SampledFrom([]string{"", source.BOM}).Draw(t, "mark") + strings.Join(text.Draw(t, "before"), "")
		lines := source.NewLines(before + strings.Join(text.Draw(t, "after"), ""))
		e := rapid.SampledFrom([]encoding{utf8Columns, utf16Columns, utf32Columns}).Draw(t, "encoding")
		if got := e.offset(lines, e.position(lines, len(before))); got != len(before) {
			t.Fatalf("offset %d came back as %d", len(before), got)
		}
	})
}

func TestColumnsFarAlongALine(t *testing.T) {
	text := "first\n" + strings.Repeat("aé😀", 2000)
	lines := source.NewLines(text)
	for e, want := range map[encoding]uint32{utf8Columns: 14000, utf16Columns: 8000, utf32Columns: 6000} {
		if got := e.position(lines, len(text)); got.Line != 1 || got.Character != want {
			t.Errorf("%s: got %v, want column %d", e, got, want)
		}
	}
}

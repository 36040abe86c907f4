package source_test

import (
	"strings"
	"testing"

	"geo-lsp/analysis/source"
)

func TestColumnsOnALongLine(t *testing.T) {
	first, long := "café\n", strings.Repeat("aé€😀\xff", 1000)
	lines, want := source.NewLines(first+long), 0
	for offset := range long {
		want++
		if line, column := lines.Position(len(first) + offset); line != 2 || column != want {
			t.Fatalf("offset %d is at %d:%d, want 2:%d", offset, line, column, want)
		}
	}
}

func BenchmarkPositionInAMinifiedFile(b *testing.B) {
	text := strings.Repeat("<a href=/x>é</a>", 1<<18)
	lines := source.NewLines(text)
	for b.Loop() {
		lines.Position(len(text))
	}
}

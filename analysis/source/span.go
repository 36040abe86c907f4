// Package source holds the files of a workspace: immutable trees in which
// unsaved buffers overlay the disk, and positions within them.
//
// Every path is relative to the tree's root, uses "/" and is clean; the root
// itself is ".". Every offset counts bytes of the file as stored, a byte order
// mark included.
package source

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\uFEFF"

// Span is a range of bytes in a file. The zero Span is nowhere, and one with
// only a File stands for that file as a whole.
type Span struct {
	File       string
	Start, End int
}

// IsZero reports whether the span is nowhere.
func (s Span) IsZero() bool { return s.File == "" }

// Contains reports whether the offset lies in the span or touches its end.
func (s Span) Contains(offset int) bool { return s.Start <= offset && offset <= s.End }

// Lines maps the offsets of a text to lines. LF, CRLF and CR all end a line.
type Lines struct {
	text   string
	starts []int
}

// NewLines indexes text. The first line starts after a byte order mark.
func NewLines(text string) *Lines {
	starts := []int{len(text) - len(strings.TrimPrefix(text, BOM))}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return &Lines{text, starts}
}

// Count returns the number of lines; a final newline opens an empty last one.
func (l *Lines) Count() int { return len(l.starts) }

// Start returns the offset at which a line starts. Lines count from 1.
func (l *Lines) Start(line int) int { return l.starts[line-1] }

// Text returns a line without its ending.
func (l *Lines) Text(line int) string {
	end := len(l.text)
	if line < len(l.starts) {
		end = l.starts[line]
	}
	return strings.TrimRight(l.text[l.starts[line-1]:end], "\r\n")
}

// Position returns the line and the column, in characters, of an offset. Both count from 1.
func (l *Lines) Position(offset int) (line, column int) {
	offset = min(max(offset, l.starts[0]), len(l.text))
	line = sort.SearchInts(l.starts, offset+1)
	return line, utf8.RuneCountInString(l.text[l.starts[line-1]:offset]) + 1
}

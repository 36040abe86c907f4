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
	"sync"
	"unicode/utf16"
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
	// marks spares a minified file from being counted from its start for every position.
	marks func() []mark
}

// Width measures text in characters and in code units. An invalid byte counts as the U+FFFD that an editor shows.
type Width struct{ Characters, UTF8, UTF16 int }

func (w *Width) add(text string) {
	for _, r := range text {
		w.Characters++
		w.UTF8 += utf8.RuneLen(r)
		w.UTF16 += utf16.RuneLen(r)
	}
}

// mark holds the width of the text before an offset.
type mark struct {
	offset int
	Width
}

// markSpacing is the most bytes that are counted for one end of a column.
const markSpacing = 1024

func marksIn(text string) []mark {
	marks := []mark{{}}
	for offset := range text {
		if last := marks[len(marks)-1]; offset >= last.offset+markSpacing {
			last.add(text[last.offset:offset])
			marks = append(marks, mark{offset, last.Width})
		}
	}
	return marks
}

// NewLines indexes text. The first line starts after a byte order mark.
func NewLines(text string) *Lines {
	ended := text
	if strings.Contains(text, "\r") { // Ending each line with a line feed keeps every offset.
		ended = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	}
	starts := append(make([]int, 0, strings.Count(ended, "\n")+1), len(text)-len(strings.TrimPrefix(text, BOM)))
	end := 0
	for line := range strings.Lines(ended) {
		if end += len(line); line[len(line)-1] == '\n' {
			starts = append(starts, end)
		}
	}
	return &Lines{text, starts, sync.OnceValue(func() []mark { return marksIn(text) })}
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
	return line, l.Width(l.starts[line-1], offset).Characters + 1
}

// Width measures the text between two offsets.
func (l *Lines) Width(start, end int) (width Width) {
	if end-start <= markSpacing {
		width.add(l.text[start:end])
		return width
	}
	from, to := l.widthBefore(start), l.widthBefore(end)
	return Width{to.Characters - from.Characters, to.UTF8 - from.UTF8, to.UTF16 - from.UTF16}
}

func (l *Lines) widthBefore(offset int) Width {
	marks := l.marks()
	last := marks[sort.Search(len(marks), func(i int) bool { return marks[i].offset > offset })-1]
	last.add(l.text[last.offset:offset])
	return last.Width
}

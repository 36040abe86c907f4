// Package textedit makes splices that fit a text's lines: its line endings, its
// indentation and its byte order mark.
package textedit

import (
	"cmp"
	"slices"
	"strings"

	"geo-lsp/analysis/source"
)

// Splice replaces the bytes from Start to End with Text.
type Splice struct {
	Start, End int
	Text       string
}

// Insert returns a splice that removes nothing.
func Insert(at int, text string) Splice { return Splice{at, at, text} }

// Replace returns a splice over a span.
func Replace(span source.Span, text string) Splice { return Splice{span.Start, span.End, text} }

// Sorted puts splices in the order of the text. An insertion comes before a removal that starts at the same place.
func Sorted(splices []Splice) []Splice {
	return slices.SortedStableFunc(slices.Values(splices), func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

// Apply makes splices that are sorted and do not overlap.
func Apply(text string, splices []Splice) string {
	var out strings.Builder
	done := 0
	for _, s := range splices {
		out.WriteString(text[done:s.Start])
		out.WriteString(s.Text)
		done = s.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// Newline returns the line ending that the text uses first. A lone CR counts only where there is no other, since it is usually a stray.
func Newline(text string) string {
	switch at := strings.IndexByte(text, '\n'); {
	case at > 0 && text[at-1] == '\r':
		return "\r\n"
	case at < 0 && strings.Contains(text, "\r"):
		return "\r"
	}
	return "\n"
}

// LineStart returns the start of the line that holds an offset. The first line starts after a byte order mark.
func LineStart(text string, at int) int {
	start := strings.LastIndexAny(text[:at], "\r\n") + 1
	if start == 0 && strings.HasPrefix(text[:at], source.BOM) {
		return len(source.BOM)
	}
	return start
}

// LineEnd returns the offset of the line ending at or after an offset, or the end of the text.
func LineEnd(text string, at int) int {
	if n := strings.IndexAny(text[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(text)
}

// SkipBlanks returns the first offset, from at onwards, that holds neither a space nor a tab.
func SkipBlanks(text string, at int) int { return len(text) - len(strings.TrimLeft(text[at:], " \t")) }

// Indent returns the indentation of the line that holds an offset.
func Indent(text string, at int) string {
	start := LineStart(text, at)
	return text[start:SkipBlanks(text, start)]
}

// StartsLine reports whether only indentation comes before an offset on its line.
func StartsLine(text string, at int) bool { return SkipBlanks(text, LineStart(text, at)) >= at }

// EndsLine reports whether only blanks follow an offset on its line.
func EndsLine(text string, at int) bool { return SkipBlanks(text, at) == LineEnd(text, at) }

// Remove deletes a range, and with it the lines that it has to itself.
func Remove(text string, start, end int) Splice {
	if !StartsLine(text, start) || !EndsLine(text, end) {
		return Splice{Start: start, End: end}
	}
	end = LineEnd(text, end)
	end = len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n"))
	return Splice{Start: LineStart(text, start), End: end}
}

// InsertSibling puts markup after the element between start and end: on a line
// of its own, indented alike, if that element ends its line, and else right behind it.
// Further lines of the markup are given without that indentation.
func InsertSibling(text string, start, end int, lines ...string) Splice {
	if !EndsLine(text, end) || end == len(text) && !StartsLine(text, start) {
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
		return Insert(end, strings.Join(lines, ""))
	}
	lineBreak := Newline(text) + Indent(text, start)
	return Insert(LineEnd(text, end), lineBreak+strings.Join(lines, lineBreak))
}

// AppendParagraph adds lines at the end of a text, after a blank line.
func AppendParagraph(text string, lines ...string) Splice {
	newline := Newline(text)
	content := strings.TrimRight(strings.TrimPrefix(text, source.BOM), " \t\r\n")
	breaks := source.NewLines(text[len(strings.TrimRight(text, " \t\r\n")):]).Count() - 1
	gap := ""
	if content != "" {
		gap = strings.Repeat(newline, max(2-breaks, 0))
	}
	return Insert(len(text), gap+strings.Join(lines, newline)+newline)
}

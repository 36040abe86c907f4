package lsp

import (
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"geo-lsp/analysis/source"
)

// encoding is the unit in which a client counts columns. It alone converts
// between positions and byte offsets. A byte order mark takes no column.
type encoding protocol.PositionEncodingKind

const (
	utf8Columns  = encoding(protocol.PositionEncodingKindUTF8)
	utf16Columns = encoding(protocol.PositionEncodingKindUTF16)
	utf32Columns = encoding(protocol.PositionEncodingKindUTF32)
)

// chooseEncoding takes the client's first choice among those that it offers.
func chooseEncoding(offered []protocol.PositionEncodingKind) encoding {
	for _, kind := range offered {
		if e := encoding(kind); e == utf8Columns || e == utf16Columns || e == utf32Columns {
			return e
		}
	}
	return utf16Columns
}

func (e encoding) width(r rune) uint32 {
	switch e {
	case utf8Columns:
		return uint32(utf8.RuneLen(r))
	case utf16Columns:
		return uint32(utf16.RuneLen(r))
	}
	return 1
}

func (e encoding) position(lines *source.Lines, offset int) protocol.Position {
	line, _ := lines.Position(offset)
	start := lines.Start(line)
	width := lines.Width(start, start+min(max(offset-start, 0), len(lines.Text(line))))
	column := width.Characters
	switch e {
	case utf8Columns:
		column = width.UTF8
	case utf16Columns:
		column = width.UTF16
	}
	return protocol.Position{Line: uint32(line - 1), Character: uint32(column)}
}

// offset clamps a position past the end of its line, or of the text, to that end.
func (e encoding) offset(lines *source.Lines, position protocol.Position) int {
	if int64(position.Line) >= int64(lines.Count()) {
		return lines.Start(lines.Count()) + len(lines.Text(lines.Count()))
	}
	line := int(position.Line) + 1
	text := lines.Text(line)
	var column uint32
	for i, r := range text {
		if column += e.width(r); column > position.Character {
			return lines.Start(line) + i
		}
	}
	return lines.Start(line) + len(text)
}

func (e encoding) rangeOf(lines *source.Lines, start, end int) protocol.Range {
	return protocol.Range{Start: e.position(lines, start), End: e.position(lines, max(start, end))}
}

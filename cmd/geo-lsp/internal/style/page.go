package style

import (
	"bufio"
	"io"
	"strings"
)

// Page lays out lines for a stream. Nothing is sure to be written until Flush.
type Page struct {
	Palette
	// Columns is the width that prose is wrapped to.
	Columns int

	out   *bufio.Writer
	lines int
	gap   bool
}

// NewPage returns a page as wide as the stream.
func NewPage(stream io.Writer, palette Palette) *Page {
	return &Page{Palette: palette, Columns: Columns(stream), out: bufio.NewWriter(stream)}
}

// Line writes parts, which the caller has cleaned, as one line.
func (p *Page) Line(parts ...string) {
	line := strings.TrimRight(strings.Join(parts, ""), " ") + "\n"
	if p.gap {
		line = "\n" + line
	}
	// The writer keeps its first error for Flush.
	_, _ = p.out.WriteString(line)
	p.lines, p.gap = p.lines+strings.Count(line, "\n"), false
}

// Gap puts one blank line before the next, unless that is the first.
func (p *Page) Gap() { p.gap = p.lines > 0 }

// Lines returns how many lines have been written.
func (p *Page) Lines() int { return p.lines }

// Prose cleans and wraps text. Its first line follows lead, which is indent columns wide, and the rest align with it.
func (p *Page) Prose(lead string, indent int, text string, paint func(string) string) {
	const narrowest = 20
	for _, line := range Wrap(Clean(text), max(p.Columns-indent, narrowest)) {
		p.Line(lead, paint(line))
		lead = strings.Repeat(" ", indent)
	}
}

// Paragraph is Prose with an indent and no colour.
func (p *Page) Paragraph(indent int, text string) {
	p.Prose(strings.Repeat(" ", indent), indent, text, Plain)
}

// Field is Prose after a label that is padded to a width.
func (p *Page) Field(label string, width int, text string) {
	p.Prose(p.Dim(Pad(label, width)), width, text, Plain)
}

// Flush writes what is left, and returns the first error of any write.
func (p *Page) Flush() error { return p.out.Flush() }

// Plain is the colour that changes nothing.
func Plain(text string) string { return text }

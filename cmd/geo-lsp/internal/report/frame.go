package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"geo-lsp/analysis/source"
	"geo-lsp/cmd/geo-lsp/internal/style"
)

// printFrame shows the line on which a span starts, and marks the span.
func printFrame(page *style.Page, file *source.File, span source.Span, paint func(string) string) {
	if file == nil || file.Text == "" || span.End == 0 || strings.HasSuffix(file.Path, ".gz") {
		return
	}
	lines := file.Lines()
	number, _ := lines.Position(span.Start)
	line := lines.Text(number)
	start := min(max(span.Start-lines.Start(number), 0), len(line))
	end := min(max(span.End-lines.Start(number), start), len(line))

	label := strconv.Itoa(number)
	gutter := "  " + strings.Repeat(" ", len(label)) + " │ "
	before, marked, after := excerpt(line, start, end, page.Columns-style.Width(gutter))
	page.Line(page.Dim("  "+label+" │ "), before, marked, after)
	page.Line(page.Dim(gutter), strings.Repeat(" ", style.Width(before)), paint(strings.Repeat("^", max(style.Width(marked), 1))))
}

// excerpt cuts a line around a range so that it fits a width, as a minified page needs.
func excerpt(line string, start, end, width int) (before, marked, after string) {
	// No more bytes than this can show, so a line of megabytes is never measured.
	reach := utf8.UTFMax * (width + 1)
	before = visible(strings.TrimLeft(line[max(start-reach, 0):start], " \t"))
	marked = visible(line[start:min(end, start+reach)])
	after = visible(line[end:min(len(line), end+reach)])

	lead := max(width-style.Width(marked)-style.Width(after), width/4)
	before = style.TruncateStart(before, lead)
	marked = style.Truncate(marked, width-style.Width(before))
	if room := width - style.Width(before) - style.Width(marked); room > 0 {
		return before, marked, style.Truncate(after, room)
	}
	return before, marked, ""
}

// visible gives a tab a fixed width, so that the marks line up wherever the terminal's tab stops are.
func visible(text string) string { return style.Clean(strings.ReplaceAll(text, "\t", "  ")) }

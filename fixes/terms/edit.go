package terms

import (
	"slices"
	"strings"
	"unicode/utf8"

	"geo-lsp/analysis/source"
	"geo-lsp/fixes"
)

// Action says what an edit does.
type Action string

// The actions.
const (
	CreateFile   Action = "create_file"
	DeleteFile   Action = "delete_file"
	InsertAfter  Action = "insert_after"
	InsertBefore Action = "insert_before"
	Replace      Action = "replace"
	// Author is the action of a constraint.
	Author Action = "author_within_constraint"
)

// Edit is a change located by text, so that it can be made by hand.
type Edit struct {
	Action   Action `json:"action"`
	FilePath string `json:"file_path"`
	// Anchor occurs once in the file as the edits before this one leave it.
	Anchor  string `json:"anchor"`
	Content string `json:"content"`
}

func (w *writer) editsOf(fix *fixes.Fix) []Edit {
	var edits []Edit
	for _, change := range fix.Edits {
		name := w.snap.Display(change.File)
		switch {
		case change.Delete:
			edits = append(edits, Edit{Action: DeleteFile, FilePath: name})
		case change.Create, strings.TrimPrefix(change.Before, source.BOM) == "":
			edits = append(edits, Edit{Action: CreateFile, FilePath: name, Content: change.After()})
		default:
			edits = append(edits, anchorAll(name, change)...)
		}
	}
	return edits
}

func anchorAll(name string, change fixes.Edit) []Edit {
	var edits []Edit
	text, final, shift := change.Before, change.After(), 0
	for _, s := range joinNeighbours(change) {
		s.Start, s.End = s.Start+shift, s.End+shift
		edit := anchor(text, final, s)
		edit.FilePath = name
		edits = append(edits, edit)
		text, shift = text[:s.Start]+s.Text+text[s.End:], shift+len(s.Text)-(s.End-s.Start)
	}
	return edits
}

// joinNeighbours makes one splice of those that are close, such as a comma and the entry after it.
func joinNeighbours(change fixes.Edit) []fixes.Splice {
	const near = 80
	var joined []fixes.Splice
	for _, s := range change.Splices {
		if n := len(joined) - 1; n >= 0 && s.Start-joined[n].End < near {
			joined[n].Text += change.Before[joined[n].End:s.Start] + s.Text
			joined[n].End = s.End
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// anchor takes in more and more of the text around a splice, until the edit has
// one place in text, and nobody could take it for done before or for undone after.
func anchor(text, final string, s fixes.Splice) Edit {
	first := len(text) - len(strings.TrimPrefix(text, source.BOM))
	inserts := s.Start == s.End
	once := func(part string, in ...string) bool {
		return strings.TrimSpace(part) != "" && !slices.ContainsFunc(in, func(whole string) bool {
			at := strings.Index(whole, part)
			return at < 0 || at != strings.LastIndex(whole, part)
		})
	}
	for start, end := s.Start, s.End; ; {
		start, end = max(widenLeft(text, start, s.Start-start), first), widenRight(text, end, end-s.End)
		before, after, whole := text[start:s.Start], text[s.End:end], start == first && end == len(text)
		switch old, content := text[start:end], before+s.Text+after; {
		case inserts && s.Start == first && (once(after, text, final) || whole):
			return Edit{Action: InsertBefore, Anchor: after, Content: s.Text}
		case inserts && s.End == len(text) && (once(before, text, final) || whole),
			inserts && !strings.Contains(text, s.Text) && once(before, text, final):
			return Edit{Action: InsertAfter, Anchor: before, Content: s.Text}
		case once(old, text) && !strings.Contains(final, old) && (!strings.Contains(text, content) || end == len(text)), whole:
			return Edit{Action: Replace, Anchor: old, Content: content}
		}
	}
}

// stride is the least context that is added where a line is too long to take whole.
const stride = 100

// widenLeft moves to the start of the line, or of the one before. Context already taken makes the step longer.
func widenLeft(text string, at, taken int) int {
	limit := max(at-max(stride, taken), 0)
	if newline := strings.LastIndexByte(text[limit:max(at-1, limit)], '\n'); newline >= 0 && taken < 10*stride {
		return limit + newline + 1
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

// widenRight moves to the end of the line, or of the next.
func widenRight(text string, at, taken int) int {
	limit := min(at+max(stride, taken), len(text))
	from := limit - len(strings.TrimLeft(text[at:limit], "\r\n"))
	if ending := strings.IndexAny(text[from:limit], "\r\n"); ending >= 0 && taken < 10*stride {
		return from + ending
	}
	for limit < len(text) && !utf8.RuneStart(text[limit]) {
		limit++
	}
	return limit
}

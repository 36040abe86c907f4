package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/source"
)

// Set returns a file's text with one setting given a value, as in
// Set(text, []string{"site", "origin"}, origin). Comments, layout and line
// endings are kept, missing objects are added, and an empty text becomes a new file.
func Set(text string, keys []string, value any) (string, error) {
	return edit(text, keys, value, func(e *editor, existing *hujson.Value) (string, error) {
		return e.splice(existing.StartOffset, existing.EndOffset, inline(value)), nil
	})
}

// Append is like Set, but adds an item to the list at keys.
func Append(text string, keys []string, item any) (string, error) {
	return edit(text, keys, []any{item}, func(e *editor, existing *hujson.Value) (string, error) {
		list, ok := existing.Value.(*hujson.Array)
		if !ok {
			return "", reason.Errorf(reason.ConfigInvalid, "%s is not a list", strings.Join(keys, "."))
		}
		var last *entry
		if n := len(list.Elements); n > 0 {
			last = &entry{list.Elements[n-1].StartOffset, &list.Elements[n-1]}
		}
		return e.add(existing, last, func(string) string { return inline(item) }), nil
	})
}

// edit calls change on the value at keys, or writes initial there if there is none.
func edit(text string, keys []string, initial any, change func(*editor, *hujson.Value) (string, error)) (string, error) {
	root, syntaxErr := parse(FileName, text)
	if syntaxErr != nil {
		return "", reason.Errorf(syntaxErr.Code, "%s cannot be edited: %s", FileName, syntaxErr.Message)
	}
	e := newEditor(text, root)
	if root == nil {
		if strings.TrimPrefix(text, source.BOM) != "" && !strings.HasSuffix(text, "\n") {
			text += e.newline
		}
		return edit(fmt.Sprintf(`%s{%s  "version": %d%[2]s}%[2]s`, text, e.newline, Version), keys, initial, change)
	}
	node := root
	for depth, key := range keys {
		parent, ok := node.Value.(*hujson.Object)
		if !ok {
			return "", reason.Errorf(reason.ConfigInvalid, "%s is not an object", strings.Join(keys[:depth], "."))
		}
		at := slices.IndexFunc(parent.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == key })
		if at >= 0 {
			node = &parent.Members[at].Value
			continue
		}
		var last *entry
		if n := len(parent.Members); n > 0 {
			last = &entry{parent.Members[n-1].Name.StartOffset, &parent.Members[n-1].Value}
		}
		return e.add(node, last, func(lineStart string) string { return e.member(keys[depth:], initial, lineStart) }), nil
	}
	return change(e, node)
}

// editor splices a file in its own layout.
type editor struct {
	text    string
	newline string
	// step is one level of indentation.
	step string
}

// entry is a member of an object or an item of a list.
type entry struct {
	start int
	value *hujson.Value
}

func newEditor(text string, root *hujson.Value) *editor {
	e := &editor{text: text, newline: "\n", step: "  "}
	if strings.Contains(text, "\r\n") {
		e.newline = "\r\n"
	}
	if root != nil {
		if members := root.Value.(*hujson.Object).Members; len(members) > 0 && e.indent(members[0].Name.StartOffset) != "" {
			e.step = e.indent(members[0].Name.StartOffset)
		}
	}
	return e
}

func (e *editor) splice(start, end int, inserted string) string {
	return e.text[:start] + inserted + e.text[end:]
}

// indent returns the white space that opens the line holding an offset.
func (e *editor) indent(offset int) string {
	line := e.text[strings.LastIndexAny(e.text[:offset], "\r\n")+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// add writes a new last entry in an object or list. render is given the newline
// and indentation of the entry's line, or "" if the container is written on one line.
func (e *editor) add(container *hujson.Value, last *entry, render func(lineStart string) string) string {
	closer := container.EndOffset - 1
	end := len(strings.TrimRight(e.text[:closer], " \t\r\n"))
	if last == nil {
		outer := e.newline + e.indent(container.StartOffset)
		return e.splice(end, closer, outer+e.step+render(outer+e.step)+outer)
	}
	if !strings.ContainsAny(e.text[container.StartOffset:last.start], "\r\n") {
		return e.splice(last.value.EndOffset, last.value.EndOffset, ", "+render(""))
	}
	// The entry goes below any comment that ends the last one's line.
	lineStart := e.newline + e.indent(last.start)
	if trailingComma := last.value.AfterExtra != nil; trailingComma {
		return e.splice(end, end, lineStart+render(lineStart)+",")
	}
	return e.splice(last.value.EndOffset, end, ","+e.text[last.value.EndOffset:end]+lineStart+render(lineStart))
}

// member writes the value under its keys, opening an object for each but the last.
func (e *editor) member(keys []string, value any, lineStart string) string {
	name := inline(keys[0]) + ": "
	switch {
	case len(keys) == 1:
		return name + inline(value)
	case lineStart == "":
		return name + "{ " + e.member(keys[1:], value, "") + " }"
	}
	inner := lineStart + e.step
	return name + "{" + inner + e.member(keys[1:], value, inner) + lineStart + "}"
}

// inline writes a value on one line, spaced as people type it.
func inline(value any) string {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	// Settings are strings, numbers, booleans, and lists and objects of those.
	_ = encoder.Encode(value)
	// Tabs and newlines inside strings are escaped, so these are all layout.
	flat := strings.ReplaceAll(strings.TrimSpace(buffer.String()), "\t", "")
	return strings.NewReplacer("[\n", "[", "\n]", "]", "\n", " ").Replace(flat)
}

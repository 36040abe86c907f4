package jsedit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Value is code to be written: a String, Code, URL, Object, List or Prop.
type Value interface {
	// inline returns the value on one line.
	inline(s Style) string
}

// String is a string literal with this value.
type String string

// Code is written as it is.
type Code string

// URL is a `new URL` of this address.
type URL string

// Object is an object literal. Its items are Props, or Code for anything else.
type Object []Value

// List is an array literal.
type List []Value

// Prop is one property of an object.
type Prop struct {
	Key   string
	Value Value
}

// Expanded is an Object or List that is written with one item a line, even where it would fit on one.
type Expanded struct{ Value }

// Strings returns a list of string literals.
func Strings(values []string) List {
	list := make(List, len(values))
	for i, value := range values {
		list[i] = String(value)
	}
	return list
}

func (v String) inline(s Style) string {
	return string(s.Quote) + Escape(string(v), s.Quote) + string(s.Quote)
}
func (v Code) inline(Style) string   { return string(v) }
func (v URL) inline(s Style) string  { return "new URL(" + String(v).inline(s) + ")" }
func (v List) inline(s Style) string { return "[" + s.join(v) + "]" }
func (v Prop) inline(s Style) string { return s.key(v.Key) + ": " + v.Value.inline(s) }

func (v Object) inline(s Style) string {
	if len(v) == 0 {
		return "{}"
	}
	return "{" + s.Padding + s.join(v) + s.Padding + "}"
}

func (s Style) join(items []Value) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = item.inline(s)
	}
	return strings.Join(parts, ", ")
}

func (s Style) key(name string) string {
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && r != '$' && (i == 0 || !unicode.IsDigit(r)) {
			return String(name).inline(s)
		}
	}
	if name == "" {
		return String(name).inline(s)
	}
	return name
}

// Escape returns the text that gives a value between the given quotes, which may be backticks.
func Escape(value string, quote byte) string {
	var out strings.Builder
	for i, r := range value {
		switch {
		case r == '\\', r == rune(quote), quote == '`' && strings.HasPrefix(value[i:], "${"):
			out.WriteByte('\\')
			out.WriteRune(r)
		case unicode.IsControl(r), r == '\u2028', r == '\u2029':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// lineWidth is Prettier's default.
const lineWidth = 80

// Render writes a value that starts on a line with the given indentation, breaking it where it is too long.
func (s Style) Render(v Value, indent string) string { return s.render(v, indent, len(indent)) }

func (s Style) render(v Value, indent string, column int) string {
	expanded, force := v.(Expanded)
	if force {
		v = expanded.Value
	}
	if prop, ok := v.(Prop); ok {
		label := s.key(prop.Key) + ": "
		return label + s.render(prop.Value, indent, column+len(label))
	}
	line := v.inline(s)
	if !force && !holdsExpanded(v) && column+len(line) < lineWidth && !strings.ContainsAny(line, "\r\n") {
		return line
	}
	switch v := v.(type) {
	case Object:
		return "{" + s.lines(v, indent) + "}"
	case List:
		return "[" + s.lines(v, indent) + "]"
	}
	return line
}

func holdsExpanded(v Value) bool {
	list, _ := v.(List)
	return slices.ContainsFunc(list, func(item Value) bool { _, is := item.(Expanded); return is })
}

func (s Style) lines(items []Value, indent string) string {
	var out strings.Builder
	for i, item := range items {
		out.WriteString(s.Newline + indent + s.Indent + s.Render(item, indent+s.Indent))
		if s.TrailingComma || i < len(items)-1 {
			out.WriteByte(',')
		}
	}
	return out.String() + s.Newline + indent
}

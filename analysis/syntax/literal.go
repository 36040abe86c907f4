package syntax

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
)

// StringValue returns the value of a string literal, or of a template with no substitution.
func (f *File) StringValue(n *Node) (string, bool) {
	isTemplate := n.Kind() == "template_string" && n.Child("template_substitution") == nil
	if n.Kind() != "string" && !isTemplate || n.broken {
		return "", false
	}
	return Unescape(f.Text[n.start+1 : n.end-1]), true
}

// AttributeValue returns the value of a string in a JSX attribute, where entities count and backslashes do not.
func (f *File) AttributeValue(n *Node) string {
	if n.end-n.start < 2 {
		return ""
	}
	return DecodeEntities(f.Text[n.start+1 : n.end-1])
}

// DecodeEntities decodes character references as JSX does: unlike HTML, it needs the semicolon.
func DecodeEntities(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "&")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		end := strings.IndexAny(rest, ";& ")
		if end < 0 || rest[end] != ';' {
			out.WriteByte('&')
			text = rest
			continue
		}
		out.WriteString(html.UnescapeString("&" + rest[:end+1]))
		text = rest[end+1:]
	}
}

// KeyName returns the name of a property key that is not computed.
func (f *File) KeyName(key *Node) (string, bool) {
	switch key.Kind() {
	case "property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "identifier", "number", "default":
		return f.Source(key), true
	}
	return f.StringValue(key)
}

// Unescape gives the value of the text between the quotes of a string or template.
func Unescape(raw string) string {
	if !strings.ContainsAny(raw, "\\\r") {
		return raw
	}
	// Collecting UTF-16 lets two escapes form a surrogate pair.
	var units []uint16
	rest := []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(raw))
	for len(rest) > 0 {
		value, width := rest[0], 1
		if value == '\\' && len(rest) > 1 {
			value, width = escape(rest)
		}
		switch {
		case value > 0xFFFF:
			units = utf16.AppendRune(units, value)
		case value >= 0:
			units = append(units, uint16(value))
		}
		rest = rest[width:]
	}
	return string(utf16.Decode(units))
}

// escape reads the escape that text starts with. A line continuation has the value -1.
func escape(text []rune) (value rune, width int) {
	if i := strings.IndexRune("nrtbfv0", text[1]); i >= 0 {
		return rune("\n\r\t\b\f\v\x00"[i]), 2
	}
	digits, width := "", 2
	switch head := string(text[:min(len(text), 12)]); {
	case text[1] == '\n':
		return -1, 2
	case strings.HasPrefix(head, `\u{`) && strings.Contains(head, "}"):
		digits, _, _ = strings.Cut(head[3:], "}")
		width = len(digits) + 4
	case text[1] == 'u' && len(text) >= 6:
		digits, width = string(text[2:6]), 6
	case text[1] == 'x' && len(text) >= 4:
		digits, width = string(text[2:4]), 4
	}
	if code, err := strconv.ParseUint(digits, 16, 21); err == nil {
		return rune(code), width
	}
	return text[1], 2
}

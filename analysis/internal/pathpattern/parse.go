package pathpattern

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// part is literal text, which has only a prefix, or a parameter with the text that comes and goes with it.
type part struct {
	prefix, name, pattern, suffix, modifier string
}

func (p part) expression() string {
	prefix, suffix := regexp.QuoteMeta(p.prefix), regexp.QuoteMeta(p.suffix)
	switch {
	case p.name == "":
		return "(?:" + prefix + suffix + ")" + p.modifier
	case p.modifier != "*" && p.modifier != "+":
		return "(?:" + prefix + "(" + p.pattern + ")" + suffix + ")" + p.modifier
	}
	one := "(?:" + p.pattern + ")"
	repeated := "(?:" + prefix + "(" + one + "(?:" + suffix + prefix + one + ")*)" + suffix + ")"
	if p.modifier == "*" {
		return repeated + "?"
	}
	return repeated
}

type parser struct {
	rest    string
	unnamed int
}

func parse(source string) ([]part, error) {
	p := &parser{rest: source}
	var parts []part
	for p.rest != "" {
		text := p.text()
		var next part
		var err error
		switch {
		case p.rest == "":
		case p.take("{"):
			next, err = p.braced()
		case p.at(":("):
			if strings.HasSuffix(text, "/") || strings.HasSuffix(text, ".") {
				text, next.prefix = text[:len(text)-1], text[len(text)-1:]
			}
			err = p.parameter(&next)
		default:
			err = fmt.Errorf("unexpected %q", p.rest[:1])
		}
		if err != nil {
			return nil, err
		}
		if p.at("*+?") {
			next.modifier, p.rest = p.rest[:1], p.rest[1:]
		}
		parts = append(parts, part{prefix: text}, next)
	}
	return parts, nil
}

func (p *parser) at(set string) bool { return p.rest != "" && strings.IndexByte(set, p.rest[0]) >= 0 }

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) text() string {
	var text []byte
	for p.rest != "" && !p.at(":({}*+?") {
		if p.rest[0] == '\\' && len(p.rest) > 1 {
			p.rest = p.rest[1:]
		}
		text, p.rest = append(text, p.rest[0]), p.rest[1:]
	}
	return string(text)
}

func (p *parser) braced() (part, error) {
	braced := part{prefix: p.text()}
	if err := p.parameter(&braced); err != nil {
		return braced, err
	}
	if braced.suffix = p.text(); !p.take("}") {
		return braced, errors.New("unclosed {")
	}
	return braced, nil
}

func (p *parser) parameter(into *part) (err error) {
	if p.take(":") {
		if into.name = leadingName(p.rest); into.name == "" {
			return errors.New("a parameter has no name")
		}
		p.take(into.name)
	}
	if strings.HasPrefix(p.rest, "(") {
		if into.pattern, p.rest, err = cutGroup(p.rest); into.name == "" {
			into.name = strconv.Itoa(p.unnamed)
			p.unnamed++
		}
	}
	into.pattern = cmp.Or(into.pattern, "[^/#?]+?")
	return err
}

func leadingName(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))]
}

// cutGroup splits "(expression)rest". Inner groups may not capture, since parameters are found by position.
func cutGroup(text string) (expression, rest string, err error) {
	if !strings.HasPrefix(text, "(") || strings.HasPrefix(text, "(?") || strings.HasPrefix(text, "()") {
		return "", "", errors.New("a group is empty or starts with ?")
	}
	for i, depth := 1, 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			if depth++; !strings.HasPrefix(text[i+1:], "?") {
				return "", "", errors.New("a group captures inside another")
			}
		case ')':
			if depth--; depth == 0 {
				return text[1:i], text[i+1:], nil
			}
		}
	}
	return "", "", errors.New("unclosed (")
}

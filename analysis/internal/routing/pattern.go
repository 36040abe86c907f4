// Package routing matches URL paths against the bracket patterns that file-based routers share,
// such as /blog/[slug]. It knows no framework: a Dialect says how one spells them.
package routing

import (
	"cmp"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
)

// Kind says what a segment matches. A router tries the lesser of two kinds first.
type Kind uint8

// The kinds.
const (
	Fixed Kind = iota
	// Mixed has parameters among fixed text, as in post-[id].
	Mixed
	// One is a parameter that takes one segment.
	One
	// Rest takes one segment or more, and OptionalRest any number.
	Rest
	OptionalRest
)

// Dialect holds the ways in which frameworks differ.
type Dialect struct {
	// Mixed allows parameters within a segment.
	Mixed bool
	// RestIsOptional makes [...name] take no segment too. Otherwise that is spelt [[...name]].
	RestIsOptional bool
}

// Segment is one part of a pattern.
type Segment struct {
	// Text is the segment as written.
	Text string
	Kind Kind
}

// Segment reads the name of a folder or file.
func (d Dialect) Segment(name string) Segment {
	bracketed := strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]")
	switch {
	case bracketed && strings.HasPrefix(name, "[[..."):
		return Segment{name, OptionalRest}
	case d.Mixed && len(pieces(name)) > 1 && (!bracketed || len(pieces(name)) > 3):
		return Segment{name, Mixed}
	case !bracketed:
		return Segment{name, Fixed}
	case !strings.HasPrefix(name, "[..."):
		return Segment{name, One}
	case d.RestIsOptional:
		return Segment{name, OptionalRest}
	}
	return Segment{name, Rest}
}

// Name returns the name of a segment that is one parameter.
func (s Segment) Name() string { return strings.Trim(s.Text, "[].") }

// pieces splits a segment into fixed texts, at the even places, and the names of the parameters between them.
func pieces(text string) (found []string) {
	for {
		before, rest, _ := strings.Cut(text, "[")
		name, after, closed := strings.Cut(rest, "]")
		if !closed {
			return append(found, text)
		}
		found, text = append(found, before, strings.TrimPrefix(name, "...")), after
	}
}

// Pattern is the shape of a route's URL paths.
type Pattern []Segment

// Parse reads a pattern such as /blog/[slug].
func (d Dialect) Parse(text string) Pattern {
	var pattern Pattern
	for _, name := range Split(text) {
		pattern = append(pattern, d.Segment(name))
	}
	return pattern
}

// Split returns the segments of a URL path.
func Split(urlPath string) []string {
	segments := make([]string, 0, strings.Count(urlPath, "/")+1)
	for segment := range strings.SplitSeq(urlPath, "/") {
		if segment != "" {
			segments = append(segments, segment)
		}
	}
	return segments
}

func (p Pattern) String() string {
	var text strings.Builder
	for _, segment := range p {
		text.WriteString("/" + segment.Text)
	}
	return cmp.Or(text.String(), "/")
}

// Dynamic reports whether the pattern takes parameters.
func (p Pattern) Dynamic() bool {
	return slices.ContainsFunc(p, func(s Segment) bool { return s.Kind != Fixed })
}

// Compare orders patterns as a router tries them: segment by segment, the more particular first.
func Compare(a, b Pattern) int {
	return slices.CompareFunc(a, b, func(x, y Segment) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Text, y.Text))
	})
}

// Parameters maps the name of each parameter to the segments that it takes.
type Parameters map[string][]string

// Match returns what the parameters take of a path's segments, if the pattern fits them.
func (p Pattern) Match(segments []string) (Parameters, bool) {
	if !p.match(segments, nil) {
		return nil, false
	}
	found := Parameters{}
	return found, p.match(segments, found)
}

func (p Pattern) match(segments []string, found Parameters) bool {
	for i, segment := range p {
		if segment.isMixedRest() {
			return i < len(segments) && p[i:].matchMixedRest(segments[i:], found)
		}
		if segment.Kind >= Rest && slices.ContainsFunc(p[i+1:], Segment.takesSeveral) {
			return i <= len(segments) && p[i:].matchRests(segments[i:], found)
		}
		if segment.Kind >= Rest {
			// Whatever follows a rest parameter takes one segment each, so its length is settled.
			end := len(segments) - (len(p) - i - 1)
			if end < i || end == i && segment.Kind == Rest {
				return false
			}
			found.take(segment.Name(), segments[i:end])
			return p[i+1:].match(segments[end:], found)
		}
		if i >= len(segments) || !segment.match(segments[i:i+1], found) {
			return false
		}
	}
	return len(segments) == len(p)
}

// matchRests matches a pattern that starts with one of several rest parameters.
// It takes as little as it can, and nothing only as a last resort.
func (p Pattern) matchRests(segments []string, found Parameters) bool {
	for round := 1; round <= len(segments)+1; round++ {
		if end := round % (len(segments) + 1); (end > 0 || p[0].Kind == OptionalRest) && p[1:].match(segments[end:], nil) {
			found.take(p[0].Name(), segments[:end])
			return found == nil || p[1:].match(segments[end:], found)
		}
	}
	return false
}

// isMixedRest picks a segment such as [...slug].png, whose parameter may hold slashes.
func (s Segment) isMixedRest() bool { return s.Kind == Mixed && strings.Contains(s.Text, "[...") }

func (s Segment) takesSeveral() bool { return s.Kind >= Rest || s.isMixedRest() }

// matchMixedRest matches a pattern that starts with such a segment, which takes as little as it can.
func (p Pattern) matchMixedRest(segments []string, found Parameters) bool {
	for end := 1; end <= len(segments); end++ {
		if joined := []string{strings.Join(segments[:end], "/")}; p[0].match(joined, nil) && p[1:].match(segments[end:], nil) {
			return found == nil || p[0].match(joined, found) && p[1:].match(segments[end:], found)
		}
	}
	return false
}

func (s Segment) match(one []string, found Parameters) bool {
	switch s.Kind {
	case Fixed:
		return s.Text == one[0]
	case One:
		found.take(s.Name(), one)
		return true
	}
	parts := pieces(s.Text)
	rest, ok := strings.CutPrefix(one[0], parts[0])
	for i := 1; ok && i < len(parts); i += 2 {
		// A parameter takes as little as it can, but for the last, which takes all up to the closing text.
		var value string
		if i == len(parts)-2 {
			value, ok = strings.CutSuffix(rest, parts[i+1])
		} else {
			value, rest, ok = strings.Cut(rest, parts[i+1])
		}
		ok = ok && (value != "" || strings.Contains(s.Text, "[..."+parts[i]+"]"))
		found.take(parts[i], []string{value})
	}
	return ok
}

func (p Parameters) take(name string, segments []string) {
	if p != nil {
		p[name] = segments
	}
}

// Unknown returns parameters that stand for any URL of the pattern.
func (p Pattern) Unknown() Parameters {
	found := Parameters{}
	for _, segment := range p {
		if segment.Kind == Mixed {
			for i, parts := 1, pieces(segment.Text); i < len(parts); i += 2 {
				found[parts[i]] = []string{facts.Hole}
			}
		} else if segment.Kind != Fixed {
			found[segment.Name()] = []string{facts.Hole}
		}
	}
	return found
}

// Fill returns the path that parameters make. It reports false if one that must take something is not given.
func (p Pattern) Fill(parameters Parameters) (string, bool) {
	var segments []string
	for _, segment := range p {
		switch given := parameters[segment.Name()]; {
		case segment.Kind == Fixed:
			segments = append(segments, segment.Text)
		case segment.Kind == Mixed:
			parts := pieces(segment.Text)
			for i := 1; i < len(parts); i += 2 {
				parts[i] = strings.Join(parameters[parts[i]], "/")
			}
			segments = append(segments, strings.Join(parts, ""))
		case len(given) == 0 && segment.Kind != OptionalRest:
			return "", false
		default:
			segments = append(segments, given...)
		}
	}
	return "/" + strings.Join(segments, "/"), true
}

// Locale names the parameter that holds the language, or gives "".
func (p Pattern) Locale() string {
	for _, segment := range p {
		if segment.Kind == One && slices.Contains([]string{"locale", "lang", "language", "lng"}, strings.ToLower(segment.Name())) {
			return segment.Name()
		}
	}
	return ""
}

// Package pathpattern matches URL paths against the patterns of next.config,
// middleware matchers and vercel.json, whose syntax is that of path-to-regexp 6.
package pathpattern

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// backtrackLimit ends a look-around expression that would otherwise backtrack for years.
const backtrackLimit = 250 * time.Millisecond

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	names []string
	// prefix is the literal start of every match, which rules out most paths cheaply.
	prefix string
	// One of these is set: the linear engine unless the expression needs look-around.
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// Compile reads the source of a redirect, rewrite or header rule. As in
// Next.js, letter case is ignored and a path may have a trailing slash.
func Compile(source string) (*Pattern, error) { return compile(source, "(?i)") }

// CompileCaseSensitive is Compile for middleware matchers, where letter case counts.
func CompileCaseSensitive(source string) (*Pattern, error) { return compile(source, "") }

func compile(source, flags string) (*Pattern, error) {
	parts, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("pattern %q: %w", source, err)
	}
	var expression strings.Builder
	var names []string
	for _, part := range parts {
		expression.WriteString(part.expression())
		if part.name != "" {
			names = append(names, part.name)
		}
	}
	pattern, err := Regexp(flags + "^" + expression.String() + "/?$")
	if err != nil {
		return nil, fmt.Errorf("pattern %q: %w", source, err)
	}
	if pattern.groupCount() != len(names) {
		return nil, fmt.Errorf("pattern %q: a group holds a named group or an unbalanced bracket", source)
	}
	if pattern.names = names; len(parts) > 0 {
		pattern.prefix = parts[0].prefix
	}
	return pattern, nil
}

// Regexp compiles a plain, unanchored regular expression in the dialect of JavaScript or PCRE.
func Regexp(expression string) (*Pattern, error) {
	if linear, err := regexp.Compile(expression); err == nil {
		return &Pattern{linear: linear}, nil
	}
	backtracking, err := regexp2.Compile(expression, regexp2.RE2)
	if err != nil {
		return nil, err
	}
	backtracking.MatchTimeout = backtrackLimit
	return &Pattern{backtracking: backtracking}, nil
}

// Match reports whether a path, without its query, matches, and gives the
// parameters. A repeated one keeps its slashes, and unnamed ones are "0", "1"
// and so on. If matching takes too long the path may match: the answer is true with a nil map.
func (p *Pattern) Match(path string) (map[string]string, bool) {
	if len(path) < len(p.prefix) || !strings.EqualFold(path[:len(p.prefix)], p.prefix) {
		return nil, false
	}
	groups, err := p.groups(path)
	if groups == nil {
		return nil, err != nil
	}
	params := make(map[string]string, len(p.names))
	for i, name := range p.names {
		params[name] = groups[i+1]
	}
	return params, true
}

func (p *Pattern) groupCount() int {
	if p.linear != nil {
		return p.linear.NumSubexp()
	}
	return len(p.backtracking.GetGroupNumbers()) - 1
}

func (p *Pattern) groups(path string) ([]string, error) {
	if p.linear != nil {
		return p.linear.FindStringSubmatch(path), nil
	}
	match, err := p.backtracking.FindStringMatch(path)
	if match == nil {
		return nil, err
	}
	var groups []string
	for _, group := range match.Groups() {
		groups = append(groups, group.String())
	}
	return groups, nil
}

// Expand fills a destination's parameters. One that matched nothing takes its
// slash with it, and a colon that names no parameter, as in a port, stays.
func Expand(destination string, params map[string]string) string {
	var out []byte
	for rest := destination; rest != ""; {
		name := ""
		if rest[0] == ':' {
			name = leadingName(rest[1:])
		}
		value, ok := params[name]
		if !ok {
			out, rest = append(out, rest[0]), rest[1:]
			continue
		}
		rest = rest[1+len(name):]
		if _, after, err := cutGroup(rest); err == nil {
			rest = after
		}
		// A "?" that is followed by a name starts the query.
		if strings.HasPrefix(rest, "*") || strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, "?") && leadingName(rest[1:]) == "" {
			rest = rest[1:]
		}
		if last := len(out) - 1; value == "" && last >= 0 && out[last] == '/' && (last > 0 || strings.HasPrefix(rest, "/")) {
			out = out[:last]
		}
		out = append(out, value...)
	}
	return string(out)
}

package walk

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"geo-lsp/analysis/source"
)

// pattern is one line of an ignore file, as gitignore(5) has it. The libraries
// for the format differ from git on `**`, on negated classes and on folders.
type pattern struct {
	// dir is the folder of the ignore file, with a final slash unless it is the root.
	dir string
	// A pattern is a plain name, the end of one, or else an expression.
	literal    string
	expression *regexp.Regexp

	negated, onlyDirs, anchored, isSuffix, ignoreCase bool
}

// ruleFile is the text of an ignore file, with what its meaning depends on.
type ruleFile struct {
	text, dir  string
	ignoreCase bool
}

// parsed spares each question about one path from compiling all the rules above it again.
var parsed = struct {
	sync.Mutex
	files map[ruleFile][]pattern
}{files: map[ruleFile][]pattern{}}

// patterns gives a list that is shared, so no one may change it.
func (f ruleFile) patterns() []pattern {
	const mostKept = 500
	parsed.Lock()
	defer parsed.Unlock()
	patterns, known := parsed.files[f]
	if !known {
		if len(parsed.files) == mostKept {
			clear(parsed.files)
		}
		patterns = f.parse()
		parsed.files[f] = patterns
	}
	return patterns
}

func (f ruleFile) parse() (patterns []pattern) {
	for line := range strings.Lines(strings.TrimPrefix(f.text, source.BOM)) {
		line = trimSpaces(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line == "" || line[0] == '#' {
			continue
		}
		p := pattern{dir: asBytes(strings.TrimPrefix(f.dir+"/", "./")), ignoreCase: f.ignoreCase}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.onlyDirs = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		if p.compile(strings.TrimPrefix(line, "/")) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

// trimSpaces drops the spaces at the end that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

const wildcards = `*?[\`

// compile reports false for a pattern that matches nothing.
func (p *pattern) compile(glob string) bool {
	p.literal = glob
	if !p.anchored {
		p.literal, p.isSuffix = strings.CutPrefix(glob, "*")
	}
	if !strings.ContainsAny(p.literal, wildcards) {
		p.literal = asBytes(p.literal)
		return glob != ""
	}
	body, ok := translate(asBytes(glob))
	flags := "(?s)"
	if p.ignoreCase {
		flags = "(?is)"
	}
	var err error
	p.expression, err = regexp.Compile(flags + "^" + body + "$")
	return ok && err == nil
}

// matches takes a path and its last name as asBytes gives them.
func (p *pattern) matches(name, base string, isDir bool) bool {
	if p.onlyDirs && !isDir {
		return false
	}
	subject := base
	if p.anchored {
		subject = name[len(p.dir):]
	}
	if p.expression != nil {
		return p.expression.MatchString(subject)
	}
	if p.isSuffix {
		subject = subject[max(len(subject)-len(p.literal), 0):]
	}
	return subject == p.literal || p.ignoreCase && strings.EqualFold(subject, p.literal)
}

// asBytes makes each byte past ASCII a character that has no other case, since git matches bytes.
func asBytes(text string) string {
	const privateUse = 0xE000
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x80 }) {
		return text
	}
	characters := make([]rune, len(text))
	for i, b := range []byte(text) {
		if characters[i] = rune(b); b >= 0x80 {
			characters[i] += privateUse
		}
	}
	return string(characters)
}

// translate turns a glob into a regular expression, which no pattern can make slow.
func translate(glob string) (expression string, ok bool) {
	var out strings.Builder
	// git compares the part before the first wildcard by itself, so stars right after it count as leading.
	first := strings.IndexAny(glob, wildcards)
	for rest := glob; rest != ""; {
		at, piece := len(glob)-len(rest), ""
		switch rest[0] {
		case '*':
			piece, rest = translateStars(rest, at == first || glob[at-1] == '/')
		case '?':
			piece, rest = "[^/]", rest[1:]
		case '[':
			piece, rest = translateClass([]rune(rest[1:]))
		case '\\':
			if rest = rest[1:]; rest == "" {
				return "", false
			}
			fallthrough
		default:
			_, size := utf8.DecodeRuneInString(rest)
			piece, rest = regexp.QuoteMeta(rest[:size]), rest[size:]
		}
		if piece == "" {
			return "", false
		}
		out.WriteString(piece)
	}
	return out.String(), true
}

func translateStars(glob string, startsSegment bool) (expression, rest string) {
	rest = strings.TrimLeft(glob, "*")
	switch {
	case !startsSegment || len(glob)-len(rest) == 1:
	case rest == "" || strings.HasPrefix(rest, `\/`):
		return ".*", rest
	case rest[0] == '/':
		return "(?:.*/)?", rest[1:]
	}
	return "[^/]*", rest
}

var namedClass = regexp.MustCompile(`^\[:[^\]]*:\]`)

// translateClass reads what follows a "[". The expression is "" if the class is malformed or can match nothing.
func translateClass(glob []rune) (expression, rest string) {
	negated := len(glob) > 0 && (glob[0] == '!' || glob[0] == '^')
	if negated {
		glob = glob[1:]
	}
	next := func() (r rune) {
		if glob[0] == '\\' && len(glob) > 1 {
			glob = glob[1:]
		}
		r, glob = glob[0], glob[1:]
		return r
	}
	var members class
	for isFirst := true; len(glob) > 0 && (isFirst || glob[0] != ']'); isFirst = false {
		if name := namedClass.FindString(string(glob[:min(len(glob), len("[:xdigit:]"))])); name != "" {
			known, err := regexp.Compile("[" + name + "]")
			if err != nil {
				return "", ""
			}
			members = append(members, func(r rune) bool { return known.MatchString(string(r)) })
			glob = glob[len([]rune(name)):]
			continue
		}
		low := next()
		high := low
		if len(glob) > 1 && glob[0] == '-' && glob[1] != ']' {
			glob = glob[1:]
			high = max(low, next())
		}
		members = append(members, func(r rune) bool { return low <= r && r <= high })
	}
	if len(glob) == 0 {
		return "", ""
	}
	return members.expression(negated), string(glob[1:])
}

// class holds the tests of which a character must pass one.
type class []func(rune) bool

// expression spells out every byte, so that no range takes in the slash.
func (c class) expression(negated bool) string {
	var listed strings.Builder
	for b := 1; b <= 0xff; b++ {
		character := asBytes(string([]byte{byte(b)}))
		if b != '/' && slices.ContainsFunc(c, func(holds func(rune) bool) bool { return holds([]rune(character)[0]) }) {
			listed.WriteString(strings.ReplaceAll(regexp.QuoteMeta(character), "-", `\-`))
		}
	}
	switch {
	case negated:
		return "[^/" + listed.String() + "]"
	case listed.Len() == 0:
		return ""
	}
	return "[" + listed.String() + "]"
}

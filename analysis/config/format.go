package config

import (
	"regexp"
	"strings"
	"sync"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/text/language"
)

// format is a sort of string.
type format struct {
	expectation string
	// pattern is as much of the format as a JSON Schema can state.
	pattern  string
	compiled func() *regexp.Regexp
	// refine judges the rest, and returns the usual spelling. It may be nil.
	refine func(string) (string, bool)
}

func newFormat(expectation, pattern string, refine func(string) (string, bool)) *format {
	return &format{expectation, pattern, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), refine}
}

func (f *format) normalize(text string) (string, bool) {
	if !f.compiled().MatchString(text) {
		return "", false
	}
	if f.refine == nil {
		return text, true
	}
	return f.refine(text)
}

const httpPrefix = `^[hH][tT][tT][pP][sS]?://`

var (
	originFormat = newFormat(`a scheme and host with no path, such as "https://example.com"`,
		httpPrefix+`[^/\\?#@*\s]+/?$`, normalOrigin)
	serveURLFormat = newFormat(`an address such as "http://127.0.0.1:3100"`,
		httpPrefix+`[^/\\?#@\s]+(/\S*)?$`, func(text string) (string, bool) {
			_, err := whatwg.Parse(text)
			return text, err == nil
		})
	languageFormat = newFormat(`a BCP 47 tag such as "en" or "pt-BR"`,
		`^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$`, func(text string) (string, bool) {
			tag, err := language.Raw.Parse(text)
			return tag.String(), err == nil
		})
	dateFormat = newFormat(`a date such as "2027-06-01"`,
		`^[0-9]{4}-[0-9]{2}-[0-9]{2}$`, func(text string) (string, bool) {
			_, err := time.Parse(time.DateOnly, text)
			return text, err == nil
		})
	routeFormat  = newFormat(`a URL path or pattern such as "/admin/**"`, `^(/|\*\*)`, nil)
	scriptFormat = newFormat(`a URL or pattern such as "https://cdn.example.com/**"`, `^\S+$`, nil)
	appIDFormat  = newFormat(`a team id and bundle id such as "ABCDE12345.com.example.app"`,
		`^[A-Z0-9]{10}\.[A-Za-z0-9.*-]+$`, nil)
	packageFormat = newFormat(`a package name such as "com.example.app"`,
		`^[A-Za-z][A-Za-z0-9_]*(\.[A-Za-z][A-Za-z0-9_]*)+$`, nil)
	fingerprintFormat = newFormat("32 pairs of hexadecimal digits with colons between them",
		`^[0-9A-Fa-f]{2}(:[0-9A-Fa-f]{2}){31}$`, func(text string) (string, bool) { return strings.ToUpper(text), true })
)

// ParseOrigin reads an origin that is given elsewhere as it would read site.origin.
func ParseOrigin(text string) (origin string, ok bool) { return originFormat.normalize(text) }

// normalOrigin spells an origin as a browser would: lower case, in ASCII, with no default port.
func normalOrigin(text string) (string, bool) {
	parsed, err := whatwg.Parse(text)
	if err != nil {
		return "", false
	}
	return parsed.Protocol() + "//" + parsed.Host(), true
}

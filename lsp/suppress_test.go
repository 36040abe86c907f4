package lsp

import (
	"strings"
	"testing"

	"geo-lsp/analysis/syntax"
)

func TestScriptCommentFormat(t *testing.T) {
	// The comment would go above the line that starts at the bar.
	for marked, want := range map[string]string{
		"|export const a = 1":                         "// %s",
		"const a = {\n|  b: 1,\n}":                    "// %s",
		"const a = (\n|  <html />\n)":                 "// %s",
		"const a = (\n|<html></html>\n)":              "// %s",
		"const a = <a\n|  href='/' />":                "// %s",
		"const a = <p>{b &&\n|  <img />}</p>":         "// %s",
		"const a = <p>\n|  <img />\n</p>":             "{/* %s */}",
		"const a = <>\n|<img />\n</>":                 "{/* %s */}",
		"const a = <p>Some\n|  text <img /></p>":      "{/* %s */}",
		"const a = `\n|  text`":                       "",
		"const a = `text\n|${b}`":                     "",
		"const a = <a class='b\n|  c' href='/'>x</a>": "",
	} {
		before, after, _ := strings.Cut(marked, "|")
		if got := scriptCommentFormat(syntax.Parse("a.tsx", before+after), len(before)); got != want {
			t.Errorf("%q: got %q, want %q", marked, got, want)
		}
	}
}

func TestRoutePattern(t *testing.T) {
	for routes, want := range map[string]string{
		"/docs/admin/":                       "/docs/admin",
		"/docs/admin /docs/admin/users/[id]": "/docs/admin/**",
		"/docs/admin/a /docs/administration": "",
		"/docs":                              "",
		"/":                                  "",
		"":                                   "",
	} {
		if got := routePattern(strings.Fields(routes), "/docs"); got != want {
			t.Errorf("%q: got %q, want %q", routes, got, want)
		}
	}
}

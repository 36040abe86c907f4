package rules_test

import (
	"testing"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/rules"
)

func TestLocate(t *testing.T) {
	const hole = facts.Hole
	for _, test := range []struct {
		url, basePath string
		want          rules.Address
	}{
		{"HTTPS://Example.com:443/A?b#c", "", rules.Address{Origin: "https://example.com", Path: "/A?b"}},
		{"http://example.com:8080", "", rules.Address{Origin: "http://example.com:8080", Path: "/"}},
		{"https://example.com?a", "", rules.Address{Origin: "https://example.com", Path: "/?a"}},
		{"//example.com/a", "", rules.Address{Origin: "https://example.com", Path: "/a", Relative: true}},
		{"../a b", "", rules.Address{Path: "/a%20b", Relative: true}},
		{"mailto:a@example.com", "", rules.Address{Origin: "mailto:"}},
		{hole + "/a", "", rules.Address{Path: "/a"}},
		{hole + "/a", "/docs", rules.Address{Path: "/docs/a"}},
		{hole + "/docs/a", "/docs", rules.Address{Path: "/docs/a"}},
		{"https://" + hole + "/a", "", rules.Address{Path: "/a"}},
		{"https://example.com/" + hole, "", rules.Address{Origin: "https://example.com"}},
		{"https://example.com" + hole, "", rules.Address{}},
		{hole + "a", "", rules.Address{}},
		{"/a/" + hole, "", rules.Address{Relative: true}},
	} {
		if got := rules.Locate(&facts.Site{BasePath: test.basePath}, facts.Text(test.url), "/blog/post"); got != test.want {
			t.Errorf("Locate(%q) = %+v, want %+v", test.url, got, test.want)
		}
	}
}

func TestRouteKey(t *testing.T) {
	for path, want := range map[string]string{
		"/": "/", "/index.html": "/", "/a/": "/a", "/a.html?b": "/a", "/a/index.htm": "/a",
		"/caf%C3%A9": "/café", "/index": "/index", "/a.pdf": "/a.pdf", "/reindex.html": "/reindex", "/100%": "/100%",
	} {
		if got := rules.RouteKey(path); got != want {
			t.Errorf("RouteKey(%q) = %q, want %q", path, got, want)
		}
	}
}

package pathpattern

import (
	"fmt"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	const none = "no match"
	for _, c := range [][3]string{
		{"/", "/", "map[]"},
		{"/about", "/About/", "map[]"},
		{"/about", "/about/us", none},
		{"/a/:p", "/a/b/c", none},
		{"/a/:p*", "/a", "map[p:]"},
		{"/a/:p*", "/a/b/c", "map[p:b/c]"},
		{"/a/:p*", "/ab", none},
		{"/a/:p+", "/a", none},
		{"/a/:p?", "/a", "map[p:]"},
		{"/:path*", "/", "map[path:]"},
		{`/post/:id(\d{1,})`, "/post/12", "map[id:12]"},
		{`/post/:id(\d{1,})`, "/post/x", none},
		{"/:name.:ext", "/a.txt", "map[ext:txt name:a]"},
		{"/(en|de)/(.*)", "/de/a/b", "map[0:de 1:a/b]"},
		{"/docs{/:page}?", "/docs", "map[page:]"},
		{`/a\(b\)`, "/a(b)", "map[]"},
		{`/((?!api|.*\..*).*)`, "/about", "map[0:about]"},
		{`/((?!api|.*\..*).*)`, "/robots.txt", none},
	} {
		pattern, err := Compile(c[0])
		if err != nil {
			t.Fatal(err)
		}
		got := none
		if params, ok := pattern.Match(c[1]); ok {
			got = fmt.Sprint(params)
		}
		if got != c[2] {
			t.Errorf("%s on %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestLetterCaseCountsForMiddleware(t *testing.T) {
	pattern, _ := CompileCaseSensitive("/about")
	if _, ok := pattern.Match("/About"); ok {
		t.Error("matched")
	}
}

func TestRunawayPatternMayMatch(t *testing.T) {
	pattern, _ := Compile("/((?!x)(?:a|aa)+(?!a)b)")
	if params, ok := pattern.Match("/" + strings.Repeat("a", 80)); !ok || params != nil {
		t.Errorf("got %v, %v", params, ok)
	}
}

func TestMalformedPatterns(t *testing.T) {
	for _, source := range []string{"/a/*", "/:", "/(a", "/(?:a)", "/((a))", "/{a", "/a}", "/([)", "/([)/(])"} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%s compiled", source)
		}
	}
}

func TestExpand(t *testing.T) {
	params := map[string]string{"slug": "a/b", "none": ""}
	for destination, want := range map[string]string{
		"/news/:slug*":                 "/news/a/b",
		"/news/:none*":                 "/news",
		"/:none*":                      "/",
		"/:none*/x":                    "/x",
		"/:slug(.*)?from=:slug":        "/a/b?from=a/b",
		"https://a.test:8080/:slug.md": "https://a.test:8080/a/b.md",
	} {
		if got := Expand(destination, params); got != want {
			t.Errorf("%s: got %s, want %s", destination, got, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`/a/:b(\d+)*{-:c}?/((?!x).*)`, "/a/1/2-c/d")
	f.Fuzz(func(t *testing.T, source, path string) {
		pattern, err := Compile(source)
		if err != nil {
			return
		}
		params, _ := pattern.Match(path)
		for _, value := range params {
			if pattern.linear != nil && !strings.Contains(path, value) {
				t.Fatalf("%q is not part of %q", value, path)
			}
		}
		Expand(source, params)
	})
}

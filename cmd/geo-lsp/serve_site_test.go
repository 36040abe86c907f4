package main

import (
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["servesite"] = serveSiteCommand }

// servesite DIR [PATH=ANSWER...] serves a folder on loopback until the script ends, and sets $URL and $HOST.
// An answer is "noindex" for that header, or "503".
func serveSiteCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: servesite DIR [PATH=ANSWER...]")
	}
	answers := map[string]string{}
	for _, arg := range args[1:] {
		path, answer, _ := strings.Cut(arg, "=")
		answers[path] = answer
	}
	files := http.FileServer(http.Dir(ts.MkAbs(args[0])))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch answers[r.URL.Path] {
		case "503":
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		case "noindex":
			w.Header().Set("X-Robots-Tag", "noindex")
		}
		files.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
	ts.Setenv("HOST", server.Listener.Addr().String())
}

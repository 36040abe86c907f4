package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["lspframes"] = lspFramesCommand }

// lspframes FROM TO writes each line of a file as a message of the Language Server Protocol.
func lspFramesCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: lspframes FROM TO")
	}
	var frames []byte
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		frames = fmt.Appendf(frames, "Content-Length: %d\r\n\r\n%s", len(line), line)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), frames, 0o644))
}

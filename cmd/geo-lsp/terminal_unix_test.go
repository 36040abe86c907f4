//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"geo-lsp/internal/testsite"
)

func startAtTerminal(t *testing.T, args ...string) (*exec.Cmd, *os.File) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "geo-lsp", args...)
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", "FORCE_COLOR=")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	return cmd, terminal
}

func TestATerminalGetsHelpInColour(t *testing.T) {
	cmd, terminal := startAtTerminal(t)
	// Reading ends in an error when the program closes its side.
	output, _ := io.ReadAll(terminal)
	if err := cmd.Wait(); err != nil || !strings.Contains(string(output), "\x1b[1mCommands") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestAnInterruptAtAPromptWritesNothing(t *testing.T) {
	dir := testsite.Write(t, "-- index.html --\n<!doctype html><p>Text\n")
	cmd, terminal := startAtTerminal(t, "init", dir)
	screen := bufio.NewReader(terminal)
	for _, keys := range []string{"https://example.com\n", "\x03"} {
		for text := ""; !strings.HasSuffix(text, "skip:"); {
			var err error
			if text, err = screen.ReadString(':'); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := terminal.WriteString(keys); err != nil {
			t.Fatal(err)
		}
	}
	output, _ := io.ReadAll(screen)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("%v\n%s", err, output)
	}
	if _, err := os.Stat(filepath.Join(dir, "geo.config.json")); err == nil {
		t.Error("the first answer was written")
	}
}

// Package cli is the command line. Each command is a file that registers
// itself; this one holds what they share.
package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/pacing"
	"geo-lsp/analysis/reason"
	"geo-lsp/cmd/geo-lsp/internal/report"
	"geo-lsp/cmd/geo-lsp/internal/style"
)

// jsonVersion is the "version" of every JSON report.
const jsonVersion = report.Version

// cleanupTime is how long after a signal further ones are ignored.
const cleanupTime = 15 * time.Second

// app is one run of the program.
type app struct {
	version string
	stdin   io.Reader
	// stdout takes the report alone. Prompts, progress and errors go to stderr.
	// Both are guarded, so that no text in them can act on a terminal or a CI job.
	stdout, stderr io.Writer
	// rawOut and rawErr are the same streams unguarded, for protocols and for the commands that are meant.
	rawOut, rawErr io.Writer
	// out and err colour text for stdout and stderr.
	out, err style.Palette
	// interactive is set when a person is there to answer a prompt.
	interactive bool
	answers     *bufio.Reader
	// format is the value of --format.
	format string
	// started tells a command's own errors from the parser's complaints about its usage.
	started bool
}

var commands []func(*app) *cobra.Command

// register adds a command. Call it from init.
func register(build func(*app) *cobra.Command) { commands = append(commands, build) }

// Run carries out a command line and returns the exit code. A signal cancels
// the command's context, so that it can end its children and undo its writes.
func Run(version string, args []string) int {
	pacing.Start()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// If that work hangs, a later signal must still be able to end the program.
	context.AfterFunc(ctx, func() { time.AfterFunc(cleanupTime, stop) })
	a := newApp(version, os.Stdin, os.Stdout, os.Stderr)
	return a.run(ctx, a.newRoot(), args)
}

func newApp(version string, stdin io.Reader, stdout, stderr io.Writer) *app {
	out, err := style.For(stdout), style.For(stderr)
	return &app{
		version: version, stdin: stdin, out: out, err: err,
		stdout: style.NewGuard(stdout, out), stderr: style.NewGuard(stderr, err), rawOut: stdout, rawErr: stderr,
		interactive: style.IsTerminal(stdin) && style.IsTerminal(stderr),
	}
}

func (a *app) run(ctx context.Context, root *cobra.Command, args []string) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(a.stderr, "%s\n", debug.Stack())
			code = a.fail(reason.Errorf(reason.InternalError, "internal error: %v", cause))
		}
	}()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitOK
	case !a.started:
		// Parsing may have stopped short of --format.
		a.format = formatIn(args)
		return a.fail(usageError(cmd, "%v", err))
	}
	return a.fail(err)
}

// page returns a writer of laid-out text for stdout.
func (a *app) page() *style.Page { return style.NewPage(a.stdout, a.out) }

func (a *app) wantsJSON() bool { return a.format == formatJSON }

// writeJSON prints a report as the whole of stdout.
func (a *app) writeJSON(value any) error {
	encoder := json.NewEncoder(style.NewJSONGuard(a.rawOut))
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// dirArgument returns the optional DIR at a position among the arguments.
func dirArgument(args []string, position int) string {
	if position < len(args) && args[position] != "" {
		return args[position]
	}
	return "."
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

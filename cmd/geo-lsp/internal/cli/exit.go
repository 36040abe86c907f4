package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/reason"
	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/fixes/terms"
)

// The exit codes.
const (
	exitOK          = 0
	exitFindings    = 1
	exitRefused     = 2
	exitConfig      = 3
	exitRolledBack  = 5
	exitUnverified  = 6
	exitNeedsHuman  = 7
	exitInternal    = 70
	exitInterrupted = 130
)

// exitStatus ends a command that has printed its report, and prints nothing more.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

func exitCodeOf(code reason.Code) int {
	switch code {
	case reason.InternalError:
		return exitInternal
	case reason.ConfigInvalid, reason.ConfigTooNew:
		return exitConfig
	case reason.Interrupted:
		return exitInterrupted
	}
	return exitRefused
}

func usageError(cmd *cobra.Command, format string, args ...any) *reason.Error {
	err := reason.Errorf(reason.Usage, format, args...)
	err.Advice = fmt.Sprintf("Run `%s --help`.", cmd.CommandPath())
	return err
}

// failureJSON is the "error" of a failure's envelope.
type failureJSON struct {
	ReasonCode  reason.Code `json:"reason_code"`
	Message     string      `json:"message"`
	Remediation string      `json:"remediation"`
	Candidates  []string    `json:"candidates,omitempty"`
}

// envelope is the JSON of a failure.
type envelope struct {
	Version int         `json:"version"`
	Error   failureJSON `json:"error"`
}

func envelopeOf(err error) envelope {
	if errors.Is(err, context.Canceled) {
		err = reason.Errorf(reason.Interrupted, "interrupted")
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == os.Stdout.Name() {
		err = reason.Errorf(reason.WriteFailed, "the report cannot be written: %v", failed.Err)
	}
	cause := reason.Of(err)
	failure := failureJSON{ReasonCode: cause.Code, Message: cause.Message, Remediation: cause.Remediation()}
	if refusal, ok := errors.AsType[*terms.Refusal](err); ok {
		failure.Candidates = refusal.Candidates
	}
	return envelope{jsonVersion, failure}
}

// fail reports the error that ended a command, and returns the exit code.
func (a *app) fail(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	failure := envelopeOf(err)
	if !a.wantsJSON() || a.writeJSON(failure) != nil {
		a.printFailure(failure.Error)
	}
	return exitCodeOf(failure.Error.ReasonCode)
}

func (a *app) printFailure(failure failureJSON) {
	fmt.Fprintf(a.stderr, "%s %s\n", a.err.Red("error["+string(failure.ReasonCode)+"]:"), style.CleanBlock(failure.Message))
	for _, candidate := range failure.Candidates {
		fmt.Fprintf(a.stderr, "  - %s\n", style.Clean(candidate))
	}
	fmt.Fprintln(a.stderr, style.CleanBlock(failure.Remediation))
}

package main

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the golden files that scripts compare with")

// scriptCommands are the commands that scripts may use besides testscript's own. Other test files add theirs in init.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits":   exitsCommand,
	"json":    jsonCommand,
	"jsonenv": jsonEnvCommand,
}

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"geo-lsp": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		Cmds:                scriptCommands,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "Test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
			}
			env.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			return nil
		},
	})
}

// exits CODE PROGRAM [ARG...] runs a program and requires its exit code.
func exitsCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// json PATH VALUE [PATH VALUE...] requires that stdout is one JSON value, and holds those values.
func jsonCommand(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) == 0 || len(args)%2 != 0 {
		ts.Fatalf("usage: json PATH VALUE [PATH VALUE...]")
	}
	for i := 0; i < len(args); i += 2 {
		if got := jsonAt(ts, args[i]); (got == args[i+1]) == negated {
			ts.Fatalf("%s is %s, compared with %s", args[i], got, args[i+1])
		}
	}
}

// jsonenv NAME PATH sets a variable to a value of the JSON on stdout.
func jsonEnvCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: jsonenv NAME PATH")
	}
	ts.Setenv(args[0], jsonAt(ts, args[1]))
}

// jsonAt returns a string as it is, and any other value as compact JSON. The
// steps of a path are keys, indexes, "len", and KEY=VALUE for the first item that has it.
func jsonAt(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(path, ".") {
		next, ok := jsonStep(value, step)
		if !ok {
			ts.Fatalf("%s: nothing at %q", path, step)
		}
		value = next
	}
	if text, ok := value.(string); ok {
		return text
	}
	encoded, err := json.Marshal(value)
	ts.Check(err)
	return string(encoded)
}

func jsonStep(value any, step string) (any, bool) {
	if object, ok := value.(map[string]any); ok {
		member, found := object[step]
		return member, found
	}
	list, ok := value.([]any)
	if step == "len" {
		return len(list), ok
	}
	key, wanted, _ := strings.Cut(step, "=")
	for i, item := range list {
		if object, _ := item.(map[string]any); strconv.Itoa(i) == step || object[key] == wanted {
			return item, true
		}
	}
	return nil, false
}

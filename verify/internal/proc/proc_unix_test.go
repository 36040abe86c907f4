//go:build unix

package proc

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// The test binary plays geo-lsp, to be killed, when this names a folder.
const parentVariable = "PROC_TEST_PARENT"

func TestMain(m *testing.M) {
	if dir := os.Getenv(parentVariable); dir != "" {
		<-Start(family(dir, "wait")).Done()
		return
	}
	os.Exit(m.Run())
}

// family is a command whose processes all hold the pipe "alive" open: a child,
// one that ignores SIGTERM and, on Linux, a daemon in a session of its own.
func family(dir, then string) Spec {
	script := `exec 3>alive; sleep 600 & `
	if runtime.GOOS == "linux" {
		script += `(setsid sh -c 'echo >>ready; exec sleep 600' &); `
	} else {
		script += `echo >>ready; `
	}
	script += `(trap '' TERM; echo >>ready; exec sleep 600) & until [ "$(wc -l <ready)" -eq 2 ]; do :; done; echo up >&3; ` + then
	return Spec{Argv: []string{"sh", "-c", script}, Dir: dir, Env: os.Environ()}
}

// watch starts something that runs a family, and returns its pipe once all its members are up.
// The pipe ends when the last of them is gone.
func watch(t *testing.T, start func(dir string)) *os.File {
	t.Helper()
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600); err != nil {
		t.Fatal(err)
	}
	start(dir)
	pipe, err := os.Open(filepath.Join(dir, "alive"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pipe.Close() })
	if line, err := bufio.NewReader(pipe).ReadString('\n'); line != "up\n" {
		t.Fatalf("the family said %q: %v", line, err)
	}
	return pipe
}

func wantGoneAlready(t *testing.T, pipe *os.File) {
	t.Helper()
	fd := int(pipe.Fd())
	if err := syscall.SetNonblock(fd, true); err != nil {
		t.Fatal(err)
	}
	if n, err := syscall.Read(fd, make([]byte, 1)); n != 0 || err != nil {
		t.Errorf("a process survives: reading its pipe gives %d, %v", n, err)
	}
}

func TestStopEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	var p *Process
	pipe := watch(t, func(dir string) { p = Start(family(dir, "wait")) })
	p.Stop()
	wantGoneAlready(t, pipe)
}

func TestNothingOutlivesTheCommand(t *testing.T) {
	t.Parallel()
	var p *Process
	pipe := watch(t, func(dir string) { p = Start(family(dir, "exit 3")) })
	<-p.Done()
	wantGoneAlready(t, pipe)
	if exit := p.Stop(); exit != (Exit{Code: 3}) {
		t.Errorf("the command %s", exit)
	}
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	t.Parallel()
	parent := exec.Command(os.Args[0])
	parent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe := watch(t, func(dir string) {
		parent.Env = append(os.Environ(), parentVariable+"="+dir)
		if err := parent.Start(); err != nil {
			t.Fatal(err)
		}
	})
	if err := syscall.Kill(-parent.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait()
	// A survivor would hold the pipe open until the test times out.
	if _, err := io.ReadAll(pipe); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, argv ...string) (Exit, string) {
	p := Start(Spec{Argv: argv, Dir: t.TempDir(), Env: []string{"ONLY=this"}})
	<-p.Done()
	return p.Stop(), p.Output()
}

func TestArgumentsReachNoShell(t *testing.T) {
	if _, output := run(t, "echo", "$ONLY; *"); output != "$ONLY; *\n" {
		t.Errorf("the output is %q", output)
	}
}

func TestTheEnvironmentIsExactlyTheOneGiven(t *testing.T) {
	if _, output := run(t, "env"); output != "ONLY=this\n" {
		t.Errorf("the environment is %q", output)
	}
}

func TestOutputIsABoundedTail(t *testing.T) {
	_, output := run(t, "sh", "-c", "cat; seq 100000; echo last >&2")
	if len(output) != tailBytes || !strings.HasSuffix(output, "100000\nlast\n") {
		t.Errorf("kept %d bytes, ending %q", len(output), output[max(len(output)-20, 0):])
	}
}

func TestACommandThatCannotStart(t *testing.T) {
	if exit, _ := run(t, "./no-such-program"); !strings.Contains(exit.Failure, "no-such-program") {
		t.Errorf("the command %s", exit)
	}
}

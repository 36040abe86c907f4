package verify

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"geo-lsp/analysis"
)

// cloneWord in a wrapper's arguments stands for the clone's absolute folder.
const cloneWord = "{clone}"

// sandbox is the gate's scratch folder: a clone, and a home folder for its commands.
type sandbox struct{ dir string }

func newSandbox() (*sandbox, error) {
	dir, err := os.MkdirTemp("", "geo-lsp-propose-")
	if err != nil {
		return nil, err
	}
	s := &sandbox{dir}
	return s, os.Mkdir(s.home(), 0o700)
}

func (s *sandbox) clone() string { return filepath.Join(s.dir, "clone") }
func (s *sandbox) home() string  { return filepath.Join(s.dir, "home") }

func (s *sandbox) remove() { _ = os.RemoveAll(s.dir) } // It is in the temporary folder, which the system clears.

// environ lets programs be found and run, and holds none of the job's secrets.
func (s *sandbox) environ() []string {
	env := []string{"HOME=" + s.home(), "CI=1", "NEXT_TELEMETRY_DISABLED=1"}
	for _, name := range []string{"PATH", "LANG", "TZ", "TMPDIR", "SYSTEMROOT", "PATHEXT", "TEMP"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (s *sandbox) wrap(site *analysis.Site, argv []string) []string {
	wrapper := slices.Clone(site.Config.Fix.Sandbox.Wrapper)
	for i, arg := range wrapper {
		wrapper[i] = strings.ReplaceAll(arg, cloneWord, s.clone())
	}
	return append(wrapper, argv...)
}

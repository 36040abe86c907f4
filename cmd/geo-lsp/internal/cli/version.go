package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"
)

func init() { register(newVersionCommand) }

func newVersionCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  argumentsAsInUse,
		RunE: func(*cobra.Command, []string) error {
			if !a.wantsJSON() {
				return a.printVersion()
			}
			return a.writeJSON(struct {
				Version  int    `json:"version"`
				Release  string `json:"release"`
				Go       string `json:"go"`
				Platform string `json:"platform"`
			}{jsonVersion, a.version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH})
		},
	}
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) printVersion() error {
	_, err := fmt.Fprintln(a.stdout, "geo-lsp", a.version)
	return err
}

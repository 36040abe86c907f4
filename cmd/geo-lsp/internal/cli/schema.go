package cli

import (
	"github.com/spf13/cobra"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/frameworks"
	"geo-lsp/cmd/geo-lsp/internal/report"
)

func init() { register(newSchemaCommand) }

func newSchemaCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of " + config.FileName,
		Args:  argumentsAsInUse,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.stdout.Write(config.Schema(report.RuleNames(), frameworks.Names()))
			return err
		},
	}
	// Both formats are the schema itself.
	a.addFormatFlag(cmd)
	return cmd
}

package cli

import (
	"github.com/spf13/cobra"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/rules"
)

func init() { register(newSchemaCommand) }

func newSchemaCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of " + config.FileName,
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.stdout.Write(config.Schema(ruleNames()))
			return err
		},
	}
	// Both formats are the schema itself.
	a.addFormatFlag(cmd)
	return cmd
}

// ruleNames lists each rule's id, followed by the names of its checks.
func ruleNames() []string {
	var names []string
	for _, rule := range rules.Rules() {
		names = append(names, rule.ID)
		for _, check := range rule.Checks {
			names = append(names, check.Name)
		}
	}
	return names
}

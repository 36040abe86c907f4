package cli

import (
	"github.com/spf13/cobra"

	"geo-lsp/cmd/geo-lsp/internal/mcpserver"
)

func init() { register(newMCPCommand) }

const mcpHelp = `Serves the Model Context Protocol on stdin and stdout, with tools to list findings, explain a
route, show what a change does, get a contract and verify one. No tool writes to the site.

An agent cannot allow a command to run. Only the flags below, or GEO_ALLOW_VERIFY_COMMAND=1 and
GEO_ALLOW_SERVE_COMMAND=1 in the server's environment, can.`

func newMCPCommand(a *app) *cobra.Command {
	var allowed authorisations
	cmd := &cobra.Command{
		Use:               "mcp [DIR]",
		Short:             "Offer findings and contracts to an agent, over MCP",
		Long:              mcpHelp,
		Args:              argumentsAsInUse,
		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			consent, err := allowed.consent(cmd)
			if err != nil {
				return err
			}
			dir := dirArgument(args, 0)
			if _, err := locate(dir); err != nil {
				return err
			}
			return mcpserver.Serve(cmd.Context(), mcpserver.Options{
				In: a.stdin, Out: a.rawOut, Version: a.version, Dir: dir, Consent: consent,
				Scan: a.scan, Compare: a.compare, Envelope: func(err error) any { return envelopeOf(err) },
			})
		},
	}
	allowed.addFlags(cmd)
	return cmd
}

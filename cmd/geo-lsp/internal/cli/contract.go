package cli

import (
	"fmt"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/verify/contract"
)

func init() { register(newContractCommand) }

const contractHelp = `States what must change to resolve a finding, where, and what must stay as it is, for a person
or an agent to carry out. It records the site as it is now, so ask before editing.

FINDING_ID is from ` + "`geo-lsp check --all`" + `. The id of a fix gives the contract for that fix.`

func newContractCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "contract FINDING_ID [DIR]",
		Short:   "Hand a finding to a person or an agent",
		Long:    contractHelp,
		Example: "  geo-lsp contract title-missing-0a1b2c3d4e",
		Args:    argumentsAsInUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			issued, err := contract.Issue(cmd.Context(), dirArgument(args, 1), args[0])
			if err != nil {
				return err
			}
			if a.wantsJSON() {
				return a.writeJSON(issued)
			}
			command := shellquote.Join(append([]string{"geo-lsp", "verify", issued.ID}, args[1:]...)...)
			_, err = fmt.Fprint(a.stdout, style.CleanBlock(issued.Markdown(command)))
			return err
		},
	}
	a.addFormatFlag(cmd)
	return cmd
}

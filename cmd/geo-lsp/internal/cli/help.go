package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"geo-lsp/cmd/geo-lsp/internal/style"
)

// printHelp replaces cobra's help, which does not fit its text to the terminal.
func (a *app) printHelp(cmd *cobra.Command, _ []string) {
	page := a.page()
	section := func(heading, body string) {
		page.Gap()
		page.Line(page.Bold(heading))
		if body != "" {
			page.Line(strings.TrimRight(body, "\n"))
		}
	}
	for paragraph := range strings.SplitSeq(cmp.Or(cmd.Long, cmd.Short+"."), "\n\n") {
		page.Gap()
		// An indented paragraph is a table or a command.
		if lines := "\n" + paragraph; strings.Contains(lines, "\n ") || strings.Contains(lines, "\n\t") {
			page.Line(paragraph)
		} else {
			page.Paragraph(0, strings.ReplaceAll(paragraph, "\n", " "))
		}
	}
	if cmd.HasAvailableSubCommands() {
		section("Usage", "  "+cmd.CommandPath()+" COMMAND [flags]")
		section("Commands", "")
	} else {
		section("Usage", "  "+cmd.UseLine())
	}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			const nameWidth = 14
			page.Prose(page.Cyan(style.Pad("  "+child.Name(), nameWidth)), nameWidth, child.Short, style.Plain)
		}
	}
	if cmd.HasExample() {
		section("Examples", cmd.Example)
	}
	section("Flags", cmd.LocalFlags().FlagUsagesWrapped(page.Columns))
	if cmd.HasAvailableSubCommands() {
		page.Gap()
		page.Line("For a command's flags, run ", page.Cyan(cmd.CommandPath()+" COMMAND --help"), ".")
	}
	// Help has no way to fail, and no other place to be written.
	_ = page.Flush()
}

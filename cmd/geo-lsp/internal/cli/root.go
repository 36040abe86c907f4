package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

const rootHelp = `geo-lsp reads a site's source, predicts what search and AI crawlers will be
served, shows the faults and offers fixes that it verifies.

With no command, or with --stdio, it is a language server on stdin and stdout.`

const rootExample = `  geo-lsp check                    find the faults of the site in this folder
  geo-lsp routes --path /pricing   see what crawlers get there, and from where
  geo-lsp fix                      preview the fixes; nothing is written`

func (a *app) newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "geo-lsp",
		Long:          rootHelp,
		Example:       rootExample,
		Args:          rejectUnknownCommand,
		SilenceErrors: true,
		SilenceUsage:  true,

		SuggestionsMinimumDistance: 2,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.rawOut) // For the completion scripts, which hold no text of a site.
	root.SetErr(a.stderr)
	for _, build := range commands {
		root.AddCommand(build(a))
	}
	a.addLanguageServer(root)
	root.SetHelpFunc(a.printHelp)
	addStrictBuiltIns(root)
	a.noteStart(root)
	return root
}

// noteStart records that a command has begun, which is after every check on its usage.
func (a *app) noteStart(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			a.started = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		a.noteStart(child)
	}
}

func rejectUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	message := fmt.Sprintf("unknown command %q", args[0])
	if likely := root.SuggestionsFor(args[0]); len(likely) > 0 {
		message += fmt.Sprintf("; did you mean %q?", likely[0])
	} else if _, err := os.Stat(args[0]); err == nil || strings.Contains(args[0], "://") {
		message += "; to check it, put \"check\" before it"
	}
	return errors.New(message)
}

// argumentsAsInUse names what is missing or left over, where cobra only counts. The optional argument is in brackets, and last.
func argumentsAsInUse(cmd *cobra.Command, args []string) error {
	beforeOptional, _, hasOptional := strings.Cut(cmd.Use, "[")
	required := strings.Fields(beforeOptional)[1:]
	most := len(required)
	if hasOptional {
		most++
	}
	switch {
	case len(args) < len(required):
		return fmt.Errorf("%s is missing; the usage is `%s`", strings.ReplaceAll(required[len(args)], "|", " or "), cmd.UseLine())
	case len(args) > most:
		return fmt.Errorf("%q is one argument too many; the usage is `%s`", args[most], cmd.UseLine())
	}
	return nil
}

// addStrictBuiltIns adds cobra's own commands, which as they come answer an unknown shell or topic with exit code 0.
func addStrictBuiltIns(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short = "Print a completion script for bash, zsh, fish or PowerShell"
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		if topic, rest, _ := root.Find(args); topic == root {
			return rejectUnknownCommand(root, rest)
		}
		return nil
	}
}

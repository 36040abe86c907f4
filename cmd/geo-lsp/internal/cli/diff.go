package cli

import (
	"context"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/changes"
	"geo-lsp/analysis/engine"
	"geo-lsp/analysis/rules"
	"geo-lsp/cmd/geo-lsp/internal/report"
	"geo-lsp/verify/revision"
)

func init() { register(newDiffCommand) }

const diffHelp = `Says what a change does to crawlers: the URLs that are lost, moved or added, the facts
that differ, and the findings that are new or fixed. It compares the working tree with
the commit at which HEAD left --base, and checks nothing out and writes nothing.

It exits 1 if a new finding, such as a lost URL, is at or above --fail-on.`

const diffExample = `  geo-lsp diff
  geo-lsp diff --base HEAD
  geo-lsp diff apps/web --base origin/main --format markdown`

type diffCommand struct {
	*app
	base, failOn string
	all          bool
}

func newDiffCommand(a *app) *cobra.Command {
	c := &diffCommand{app: a}
	cmd := &cobra.Command{
		Use:               "diff [DIR]",
		Short:             "Show what a change does to crawlers, before it is merged",
		Long:              diffHelp,
		Example:           diffExample,
		Args:              argumentsAsInUse,
		ValidArgsFunction: completeFolders,
		RunE:              func(cmd *cobra.Command, args []string) error { return c.diff(cmd.Context(), dirArgument(args, 0)) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&c.base, "base", "", "the branch, tag or commit `REF` to compare with (default: the default branch)")
	a.addFormatFlag(cmd, formatMarkdown, formatGitHub, formatSARIF)
	addFailOnFlag(cmd, &c.failOn)
	flags.BoolVar(&c.all, "all", false, "show every change, however long the report gets")
	return cmd
}

func (c *diffCommand) diff(ctx context.Context, dir string) error {
	compared, err := c.compare(ctx, dir, c.base)
	if err != nil {
		return err
	}
	result := report.NewDiff(compared)
	if err := c.print(result, report.TextOptions{All: c.all, Target: dir}); err != nil {
		return err
	}
	if result.Crashed() {
		return exitStatus(exitInternal)
	}
	if threshold, fails := rules.ParseSeverity(c.failOn); fails && result.Reaches(threshold) {
		return exitStatus(exitFindings)
	}
	return nil
}

// compare refuses what scan does, but for a folder whose sites are all gone.
func (a *app) compare(ctx context.Context, dir, base string) (compared *changes.Report, err error) {
	_, err = a.scanWith(ctx, dir, func(ctx context.Context, dir string) (*engine.Snapshot, error) {
		if compared, err = revision.Compare(ctx, dir, base); err != nil {
			return nil, err
		}
		if len(compared.After.Sites) == 0 && len(compared.GoneSites) > 0 {
			return compared.Before, nil
		}
		return compared.After, nil
	})
	return compared, err
}

// recalling adds to a snapshot the findings about the change since a base.
func (a *app) recalling(ctx context.Context, snap *engine.Snapshot, dir, base string) (*engine.Snapshot, error) {
	compared, err := a.compare(ctx, dir, base)
	if err != nil {
		return nil, err
	}
	return snap.Recalling(ctx, compared.After.Earlier)
}

func (c *diffCommand) print(result *report.Diff, options report.TextOptions) error {
	switch c.format {
	case formatJSON:
		return c.writeJSON(result)
	case formatSARIF:
		return c.writeJSON(result.SARIF(c.version))
	case formatGitHub:
		return result.WriteGitHub(c.rawOut)
	case formatMarkdown:
		return result.WriteMarkdown(c.stdout, options)
	}
	return result.WriteText(c.page(), options)
}

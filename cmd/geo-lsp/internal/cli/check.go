package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/engine"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/remote"
	"geo-lsp/analysis/rules"
	"geo-lsp/cmd/geo-lsp/internal/report"
	"geo-lsp/cmd/geo-lsp/internal/style"
)

func init() { register(newCheckCommand) }

const checkHelp = `Finds the faults of every site in a folder, from source alone. Given a URL, it
scans that running site instead; given a folder and --url, it compares the two.

It exits 1 if a finding is at or above --fail-on.`

const checkExample = `  geo-lsp check
  geo-lsp check apps/web --fail-on medium --format github
  geo-lsp check --write-baseline geo.baseline.json
  geo-lsp check --url http://localhost:3000
  geo-lsp check https://example.com`

type checkCommand struct {
	*app
	failOn                  string
	baseline, writeBaseline string
	rules                   []string
	all                     bool
	url                     string
	bounds                  remote.Options
	// unfetched is what a scan asked for and did not get.
	unfetched []facts.Doubt
}

func newCheckCommand(a *app) *cobra.Command {
	c := &checkCommand{app: a}
	cmd := &cobra.Command{
		Use:               "check [DIR | URL]",
		Short:             "Find what keeps crawlers from reading a site",
		Long:              checkHelp,
		Example:           checkExample,
		Args:              argumentsAsInUse,
		ValidArgsFunction: completeFolders,
		RunE:              func(cmd *cobra.Command, args []string) error { return c.check(cmd, dirArgument(args, 0)) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	a.addFormatFlag(cmd, formatSARIF, formatGitHub)
	addFailOnFlag(cmd, &c.failOn)
	flags.BoolVar(&c.all, "all", false, "show every finding in full, however long the report gets")
	flags.StringArrayVar(&c.rules, "rule", nil, "report only the rule or check with this `ID` (repeatable)")
	flags.StringVar(&c.baseline, "baseline", "", "leave out the findings recorded in `FILE`")
	flags.StringVar(&c.writeBaseline, "write-baseline", "", "record every finding in `FILE` as accepted")
	c.addURLFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
	cmd.MarkFlagsMutuallyExclusive("rule", "write-baseline")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("rule", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return report.RuleNames(), cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}

func (c *checkCommand) check(cmd *cobra.Command, target string) error {
	filter, err := c.filter(cmd)
	if err != nil {
		return err
	}
	snap, err := c.analyze(cmd, target)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("write-baseline") {
		if filter.Baseline, err = c.record(snap); err != nil {
			return err
		}
	}
	result := report.NewCheck(snap, filter)
	result.AddUnfetched(c.unfetched)
	if err := c.print(result, withoutPassword(target)); err != nil {
		return err
	}
	// A check that crashed must not let a build through as if it had passed.
	if result.Crashed() {
		return exitStatus(exitInternal)
	}
	if threshold, fails := rules.ParseSeverity(c.failOn); fails && result.Reaches(threshold) {
		return exitStatus(exitFindings)
	}
	return nil
}

func (c *checkCommand) filter(cmd *cobra.Command) (filter report.Filter, err error) {
	for _, name := range c.rules {
		if err := filter.Keep(name); err != nil {
			return filter, err
		}
	}
	if cmd.Flags().Changed("baseline") {
		filter.Baseline, err = report.ReadBaseline(c.baseline)
	}
	return filter, err
}

func unknownRule(name string) error { return new(report.Filter).Keep(name) }

func (c *checkCommand) record(snap *engine.Snapshot) (*report.Baseline, error) {
	findings := snap.Findings()
	baseline := report.NewBaseline(findings)
	if err := baseline.Write(c.writeBaseline); err != nil {
		return nil, err
	}
	recorded := style.Count(len(findings), "finding")
	fmt.Fprintf(c.stderr, "Recorded %s in %s. Pass it to --baseline.\n", recorded, style.Clean(c.writeBaseline))
	return baseline, nil
}

func (c *checkCommand) print(result *report.CheckReport, target string) error {
	switch c.format {
	case formatJSON:
		return c.writeJSON(result)
	case formatSARIF:
		return c.writeJSON(result.SARIF(c.version))
	case formatGitHub:
		return result.WriteGitHub(c.rawOut)
	}
	return result.WriteText(c.page(), report.TextOptions{All: c.all, Target: target})
}

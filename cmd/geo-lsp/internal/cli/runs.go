package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/fixes/journal"
	"geo-lsp/verify"
)

func init() { register(newRunsCommand) }

type runsJSON struct {
	Version int       `json:"version"`
	Runs    []runJSON `json:"runs"`
	// Unreadable says why records are left out.
	Unreadable []string `json:"unreadable"`
}

type runJSON struct {
	ID          string        `json:"run_id"`
	Started     time.Time     `json:"started"`
	State       journal.State `json:"state"`
	CanRollBack bool          `json:"can_roll_back"`
	Fixes       []fixJSON     `json:"fixes"`
	verify.Activity

	summary string
}

func newRunsCommand(a *app) *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use:   "runs [DIR]",
		Short: "List past runs of fix, newest first, with their evidence",
		Args:  argumentsAsInUse,

		ValidArgsFunction: completeFolders,
		RunE: func(_ *cobra.Command, args []string) error {
			report, err := describeRuns(dirArgument(args, 0), id)
			switch {
			case err != nil:
				return err
			case a.wantsJSON():
				return a.writeJSON(report)
			}
			return printRuns(a.page(), report, id != "")
		},
	}
	cmd.Flags().StringVar(&id, "run", "", "show only the run `RUN_ID`, with its diffs and its commands' output")
	a.addFormatFlag(cmd)
	return cmd
}

func describeRuns(dir, id string) (runsJSON, error) {
	report := runsJSON{Version: jsonVersion, Runs: []runJSON{}, Unreadable: []string{}}
	place, err := locate(dir)
	if err != nil {
		return report, err
	}
	var runs []*verify.Run
	if id != "" {
		run, err := verify.LoadRun(place.Files.Root(), id)
		if err != nil {
			return report, err
		}
		runs = append(runs, run)
	} else if runs, err = verify.Runs(place.Files.Root()); err != nil {
		if len(runs) == 0 {
			return report, err
		}
		report.Unreadable = strings.Split(err.Error(), "\n")
	}
	for _, run := range runs {
		report.Runs = append(report.Runs, runJSON{
			ID: run.ID, Started: run.Started, State: run.State, CanRollBack: run.CanRollBack(),
			Fixes: displayFixes(place.Display, run.Results), Activity: displayActivity(place.Display, run.Activity),
			summary: run.Summary(),
		})
	}
	return report, nil
}

var stateWords = map[journal.State]string{
	journal.Open:      "at work, or interrupted",
	journal.Undoing:   "being rolled back",
	journal.Undone:    "since rolled back",
	journal.Recovered: "interrupted, and since restored",
}

func printRuns(page *style.Page, report runsJSON, inFull bool) error {
	for _, problem := range report.Unreadable {
		page.Prose("", 0, problem, page.Yellow)
	}
	for _, run := range report.Runs {
		page.Gap()
		page.Line(page.Bold(style.Clean(run.ID)), "  ", run.Started.Local().Format(time.DateTime), "  ",
			cmp.Or(run.summary, "no outcome"), "  ", page.Yellow(stateWords[run.State]))
		for _, fix := range run.Fixes {
			if inFull {
				printOutcome(page, fix, true)
			} else {
				printEvidenceLine(page, fix)
			}
		}
		if inFull {
			printActivity(page, run.Activity, true)
		}
	}
	page.Gap()
	if len(report.Runs) == 0 {
		page.Line("No fix has been applied here.")
	} else if !inFull {
		page.Line(page.Dim("`geo-lsp runs --run RUN_ID` shows a run in full, and `geo-lsp fix --rollback RUN_ID` undoes it."))
	}
	return page.Flush()
}

func printEvidenceLine(page *style.Page, fix fixJSON) {
	evidence := []string{"    ", paintWord(page, string(fix.Outcome), 0)}
	if fix.Reason != "" {
		evidence = append(evidence, " (", style.Clean(string(fix.Reason)), ")")
	}
	for _, check := range fix.Checks {
		evidence = append(evidence, "  ", style.Clean(check.Level), " ", paintWord(page, string(check.Result), 0))
	}
	page.Prose("  "+page.Cyan(style.Clean(fix.FixID))+"  ", len(fix.FixID)+4, fix.Title, style.Plain)
	page.Line(evidence...)
}

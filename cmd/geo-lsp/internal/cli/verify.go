package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/fixes/journal"
	"geo-lsp/verify"
	"geo-lsp/verify/contract"
)

func init() { register(newVerifyCommand) }

const verifyHelp = `Judges the files on disk against a contract, whatever their author says of them. Given the id of a
run of fix, it looks again at the fixes that the run left applied_unverified. It edits nothing.
Configured commands run only with your permission, as for fix.

Exit codes: 0 verified, 1 unresolved, 6 applied_unverified, 7 needs_human.`

const verifyExample = `  geo-lsp verify contract-0a1b2c3d4e
  geo-lsp verify contract-0a1b2c3d4e --serve --verify-cmd 'npm test'
  geo-lsp verify 20270101-120000-000000 --serve`

var verdictExits = map[verify.Outcome]exitStatus{
	contract.Unresolved: exitFindings, verify.AppliedUnverified: exitUnverified, verify.NeedsHuman: exitNeedsHuman,
}

func newVerifyCommand(a *app) *cobra.Command {
	var allowed authorisations
	cmd := &cobra.Command{
		Use:     "verify CONTRACT_ID|RUN_ID [DIR]",
		Short:   "Judge the work done under a contract, or a run left unverified",
		Long:    verifyHelp,
		Example: verifyExample,
		Args:    argumentsAsInUse,
		RunE: func(cmd *cobra.Command, args []string) error {
			consent, err := allowed.consent(cmd)
			if err != nil {
				return err
			}
			if !journal.StartOf(args[0]).IsZero() {
				return a.verifyRun(cmd.Context(), dirArgument(args, 1), args[0], consent)
			}
			verdict, err := a.judgeContract(cmd.Context(), dirArgument(args, 1), args[0], consent)
			if err != nil {
				return err
			}
			if a.wantsJSON() {
				err = a.writeJSON(verdict)
			} else {
				err = printVerdict(a.page(), verdict)
			}
			return cmp.Or(err, error(verdictExits[verdict.Outcome]))
		},
	}
	allowed.addFlags(cmd)
	a.addFormatFlag(cmd)
	return cmd
}

// verifyRun reports as fix does.
func (a *app) verifyRun(ctx context.Context, dir, id string, consent verify.Consent) error {
	snap, err := a.scan(ctx, dir)
	if err != nil {
		return err
	}
	retrial, err := verify.PrepareRetrial(snap, id)
	if err == nil && a.interactive {
		consent, err = a.askForConsent(ctx, snap, retrial.Asks, consent)
	}
	if err != nil {
		return err
	}
	progress := a.progress()
	run, err := retrial.Execute(ctx, consent, showEvents(progress))
	progress.clear()
	if err != nil {
		return err
	}
	report := newFixReport()
	report.display, run.Recovered = snap.Display, nil
	report.describeRun(run)
	if err := a.printFixReport(report, dir, nil); err != nil || !report.has(verify.AppliedUnverified) {
		return err
	}
	return exitStatus(exitUnverified)
}

// judgeContract asks about commands only once the source has passed, when they can add something.
func (a *app) judgeContract(ctx context.Context, dir, id string, consent verify.Consent) (*contract.Decision, error) {
	judge := func(consent verify.Consent) (*contract.Decision, error) {
		progress := a.progress()
		defer progress.clear()
		return contract.Verify(ctx, dir, id, consent, showEvents(progress))
	}
	verdict, err := judge(consent)
	if err != nil || !a.interactive || !verdict.Outcome.Stays() {
		return verdict, err
	}
	place, err := locate(dir)
	if err != nil {
		return nil, err
	}
	wider, err := a.askForConsent(ctx, place, verdict.Unasked, consent)
	if err != nil || len(wider.Commands)+len(wider.Servers) == len(consent.Commands)+len(consent.Servers) {
		return verdict, err
	}
	return judge(wider)
}

func printVerdict(page *style.Page, verdict *contract.Decision) error {
	page.Line(page.Bold(style.Clean(verdict.ContractID)), page.Dim("  for "+style.Clean(verdict.FindingID)))
	for _, check := range verdict.Checks {
		page.Prose("  "+check.Level+" "+paintWord(page, string(check.Result), 9), 14, check.Detail, style.Plain)
	}
	for _, passed := range verdict.AlsoPasses {
		page.Prose(page.Green("  also passes "), 14, passed, style.Plain)
	}
	for _, finding := range verdict.Uncovered {
		page.Prose(page.Yellow("  uncovered   "), 14, finding, style.Plain)
	}
	printActivity(page, verdict.Activity, false)
	printServerOutput(page, verdict.Activity, verdict.Checks)
	page.Gap()
	if verdict.Reason == nil {
		page.Line(paintWord(page, string(verdict.Outcome), 0))
		return page.Flush()
	}
	page.Line(paintWord(page, string(verdict.Outcome), 0), " (", string(*verdict.Reason), ")")
	if !slices.ContainsFunc(verdict.Checks, func(c verify.LevelResult) bool { return c.Detail == verdict.Message }) {
		page.Paragraph(2, verdict.Message)
	}
	page.Paragraph(2, *verdict.Remediation)
	if verdict.Outcome == contract.Unresolved {
		page.Line("  ", style.Count(verdict.AttemptsLeft, "attempt"), " left.")
	}
	return page.Flush()
}

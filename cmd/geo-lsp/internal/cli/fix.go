package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/engine"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/fixes"
	"geo-lsp/fixes/journal"
	"geo-lsp/verify"
)

func init() { register(newFixCommand) }

const fixHelp = `Plan the fixes for a site and show their diffs. Nothing is written without --apply.

With --apply, safe fixes are written, and guarded ones once they are approved, by id or at a
prompt. A suggestion is a change that source cannot prove right, and is written only once you
accept it. Each is then verified, and undone if a check fails. geo.config.json only names commands:
they run on a yes, with --verify-cmd and --serve, or with GEO_ALLOW_VERIFY_COMMAND=1 and
GEO_ALLOW_SERVE_COMMAND=1.

Exit codes: 0 done, 2 refused, 5 a fix was rolled back, 6 a fix is applied but unverified.`

const fixExample = `  geo-lsp fix
  geo-lsp fix --apply
  geo-lsp fix --apply --approve G1-0a1b2c3d --serve --verify-cmd 'npm test'
  geo-lsp fix --apply --accept C4-0a1b2c3d --serve
  geo-lsp fix --rollback 20270101-120000-000000`

type fixOptions struct {
	apply                          bool
	approve, accept                []string
	rule, rollback                 string
	allowDirty, allowDefaultBranch bool
	// base is nil unless the change since a ref is judged too.
	base *string
	authorisations
}

func newFixCommand(a *app) *cobra.Command {
	var o fixOptions
	cmd := &cobra.Command{
		Use:     "fix [DIR]",
		Short:   "Preview fixes, apply and verify them, or roll a run back",
		Long:    fixHelp,
		Example: fixExample,
		Args:    argumentsAsInUse,

		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("base") {
				o.base = nil
			}
			switch dir := dirArgument(args, 0); {
			case !cmd.Flags().Changed("rollback"):
				return a.fix(cmd, dir, o)
			case o.apply || len(o.approve)+len(o.accept) > 0:
				return usageError(cmd, "--rollback cannot be combined with --apply, --approve or --accept")
			default:
				return a.rollBack(cmd.Context(), dir, o.rollback)
			}
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.apply, "apply", false, "write the safe and the approved fixes, and verify them")
	addApproveFlag(cmd, &o.approve)
	flags.StringSliceVar(&o.accept, "accept", nil, "accept the suggestion `SUGGESTION_ID` (repeatable)")
	flags.StringVar(&o.rule, "rule", "", "only the fixes for the rule or check `ID`")
	o.base = flags.String("base", "", "also redirect the pages that moved since `REF`, as diff finds them")
	flags.BoolVar(&o.allowDirty, "allow-dirty", false, "edit files that have uncommitted changes")
	flags.BoolVar(&o.allowDefaultBranch, "allow-default-branch", false, "write on the default branch")
	flags.StringVar(&o.rollback, "rollback", "", "undo the run `RUN_ID` to the byte")
	o.addFlags(cmd)
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) fix(cmd *cobra.Command, dir string, o fixOptions) error {
	consent, err := o.consent(cmd)
	if err != nil {
		return err
	}
	consent.AllowDirty, consent.AllowDefaultBranch = o.allowDirty, o.allowDefaultBranch
	if o.rule != "" && !slices.ContainsFunc(rules.All(), o.selects) {
		return unknownRule(o.rule)
	}
	report := newFixReport()
	if err := a.planAndApply(cmd.Context(), report, dir, o, consent); err != nil {
		// A refusal has no report, but an interrupted run must not go unmentioned.
		page := style.NewPage(a.stderr, a.err)
		report.printNotices(page)
		return cmp.Or(err, page.Flush())
	}
	return cmp.Or(a.printFixReport(report, dir, o.base), report.exitStatus())
}

func (a *app) planAndApply(ctx context.Context, report *fixReport, dir string, o fixOptions, consent verify.Consent) error {
	if err := report.noteDeadRuns(dir); err != nil {
		return err
	}
	// A dry run shows the plan that --apply would carry out.
	snap, err := a.scanWith(ctx, dir, verify.ScanToFix)
	if err == nil && o.base != nil {
		snap, err = a.recalling(ctx, snap, dir, *o.base)
	}
	if err != nil {
		return err
	}
	isPassedOver := func(f *engine.Finding) bool { return o.rule != "" && !o.selects(f.Check) }
	findings := slices.DeleteFunc(slices.Clone(snap.Findings()), isPassedOver)
	plans := fixes.NewPlanner(snap).For(findings...)
	chosen, err := verify.Choose(plans, o.approve)
	if err != nil {
		return err
	}
	accepted, err := verify.Accept(plans, o.accept)
	if err != nil {
		return err
	}
	report.describePlans(snap, plans, findings)
	for _, command := range consent.Unmatched(snap) {
		report.Warnings = append(report.Warnings, "--verify-cmd `"+command.String()+"` is not a configured command, so it does not run.")
	}
	if !o.apply {
		for _, old := range verify.OldBuilds(snap, plans.Fixes) {
			report.Warnings = append(report.Warnings, oldBuildWarning(old))
		}
		return nil
	}
	return a.apply(ctx, report, snap, plans, slices.Concat(chosen, accepted), consent)
}

func (o fixOptions) selects(check *rules.Check) bool {
	return strings.EqualFold(check.Rule, o.rule) || strings.EqualFold(check.Name, o.rule)
}

// apply settles every question, then writes and verifies.
func (a *app) apply(
	ctx context.Context, report *fixReport, snap *engine.Snapshot, plans *fixes.Plans, chosen []*fixes.Fix, consent verify.Consent,
) (err error) {
	if a.interactive {
		if chosen, err = a.askAboutFixes(ctx, snap, plans.Offered(), chosen); err != nil {
			return err
		}
	}
	for i, fix := range plans.Fixes {
		report.Fixes[i].Conclude(verify.Skipped, whyLeftOut(fix, chosen))
	}
	if len(chosen) == 0 && len(report.Interrupted) == 0 {
		return nil
	}
	// A suggestion is among the chosen only by --accept or a yes.
	var approved, accepted []*fixes.Fix
	for _, fix := range chosen {
		if fix.Class == rules.Contextual {
			accepted = append(accepted, fix)
		} else {
			approved = append(approved, fix)
		}
	}
	pending, err := verify.Prepare(ctx, snap, approved, accepted...)
	if err == nil && a.interactive {
		consent, err = a.askForConsent(ctx, snap, pending, consent)
		fmt.Fprintln(a.stderr)
	}
	if err != nil {
		return err
	}
	for _, old := range pending.OldBuilds(consent) {
		fmt.Fprintln(a.stderr, a.err.Yellow(style.Clean(oldBuildWarning(old))))
	}
	progress := a.progress()
	run, err := pending.Execute(ctx, consent, showEvents(progress))
	progress.clear()
	if err == nil {
		report.describeRun(run)
	}
	return err
}

func oldBuildWarning(why string) string {
	return why + ", which is no evidence either way. A fix that must be seen on a server stays applied_unverified (" +
		string(reason.ServeOldBuild) + ")."
}

func whyLeftOut(fix *fixes.Fix, chosen []*fixes.Fix) *reason.Error {
	why := reason.Errorf(reason.NotApproved, "a guarded fix needs approval")
	why.Advice = strings.ReplaceAll(why.Remediation(), "FIX_ID", fix.ID)
	if i := slices.IndexFunc(chosen, fix.ConflictsWith); i >= 0 {
		why.Message = "it is the opposite answer to " + chosen[i].ID + ", which was approved"
		why.Advice = "If this is the answer you want, roll the run back and approve " + fix.ID + " instead."
	}
	return why
}

func showEvents(progress *progressLine) func(verify.Event) {
	return func(event verify.Event) {
		if event.Level != 0 {
			event.Message = event.Level.String() + " " + event.Message
		}
		progress.show(event.Message)
	}
}

// noteDeadRuns names the runs that died.
func (r *fixReport) noteDeadRuns(dir string) error {
	place, err := locate(dir)
	if err != nil {
		return err
	}
	r.display = place.Display
	dead, err := journal.Interrupted(place.Files.Root())
	r.Interrupted = orEmpty(dead)
	if err != nil {
		r.Warnings = append(r.Warnings, err.Error()+". "+reason.Of(err).Remediation())
	}
	return nil
}

// locate finds a folder's repository without analysing anything. Only Files and Dir are set.
func locate(dir string) (*engine.Snapshot, error) {
	workspace, err := engine.Open(dir)
	if err != nil {
		return nil, err
	}
	return &engine.Snapshot{Files: workspace.Files(), Dir: workspace.Dir()}, nil
}

func (a *app) rollBack(ctx context.Context, dir, id string) error {
	place, err := locate(dir)
	if err != nil {
		return err
	}
	run, err := verify.Rollback(ctx, place.Files.Root(), id)
	if err != nil {
		return err
	}
	report := newFixReport()
	report.display = place.Display
	report.describeRollback(run)
	for _, name := range run.Files() {
		if _, err := os.Lstat(place.Files.Abs(name)); err != nil {
			report.removed = append(report.removed, place.Display(name))
		}
	}
	if a.wantsJSON() {
		return a.writeJSON(report)
	}
	return report.printRollback(a.page())
}

package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/reason"
	"geo-lsp/cmd/geo-lsp/internal/report"
	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/verify"
)

func init() { register(newProposeCommand) }

const proposeHelp = `Apply the safe and the approved fixes to a fresh clone of HEAD, and make the branch geo/RUN_ID
only if the install and the project's tests pass there and every fix is verified.

It asks nothing and leaves the working tree alone. The tests, fix.sandbox.install and
fix.sandbox.wrapper each need their own --verify-cmd, or GEO_ALLOW_VERIFY_COMMAND=1.

Exit codes: 0 a branch was made or there is nothing to propose, 2 refused, 7 needs_human.`

type proposalJSON struct {
	Version     int                 `json:"version"`
	Outcome     verify.Outcome      `json:"outcome"`
	Reason      *reason.Code        `json:"reason_code"`
	Message     *string             `json:"message"`
	Remediation *string             `json:"remediation"`
	Branch      *string             `json:"branch"`
	Base        string              `json:"base"`
	Commit      *string             `json:"commit"`
	PullRequest *string             `json:"pull_request"`
	Fixes       []fixJSON           `json:"fixes"`
	Findings    []verify.Considered `json:"findings"`
	verify.Activity
}

func newProposeCommand(a *app) *cobra.Command {
	gate := verify.Gate{Scan: a.scan}
	var allowed authorisations
	cmd := &cobra.Command{
		Use:     "propose [DIR]",
		Short:   "Put fixes on a branch, unattended, if they pass the tests in a fresh clone",
		Long:    proposeHelp,
		Example: "  geo-lsp propose --verify-cmd 'npm ci' --verify-cmd 'npm test' --pr",
		Args:    argumentsAsInUse,

		ValidArgsFunction: completeFolders,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if gate.Consent, err = allowed.consent(cmd); err != nil {
				return err
			}
			return a.propose(cmd, dirArgument(args, 0), gate)
		},
	}
	addApproveFlag(cmd, &gate.Approved)
	allowed.addFlags(cmd)
	cmd.Flags().BoolVar(&gate.PullRequest, "pr", false, "push the branch and open a pull request with gh")
	a.addFormatFlag(cmd)
	return cmd
}

func (a *app) propose(cmd *cobra.Command, dir string, gate verify.Gate) error {
	place, err := locate(dir)
	if err != nil {
		return err
	}
	progress := a.progress()
	gate.Progress = showEvents(progress)
	p, err := gate.Propose(cmd.Context(), place.Files.Root(), place.Dir)
	progress.clear()
	if err != nil {
		return err
	}
	report := proposalJSON{
		Version: jsonVersion, Outcome: p.Outcome, Branch: report.OrNull(p.Branch), Base: p.Base,
		Commit: report.OrNull(p.Commit), PullRequest: report.OrNull(p.PullRequest), Findings: p.Findings,
		Fixes: displayFixes(place.Display, p.Run.Results), Activity: displayActivity(place.Display, p.Run.Activity),
	}
	if p.Why != nil {
		report.Reason, report.Message, report.Remediation = &p.Why.Code, &p.Why.Message, new(p.Why.Remediation())
	}
	if a.wantsJSON() {
		err = a.writeJSON(report)
	} else {
		err = printProposal(a.page(), report)
	}
	if p.Outcome == verify.NeedsHuman {
		return cmp.Or[error](err, exitStatus(exitNeedsHuman))
	}
	return err
}

func printProposal(page *style.Page, report proposalJSON) error {
	for _, fix := range report.Fixes {
		if report.Branch != nil {
			printOutcome(page, fix, true)
		} else {
			printEvidenceLine(page, fix)
		}
	}
	printActivity(page, report.Activity, false)
	page.Gap()
	for _, finding := range report.Findings {
		if finding.Outcome == verify.Verified {
			continue
		}
		text := fmt.Sprintf("%s:%d %s (%s, provenance %s)", finding.File, finding.Line, finding.Message, finding.ID, finding.Provenance)
		if finding.Outcome == verify.Skipped {
			text += "; awaits --approve " + strings.Join(finding.Fixes, " or ")
		}
		page.Prose(paintWord(page, string(finding.Outcome), 14), 14, text, style.Plain)
	}
	page.Gap()
	if report.Reason == nil {
		page.Line(paintWord(page, string(report.Outcome), 0))
	} else {
		page.Line(paintWord(page, string(report.Outcome), 0), " (", string(*report.Reason), ")")
		page.Paragraph(2, *report.Message)
		page.Paragraph(2, *report.Remediation)
	}
	if report.Branch != nil {
		page.Line("  Branch        ", page.Cyan(*report.Branch))
	}
	if report.PullRequest != nil {
		page.Line("  Pull request  ", page.Cyan(style.Clean(*report.PullRequest)))
	}
	return page.Flush()
}

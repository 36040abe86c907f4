package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"geo-lsp/analysis/reason"
	"geo-lsp/fixes/journal"
	"geo-lsp/verify"
)

// Keep comes first, so that a habit of taking the first answer undoes nothing.
const (
	choiceKeep         = "Keep"
	choiceUndo         = "Undo"
	choiceShowEvidence = "Show evidence"
)

// closeRun gives the outcome, and offers undo if anything was left on disk.
func (s *server) closeRun(f *folder, v view, run *verify.Run) {
	f.settle(s.ctx)
	kind := protocol.MessageTypeWarning
	if run.Count(verify.Verified) == len(run.Results) {
		kind = protocol.MessageTypeInfo
	}
	message := sentences(v.describeOutcome(run), s.reloadAdvice(v, run.Files()))
	if !run.CanRollBack() {
		s.tell(kind, message)
		return
	}
	var err error
	switch args := (&arguments{URI: uri.File(f.dir), RunID: run.ID}); s.ask(s.ctx, kind, message, choiceKeep, choiceUndo, choiceShowEvidence) {
	case choiceUndo:
		err = s.rollback(s.ctx, args)
	case choiceShowEvidence:
		err = s.showEvidence(s.ctx, args)
	}
	if err != nil {
		s.tellError(err)
	}
}

// describeOutcome explains the one fix of a run or, of several, the first that is not verified.
func (v view) describeOutcome(run *verify.Run) string {
	const maxCauseRunes = 300
	var parts []string
	explained := run.Results[0]
	if len(run.Results) > 1 {
		parts = append(parts, fmt.Sprintf("%d fixes: %s.", len(run.Results), run.Summary()))
		explained = first(run.Results, func(result *verify.Result) bool { return result.Outcome != verify.Verified })
	}
	switch {
	case explained == nil:
	case explained.Outcome == verify.Verified:
		parts = append(parts, fmt.Sprintf("%s: verified (%s passed).", explained.Title, levelsPassed(explained)))
	default:
		parts = append(parts, fmt.Sprintf("%s: %s (%s).", explained.Title, explained.Outcome, explained.Reason),
			sentence(shorten(explained.Message, maxCauseRunes)), explained.Remediation)
	}
	if explained != nil && len(explained.Uncovered) > 0 {
		parts = append(parts, fmt.Sprintf("It uncovered %s that had been hidden.", plural(len(explained.Uncovered), "finding", "findings")))
	}
	if len(run.Changed) > 0 {
		parts = append(parts, fmt.Sprintf("The commands also changed %s.", someOf(run.Changed, 3, v.Display)))
	}
	return sentences(parts...)
}

func levelsPassed(result *verify.Result) string {
	var levels []string
	for _, check := range result.Checks {
		if check.Result == verify.Pass {
			levels = append(levels, check.Level)
		}
	}
	return strings.Join(levels, ", ")
}

// findRun looks for a run in the folders that the arguments name.
func (s *server) findRun(ctx context.Context, args *arguments) (*folder, view, *verify.Run, error) {
	folders, err := s.foldersFor(args.URI)
	if err != nil {
		return nil, view{}, nil, err
	}
	for _, f := range folders {
		run, err := verify.LoadRun(f.root(), args.RunID)
		if err != nil && reason.Of(err).Code == reason.UnknownRun {
			continue
		}
		if err != nil {
			return nil, view{}, nil, err
		}
		snapshot, err := f.snapshot(ctx)
		return f, s.view(snapshot), run, err
	}
	return nil, view{}, nil, reason.Errorf(reason.UnknownRun, "There is no run %q in this workspace", args.RunID)
}

func (s *server) rollback(ctx context.Context, args *arguments) error {
	f, v, run, err := s.findRun(ctx, args)
	if err != nil {
		return err
	}
	s.inWorker("Undo run "+run.ID, func(context.Context, *progress) (func(), error) {
		if err := s.unsaved(v, run.Files()); err != nil {
			refusal := *reason.Of(err)
			// Saved, they would make it an edited file, which is never rolled back.
			refusal.Message = "Nothing was undone: there are unsaved changes in " + someOf(s.unsavedAmong(v, run.Files()), 3, v.Display)
			refusal.Advice = "Discard them first, or undo the fix by hand."
			return nil, &refusal
		}
		writes := s.followWrites(f, run.Files())
		if _, err := verify.Rollback(f.root(), run.ID); err != nil {
			return nil, err
		}
		writes.wrote(run.Files())
		return func() {
			f.settle(s.ctx)
			restored := fmt.Sprintf("Undone: run %s is rolled back, which restored %s.", run.ID, someOf(run.Files(), 3, v.Display))
			s.tell(protocol.MessageTypeInfo, sentences(restored, s.reloadAdvice(v, run.Files())))
		}, nil
	})
	return nil
}

type runsResult struct {
	Runs []listedRun `json:"runs"`
}

type listedRun struct {
	ID          string  `json:"id"`
	URI         uri.URI `json:"uri"`
	Started     string  `json:"started"`
	Summary     string  `json:"summary"`
	CanRollBack bool    `json:"canRollBack"`

	started time.Time
}

func (s *server) runs(_ context.Context, params *scopeParams) (*runsResult, error) {
	folders, err := s.foldersFor(params.URI)
	result, seen := &runsResult{}, map[string]bool{}
	for _, f := range folders {
		if seen[f.root()] {
			continue
		}
		seen[f.root()] = true
		runs, err := verify.Runs(f.root())
		if err != nil {
			s.logToClient(protocol.MessageTypeWarning, err.Error())
		}
		for _, run := range runs {
			result.Runs = append(result.Runs, listedRun{run.ID, uri.File(f.dir), run.Started.Format(time.RFC3339), summarise(run), run.CanRollBack(), run.Started})
		}
	}
	slices.SortStableFunc(result.Runs, func(a, b listedRun) int { return b.started.Compare(a.started) })
	return result, err
}

func summarise(run *verify.Run) string {
	summary := run.Summary()
	switch len(run.Results) {
	case 0:
		return "interrupted, or still at work"
	case 1:
		summary = fmt.Sprintf("%s: %s", run.Results[0].Title, run.Results[0].Outcome)
	}
	if run.State == journal.Undone {
		summary += " (undone)"
	}
	return plainMessage(summary)
}

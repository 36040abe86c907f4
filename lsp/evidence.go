package lsp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"geo-lsp/verify"
)

type evidenceResult struct {
	Markdown string `json:"markdown"`
}

func (s *server) evidence(ctx context.Context, args *arguments) (*evidenceResult, error) {
	_, v, run, err := s.findRun(ctx, args)
	if err != nil {
		return nil, err
	}
	return &evidenceResult{v.describeRun(run)}, nil
}

func (s *server) showEvidence(ctx context.Context, args *arguments) error {
	evidence, err := s.evidence(ctx, args)
	if err != nil {
		return err
	}
	return s.showText(ctx, "run-"+args.RunID+".md", evidence.Markdown)
}

func (v view) describeRun(run *verify.Run) string {
	m := markup{markdown: true}
	parts := []string{"# Run " + m.text(run.ID), fmt.Sprintf("Started %s. %s.", run.Started.Local().Format(time.DateTime), m.text(summarise(run)))}
	if run.CanRollBack() {
		parts = append(parts, "To undo it: "+m.code("geo-lsp fix --rollback "+run.ID))
	}
	for _, result := range run.Results {
		parts = append(parts, describeResult(m, result))
	}
	if len(run.Commands) > 0 {
		parts = append(parts, "## Commands")
	}
	for _, command := range run.Commands {
		argv := verify.Command{Argv: command.Argv}.String()
		parts = append(parts, fmt.Sprintf("%s %s (%s)", m.code(argv), m.text(command.Ended), m.text(command.Purpose)), codeBlock("text", command.Output))
	}
	if len(run.Changed) > 0 {
		parts = append(parts, "The commands changed "+someOf(run.Changed, len(run.Changed), func(name string) string { return m.code(v.Display(name)) })+".")
	}
	return paragraphs(parts...) + "\n"
}

func describeResult(m markup, result *verify.Result) string {
	outcome := m.bold(m.code(string(result.Outcome)))
	if result.Reason != "" {
		outcome = sentences(fmt.Sprintf("%s (%s).", outcome, m.code(string(result.Reason))), m.text(sentence(result.Message)), m.advice(result.Remediation))
	}
	var items []string
	for _, check := range result.Checks {
		item := m.text(check.Level + " " + strings.ReplaceAll(string(check.Result), "_", " "))
		if check.Detail != "" {
			item += ": " + m.text(check.Detail)
		}
		items = append(items, item)
	}
	items = append(items, "Source freshness: "+m.code(string(result.Freshness)))
	for _, uncovered := range result.Uncovered {
		items = append(items, "Uncovered: "+m.text(uncovered))
	}
	about := m.text(fmt.Sprintf("%s: a %s fix for %s, on %s provenance. It needs %s.", result.FixID, result.Class, result.Rule, result.Provenance, result.Requires))
	return paragraphs("## "+m.text(result.Title), outcome, about, bullets(items), codeBlock("diff", result.Diff))
}

// codeBlock fences text with more backticks than it holds in a row.
func codeBlock(language, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		for j, cell := range cells {
			cells[j] = oneLine(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return fence + language + "\n" + strings.Join(lines, "\n") + "\n" + fence
}

package cli

import (
	"context"
	"fmt"
	"strings"

	"geo-lsp/analysis"
	"geo-lsp/analysis/reason"
	"geo-lsp/cmd/geo-lsp/internal/report"
	"geo-lsp/cmd/geo-lsp/internal/style"
)

// scan analyses a folder, and refuses one with a bad configuration or no site.
func (a *app) scan(ctx context.Context, dir string) (*analysis.Snapshot, error) {
	snap, err := analysis.Scan(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := configError(snap); err != nil {
		return nil, err
	}
	if len(snap.Sites) == 0 {
		// A limit or an unreadable folder may be why none was found.
		lines := []string{"no site was found in " + style.Clean(dir)}
		for _, problem := range snap.Problems {
			lines = append(lines, style.Clean(problem.Message))
		}
		return nil, reason.Errorf(reason.NoSite, "%s", strings.Join(lines, "\n"))
	}
	return snap, nil
}

// configError gathers a snapshot's configuration errors into one, a line each.
func configError(snap *analysis.Snapshot) error {
	const most = 20
	var code reason.Code
	var lines []string
	for _, problem := range snap.Problems {
		if problem.Kind == analysis.ConfigProblem {
			code = problem.Code
			lines = append(lines, style.Clean(report.PlaceOf(snap, problem.Span).Link()+": "+problem.Message))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return reason.Errorf(code, "%s", strings.Join(lines, "\n"))
}

// onlySite refuses a folder of several sites, for what can apply to just one.
func onlySite(snap *analysis.Snapshot, what string) (*analysis.Site, error) {
	if len(snap.Sites) == 1 {
		return snap.Sites[0], nil
	}
	refusal := &ambiguity{err: reason.Errorf(reason.SeveralSites, "%s applies to one site, and this folder holds %d", what, len(snap.Sites))}
	for _, site := range snap.Sites {
		if site.Facts.Root == snap.Dir {
			return site, nil
		}
		refusal.candidates = append(refusal.candidates, snap.Display(site.Facts.Root))
	}
	return nil, refusal
}

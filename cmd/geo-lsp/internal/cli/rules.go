package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/rules"
	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/fixes"
)

func init() { register(newRulesCommand) }

type rulesJSON struct {
	Version int        `json:"version"`
	Rules   []ruleJSON `json:"rules"`
	Checks  int        `json:"checks"`
	// Deterministic counts the checks whose fix is not delegated.
	Deterministic      int     `json:"deterministic"`
	DeterministicShare float64 `json:"deterministic_share"`
}

type ruleJSON struct {
	ID     string      `json:"id"`
	Title  string      `json:"title"`
	Checks []checkJSON `json:"checks"`
}

type checkJSON struct {
	Check    string        `json:"check"`
	Rule     string        `json:"rule"`
	Severity string        `json:"severity"`
	FixClass rules.Class   `json:"fix_class"`
	FixType  rules.FixType `json:"fix_type"`
	Variants []string      `json:"variants"`
	Flags    string        `json:"flags"`
}

func newRulesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules and their checks",
		Args:  argumentsAsInUse,
		RunE: func(*cobra.Command, []string) error {
			if a.wantsJSON() {
				return a.writeJSON(describeRules())
			}
			return printRules(a.page(), describeRules())
		},
	}
	a.addFormatFlag(cmd)
	return cmd
}

func describeRules() rulesJSON {
	catalogue := rulesJSON{Version: jsonVersion, Checks: len(rules.All())}
	for _, rule := range rules.Rules() {
		catalogue.Rules = append(catalogue.Rules, describeRule(rule))
	}
	for _, check := range rules.All() {
		if check.Type != rules.Delegated {
			catalogue.Deterministic++
		}
	}
	catalogue.DeterministicShare = float64(catalogue.Deterministic) / float64(catalogue.Checks)
	return catalogue
}

func describeRule(rule *rules.Rule) ruleJSON {
	described := ruleJSON{ID: rule.ID, Title: rule.Title}
	for _, check := range rule.Checks {
		described.Checks = append(described.Checks, describeCheck(check))
	}
	return described
}

func describeCheck(check *rules.Check) checkJSON {
	described := checkJSON{check.Name, check.Rule, check.Severity.String(), check.Class, check.Type, []string{}, check.Doc.Flags}
	for _, variant := range fixes.VariantsFor(check.Name) {
		described.Variants = append(described.Variants, variant.ID)
	}
	return described
}

func printRules(page *style.Page, catalogue rulesJSON) error {
	const row = "  %-27s %-9s %-11s %s"
	page.Line(page.Dim(fmt.Sprintf(row, "check", "severity", "fix type", "variants")))
	for _, rule := range catalogue.Rules {
		page.Line(page.Bold(rule.ID + " " + rule.Title))
		for _, check := range rule.Checks {
			page.Line(fmt.Sprintf(row, check.Check, check.Severity, check.FixType, strings.Join(check.Variants, " ")))
		}
	}
	page.Gap()
	page.Paragraph(0, fmt.Sprintf("Deterministic share: %d of %d checks (%.0f%%) have a fix that geo-lsp can write. "+
		"The rest are delegated to a person or an agent.",
		catalogue.Deterministic, catalogue.Checks, 100*catalogue.DeterministicShare))
	page.Line("Read about a check, a rule or a variant with ", page.Cyan("geo-lsp explain ID"), ".")
	return page.Flush()
}

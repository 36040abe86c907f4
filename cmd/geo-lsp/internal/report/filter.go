package report

import (
	"fmt"
	"slices"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
)

// Filter narrows a report. The zero Filter keeps everything.
type Filter struct {
	Baseline *Baseline
	// checks, unless empty, are the only ones reported.
	checks []*rules.Check
}

// Keep adds a rule or a check to those that are reported.
func (f *Filter) Keep(name string) error {
	if rule := rules.WithID(name); rule != nil {
		f.checks = append(f.checks, rule.Checks...)
		return nil
	}
	if check := rules.Named(name); check != nil {
		f.checks = append(f.checks, check)
		return nil
	}
	err := reason.Errorf(reason.UnknownTopic, "%q is not a rule or a check", name)
	if likely := config.Closest(name, RuleNames()); likely != "" {
		err.Advice = fmt.Sprintf("Did you mean %s?", likely)
	}
	return err
}

func (f *Filter) keeps(check *rules.Check) bool {
	return len(f.checks) == 0 || slices.Contains(f.checks, check)
}

// RuleNames lists each rule's id, followed by the names of its checks.
func RuleNames() []string {
	var names []string
	for _, rule := range rules.Rules() {
		names = append(names, rule.ID)
		for _, check := range rule.Checks {
			names = append(names, check.Name)
		}
	}
	return names
}

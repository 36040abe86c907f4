package rules

import (
	"slices"
	"strings"
)

// Rule is a group of checks on one subject.
type Rule struct {
	ID, Title string
	Checks    []*Check
}

var catalogue = []*Rule{
	rule("GEO-012", "basic metadata", titleMissing, descriptionMissing, langMissing),
}

var checks = func() (all []*Check) {
	for _, r := range catalogue {
		all = append(all, r.Checks...)
	}
	return all
}()

func rule(id, title string, checks ...*Check) *Rule {
	for _, check := range checks {
		check.Rule = id
	}
	return &Rule{ID: id, Title: title, Checks: checks}
}

// Rules returns every rule, in the order of the reference. Callers must not change the list.
func Rules() []*Rule { return catalogue }

// All returns every check, in the order of the reference. Callers must not change the list.
func All() []*Check { return checks }

// Named returns the check with the given name, or nil.
func Named(name string) *Check {
	return first(checks, func(c *Check) bool { return c.Name == name })
}

// WithID returns the rule with the given id, in any letter case, or nil.
func WithID(id string) *Rule {
	return first(catalogue, func(r *Rule) bool { return strings.EqualFold(r.ID, id) })
}

func first[T any](list []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

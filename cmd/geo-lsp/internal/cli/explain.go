package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
	"geo-lsp/cmd/geo-lsp/internal/style"
	"geo-lsp/fixes"
)

func init() { register(newExplainCommand) }

// topic is something that explain knows about.
type topic struct {
	id, kind string
	// fields are its JSON keys besides version, kind and id.
	fields func() map[string]any
	print  func(*style.Page)
}

func newExplainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain ID",
		Short:   "Explain a rule, a check, a fix variant, a level, an outcome or a reason code",
		Example: "  geo-lsp explain GEO-015\n  geo-lsp explain canonical-inherited\n  geo-lsp explain G1\n  geo-lsp explain env_undeclared",
		Args:    argumentsAsInUse,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return topicIDs(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			found, err := findTopic(args[0])
			if err != nil {
				return err
			}
			if a.wantsJSON() {
				fields := found.fields()
				fields["version"], fields["kind"], fields["id"] = jsonVersion, found.kind, found.id
				return a.writeJSON(fields)
			}
			page := a.page()
			found.print(page)
			return page.Flush()
		},
	}
	a.addFormatFlag(cmd)
	return cmd
}

func topics() []topic {
	var all []topic
	for _, rule := range rules.Rules() {
		all = append(all, ruleTopic(rule))
	}
	for _, check := range rules.All() {
		all = append(all, checkTopic(check))
	}
	for _, variant := range slices.Concat(fixes.Variants(), fixes.Repairs()) {
		all = append(all, variantTopic(variant))
	}
	for _, entry := range reason.All() {
		all = append(all, reasonTopic(entry))
	}
	for level := facts.Unmapped; level <= facts.Exact; level++ {
		all = append(all, provenanceTopic(level))
	}
	return append(all, termTopics()...)
}

func topicIDs() []string {
	var ids []string
	for _, t := range topics() {
		ids = append(ids, t.id)
	}
	return ids
}

// findTopic also takes the id of a fix or a finding, which is its variant or check and then a hash.
func findTopic(id string) (topic, error) {
	all := topics()
	id = strings.TrimPrefix(id, "suggestion-")
	unhashed, hashed := strings.CutSuffix(strings.TrimRight(id, "0123456789abcdef"), "-")
	if !hashed {
		unhashed = id
	}
	for _, wanted := range []string{id, unhashed} {
		if i := slices.IndexFunc(all, func(t topic) bool { return strings.EqualFold(t.id, wanted) }); i >= 0 {
			return all[i], nil
		}
	}
	err := reason.Errorf(reason.UnknownTopic, "%q is not a rule, a check, a variant or a reason code", id)
	if likely := config.Closest(id, topicIDs()); likely != "" {
		err.Advice = fmt.Sprintf("Did you mean `geo-lsp explain %s`?", likely)
	}
	return topic{}, err
}

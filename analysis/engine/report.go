package engine

import (
	"cmp"
	"slices"
	"strings"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
)

// report is what the checks made of one unit.
type report struct {
	// page and files are set for a route.
	page  *facts.Page
	files []string

	verdicts verdictList
	failures []*failure
	// applicable and evaluated count checks, for coverage.
	applicable, evaluated int
	problems              []Problem
	// commented lists the unit's files that hold a geo-ignore, and needed the suppressions that it has a use for.
	commented []string
	needed    []suppressionID
}

// failure is one unit's share of a finding.
type failure struct {
	rules.Result
	check *rules.Check
	// suppressedBecause is the reason given by the suppression that silences it, or "".
	suppressedBecause string
}

// reportBuilder runs the checks on one unit.
type reportBuilder struct {
	ruleContext
	report
	// subject is the routes of a result that names none.
	subject []string
}

func (d *driver) judgeUnit(v *index.View, unit string) *report {
	j := &reportBuilder{ruleContext: ruleContext{d, v, new(false)}}
	switch {
	case strings.HasPrefix(unit, pagePrefix):
		j.judgePage(unit[len(pagePrefix):])
	case strings.HasPrefix(unit, earlierPrefix):
		j.judgeEarlier(unit[len(earlierPrefix):])
	case strings.HasPrefix(unit, entryPrefix):
		subject := d.facts.entry.Get(v, unit)
		for _, check := range d.checks {
			if check.OnEntry != nil && subject != nil {
				j.run(check, func() []rules.Result { return check.OnEntry(j.ruleContext, subject.sitemap, &subject.entry) })
			}
		}
	default:
		check := d.checks[slices.IndexFunc(d.checks, func(c *rules.Check) bool { return c.Name == unit[len(sitePrefix):] })]
		j.run(check, func() []rules.Result { return check.OnSite(j.ruleContext) })
	}
	judged := j.report
	judged.verdicts = judged.verdicts.trimmed()
	return &judged
}

func (j *reportBuilder) judgePage(route string) {
	j.subject = []string{route}
	j.page = j.Page(route)
	files := filesOf(j.page)
	for _, file := range files {
		j.commentsIn(file)
	}
	j.files = slices.Concat(lists.SortedSet([]string{ownKey(j.page.File), ownKey(cmp.Or(j.page.Source, j.page.File))}), files)
	for _, evidence := range j.page.Evidence() {
		j.problems = appendFileProblems(j.problems, evidence.Doubts)
	}
	for _, check := range j.driver.checks {
		if check.OnPage != nil {
			j.run(check, func() []rules.Result { return check.OnPage(j.ruleContext, j.page) })
		}
	}
}

// ownKey stands among a page's files for one that is its source, not only a part of it.
func ownKey(file string) string { return "\x00" + file }

// filesOf lists, sorted, the files that have a part in a page's facts.
func filesOf(page *facts.Page) []string {
	files := []string{page.File, page.Source}
	if page.Composition != nil {
		for _, layer := range page.Composition.Layers {
			files = append(files, layer.File)
		}
	}
	for _, evidence := range page.Evidence() {
		for _, step := range evidence.Steps {
			if !slices.Contains(files, step.Span.File) {
				files = append(files, step.Span.File)
			}
		}
	}
	return slices.DeleteFunc(lists.SortedSet(files), func(file string) bool { return file == "" })
}

// tallyRoute returns the sorted keys that a route counts for. A check whose
// tally panics counts the route under crashKey instead, and then judges nothing.
func (d *driver) tallyRoute(v *index.View, route string) []string {
	c := ruleContext{driver: d, view: v}
	page := c.Page(route)
	var keys []string
	for _, check := range d.checks {
		if check.Tally != nil && attempt(func() { keys = append(keys, check.Tally(c, page)...) }) != nil {
			keys = append(keys, crashKey(check))
		}
	}
	return slices.Clone(lists.SortedSet(keys))
}

func crashKey(check *rules.Check) string { return "\x00" + check.Name }

// run takes in the results of one check. A panic costs only that check on this unit.
func (j *reportBuilder) run(check *rules.Check, judge func() []rules.Result) {
	var results []rules.Result
	*j.counted = false
	panicked := attempt(func() { results = judge() })
	if *j.counted && j.driver.focus != "" {
		return // A partial analysis has counted nothing.
	}
	if panicked == nil && check.Tally != nil && j.Count(crashKey(check)) > 0 {
		panicked = "it could not count every route"
	}
	if panicked != nil {
		doubt := crashDoubt("running "+check.Name, panicked)
		results = []rules.Result{{Verdict: rules.NotEvaluated, Reason: doubt.Code, Evidence: facts.Because(doubt)}}
	}
	worst := rules.NotApplicable
	for i := range results {
		worst = max(worst, results[i].Verdict)
		j.record(check, &results[i])
	}
	if worst != rules.NotApplicable {
		j.applicable++
		if worst != rules.NotEvaluated {
			j.evaluated++
		}
	}
}

func (j *reportBuilder) record(check *rules.Check, result *rules.Result) {
	if result.Verdict == rules.NotApplicable {
		return
	}
	g := verdictDetail{routes: result.Routes}
	if len(g.routes) == 0 {
		g.routes = j.subject
	}
	switch result.Verdict {
	case rules.Fail:
		j.fail(check, *result, g.routes)
	case rules.NotEvaluated:
		g.reason = cmp.Or(result.Reason, reason.NotEvaluable)
		doubts := result.Evidence.Doubts
		if at := slices.IndexFunc(doubts, func(d facts.Doubt) bool { return d.Code == result.Reason || result.Reason == "" }); at >= 0 {
			g.doubt, g.reason = &doubts[at], doubts[at].Code
		}
		j.problems = appendFileProblems(j.problems, doubts)
		j.excuseSuppressions(check, g.routes)
	}
	j.verdicts.add(packedVerdict{check: j.driver.places[check], value: result.Verdict, provenance: result.Evidence.Provenance}, g)
}

func (j *reportBuilder) fail(check *rules.Check, result rules.Result, routes []string) {
	result.Routes = routes
	// No editor shows a finding in a file that does not exist.
	if result.Span().IsZero() || !j.view.IsFile(result.Span().File) {
		anchor := facts.Step{Span: j.Facts().Anchor, Note: "the site"}
		result.Evidence.Steps = append([]facts.Step{anchor}, result.Evidence.Steps...)
	}
	j.failures = append(j.failures, j.suppress(&failure{Result: result, check: check})...)
}

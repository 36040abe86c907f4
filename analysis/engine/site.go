package engine

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/internal/hosting"
	"geo-lsp/analysis/internal/modules"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/reason"
	"geo-lsp/analysis/rules"
)

// JudgedSite is one site of a snapshot: its facts and what the checks make of them.
type JudgedSite struct {
	Facts  *facts.Site
	Config *config.Config
	// Mismatches is what Compare found to differ from the running site.
	Mismatches []Mismatch
	// Compared is set once responses have had their say.
	Compared bool

	snapshot *Snapshot
	queries  *factQueries
	checks   []*rules.Check
	routes   []string
	robots   *facts.Robots
	access   lazy[*rules.Access]
	// A large sitemap is dear to move, so that waits until someone asks.
	placedSitemaps index.Placed[*facts.Sitemaps]
	sitemaps       lazy[*facts.Sitemaps]
	verdicts       lazy[map[Subject]Judgement]
	results
}

// Routes lists the paths of the site's routes, sorted.
func (s *JudgedSite) Routes() []string { return s.routes }

// Robots returns the robots.txt at the origin's root.
func (s *JudgedSite) Robots() *facts.Robots { return s.robots }

// Sitemaps returns every sitemap that the site serves.
func (s *JudgedSite) Sitemaps() *facts.Sitemaps {
	return s.sitemaps.get(func() *facts.Sitemaps { return s.placedSitemaps.At(s.revision) })
}

// Page answers for a listed route or for any URL path.
func (s *JudgedSite) Page(path string) *facts.Page {
	if judged, ok := s.reports.get(pageUnit(path)); ok {
		return index.Moved(judged.Value.page, s.revision.Since(judged.Revision))
	}
	return lookUp(s, s.queries.page, path)
}

// Route returns the page at a path, with what robots.txt says of it.
func (s *JudgedSite) Route(path string) *facts.Route { return s.RouteOf(s.Page(path)) }

// RouteOf is Route for a page that is at hand.
func (s *JudgedSite) RouteOf(page *facts.Page) *facts.Route {
	if doubt := s.Facts.BaseDoubt; doubt != nil && s.robots.Body.Present {
		return &facts.Route{Page: page, Crawlable: facts.Unknown[bool](*doubt)}
	}
	access := s.access.get(func() *rules.Access { return rules.ReadAccess(s.robots) })
	return &facts.Route{Page: page, Crawlable: access.Crawlable(page.Path)}
}

// URLs counts the routes that are one URL each, which leaves out the patterns.
func (s *JudgedSite) URLs() (count int) {
	for judged := range s.allReports() {
		if judged.page != nil && !judged.page.IsPattern() {
			count++
		}
	}
	return count
}

// Content returns what the body of a page holds.
func (s *JudgedSite) Content(path string) *facts.Content { return lookUp(s, s.queries.content, path) }

// IDs lists what a link's fragment may name on a page.
func (s *JudgedSite) IDs(path string) facts.Fact[[]string] { return lookUp(s, s.queries.ids, path) }

// Resource answers for a file that is not a page.
func (s *JudgedSite) Resource(path string) *facts.Resource {
	return lookUp(s, s.queries.resource, path)
}

// ResolveImport returns the file of the repository that a specifier names in a file, or "".
func (s *JudgedSite) ResolveImport(importer, specifier string) string {
	view := index.SinglePass(s.snapshot.Files).View()
	return modules.NewResolver(s.Facts.Root).Resolve(view, importer, specifier).File
}

// HostFiles names the files in which a host is told how to route and what headers to send.
func HostFiles() []string { return hosting.FileNames() }

func lookUp[V any](s *JudgedSite, query index.Query[string, V], key string) (value V) {
	s.snapshot.read(func(v *index.View) { value = query.Get(v, key) })
	return value
}

// RoutesUsing lists, sorted, the routes whose facts or layouts involve the file.
func (s *JudgedSite) RoutesUsing(file string) []string {
	routes, _ := s.users.get(file)
	return routes
}

// PagesUsing returns the pages of RoutesUsing.
func (s *JudgedSite) PagesUsing(file string) []*facts.Page { return s.pages(s.RoutesUsing(file)) }

// PagesOf returns the pages that the file is the source of. Unlike a layout's users, they are few.
func (s *JudgedSite) PagesOf(file string) []*facts.Page {
	routes, _ := s.users.get(ownKey(file))
	return s.pages(routes)
}

func (s *JudgedSite) pages(routes []string) []*facts.Page {
	pages := make([]*facts.Page, len(routes))
	for i, route := range routes {
		pages[i] = s.Page(route)
	}
	return pages
}

// allReports yields each report with the revision that its spans belong to.
func (s *JudgedSite) allReports() iter.Seq2[*report, *index.Revision] {
	return func(yield func(*report, *index.Revision) bool) {
		for judged := range s.reports.under("") {
			if !yield(judged.Value, judged.Revision) {
				return
			}
		}
	}
}

// Findings returns the findings that are not suppressed, by place.
func (s *JudgedSite) Findings() []*Finding { return s.findingsUnder("", false) }

// Suppressed returns the findings that a suppression silences, by place. One that
// is silenced for only some of its routes is in both lists, with the routes of each.
func (s *JudgedSite) Suppressed() []*Finding { return s.findingsUnder("", true) }

func (s *JudgedSite) findingsUnder(prefix string, suppressed bool) []*Finding {
	var found []*Finding
	for finding := range s.findings.under(prefix) {
		if suppressed == (finding.SuppressedBecause != "") {
			found = append(found, finding)
		}
	}
	slices.SortFunc(found, compareFindings)
	return found
}

// Coverage is the share of applicable checks that could be evaluated, from 0 to 1.
func (s *JudgedSite) Coverage() float64 {
	if s.applicable == 0 {
		return 1
	}
	return float64(s.evaluated) / float64(s.applicable)
}

// Subject is what a check judges: a route, or with Route "" the site and its sitemaps as a whole.
type Subject struct{ Check, Route string }

// Judgement is a check's verdict on a subject. The zero value is not applicable.
type Judgement struct {
	Verdict    rules.Verdict
	Provenance facts.Provenance
	// Reason says why the subject was not evaluated.
	Reason reason.Code
}

// and keeps the worse verdict, and of two equal ones the weaker provenance.
func (j Judgement) and(other Judgement) Judgement {
	if other.Verdict > j.Verdict || other.Verdict == j.Verdict && other.Provenance < j.Provenance {
		return other
	}
	return j
}

// Verdicts returns the judgement of every applicable subject, before suppression. A verdict
// on the site or on a sitemap entry counts for the site and for each route that it names. Callers must not change the map.
func (s *JudgedSite) Verdicts() map[Subject]Judgement { return s.verdicts.get(s.gatherVerdicts) }

func (s *JudgedSite) gatherVerdicts() map[Subject]Judgement {
	all := map[Subject]Judgement{}
	for judged := range s.allReports() {
		for v := range judged.verdicts.all(s.checks) {
			routes := v.routes
			if judged.page == nil {
				routes = append(slices.Clip(routes), "")
			}
			for _, route := range routes {
				subject := Subject{v.check.Name, route}
				all[subject] = all[subject].and(v.judgement())
			}
		}
	}
	return all
}

// NotEvaluated is a check that, for one reason, could not judge some subjects.
type NotEvaluated struct {
	Check  *rules.Check
	Reason reason.Code
	// Routes is sorted, and empty when only the site as a whole is concerned.
	Routes []string
	// Doubts holds the first few distinct causes, such as the name of a file and the limit that it passes.
	Doubts []facts.Doubt
}

const maxDoubts = 5

// NotEvaluated returns what could not be judged, by rule, check and reason.
func (s *JudgedSite) NotEvaluated() []NotEvaluated {
	type key struct {
		check  *rules.Check
		reason reason.Code
	}
	groups := map[key]NotEvaluated{}
	for judged, revision := range s.allReports() {
		for v := range judged.verdicts.all(s.checks) {
			if v.value != rules.NotEvaluated {
				continue
			}
			group := groups[key{v.check, v.reason}]
			group.Check, group.Reason, group.Routes = v.check, v.reason, append(group.Routes, v.routes...)
			if v.doubt != nil && len(group.Doubts) < maxDoubts {
				doubt := *v.doubt
				if doubt.Span = s.revision.Since(revision).Span(doubt.Span); !slices.Contains(group.Doubts, doubt) {
					group.Doubts = append(group.Doubts, doubt)
				}
			}
			groups[key{v.check, v.reason}] = group
		}
	}
	all := slices.SortedFunc(maps.Values(groups), func(a, b NotEvaluated) int {
		return cmp.Or(cmp.Compare(a.Check.Rule, b.Check.Rule), cmp.Compare(a.Check.Name, b.Check.Name), cmp.Compare(a.Reason, b.Reason))
	})
	for i := range all {
		all[i].Routes = lists.SortedSet(all[i].Routes)
	}
	return all
}

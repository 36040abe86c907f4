package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"geo-lsp/analysis/config"
	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
	"geo-lsp/analysis/lists"
	"geo-lsp/analysis/rules"
)

// driver runs the checks on one site. Its work comes in units: a route, a sitemap
// entry, or one check of the site as a whole. Each is a query of the index,
// which thereby knows the units that an edit has made stale.
type driver struct {
	index   *index.Index
	adapter facts.Adapter
	config  *config.Config
	root    string
	today   string
	focus   string
	// checks holds those that are not turned off, and places where each stands among them.
	checks []*rules.Check
	places map[*rules.Check]uint16

	facts    *factQueries
	derived  sync.Map // *rules.Derivation to index.Query[string, any]
	comments index.Query[string, []ignoreComment]
	tally    index.Query[string, []string]
	judge    index.Query[string, *report]

	// tallies holds the keys that checks count; recounted tells their readers.
	tallies   relation
	recounted index.Signal
	ledger    *ledger
	// routes and entries are the subjects that the ledger has taken in, or will with the stale ones.
	routes, entries []string
	// earlier holds the pages from before a change that are subjects too.
	earlier map[string]*rules.EarlierPage
	// staleTallies and staleUnits outlast a cancelled update.
	staleTallies, staleUnits []string
}

// A unit's key starts with its sort.
const (
	pagePrefix    = "p"
	entryPrefix   = "e"
	sitePrefix    = "s"
	earlierPrefix = "b"
)

func pageUnit(route string) string { return pagePrefix + route }

func newDriver(e *engine, adapter facts.Adapter, cfg *config.Config, root, today string) *driver {
	d := &driver{
		index: e.index, adapter: adapter, config: cfg, root: root, today: today, focus: e.focus,
		facts: newFactQueries(adapter, root, cfg, e.focus == ""), tallies: newRelation(), recounted: index.NewSignal(),
		places: map[*rules.Check]uint16{},
	}
	d.comments = index.NewQuery(readIgnoreComments).StopAtEqual()
	d.tally = index.NewQuery(d.tallyRoute).Watched()
	d.judge = index.NewQuery(d.judgeUnit).Watched()
	d.ledger = newLedger(root, cfg, e.index.Revision())
	for _, check := range e.checks {
		if _, on := severityOf(cfg, check); !on {
			continue
		}
		if check.OnSite != nil {
			d.staleUnits = append(d.staleUnits, sitePrefix+check.Name)
		}
		d.places[check], d.checks = uint16(len(d.checks)), append(d.checks, check)
	}
	return d
}

// update brings the ledger up to date with the index.
func (d *driver) update(ctx context.Context) error {
	d.ledger.moveTo(d.index.Revision())
	if d.focus != "" {
		d.listFocusedSubjects()
		return d.updateUnits(ctx)
	}
	d.listRoutes()
	if err := d.updateTallies(ctx); err != nil {
		return err
	}
	d.listEntries()
	return d.updateUnits(ctx)
}

// context returns the site as checks see it, for use outside any query.
func (d *driver) context() ruleContext { return ruleContext{driver: d, view: d.index.View()} }

func (d *driver) listRoutes() {
	routes := d.context().Routes()
	if !sameList(d.routes, routes) {
		added, removed := difference(d.routes, routes)
		for _, route := range append(added, removed...) {
			d.staleTallies, d.staleUnits = append(d.staleTallies, route), append(d.staleUnits, pageUnit(route))
		}
	}
	d.routes = routes
}

func (d *driver) listEntries() {
	entries := d.facts.entryUnits.Get(d.index.View())
	if !sameList(d.entries, entries) {
		added, removed := difference(d.entries, entries)
		d.staleUnits = slices.Concat(d.staleUnits, added, removed)
	}
	d.entries = entries
}

func (d *driver) listed(route string) bool {
	_, found := slices.BinarySearch(d.routes, route)
	return found
}

// exists reports whether a unit's subject is still there.
func (d *driver) exists(unit string) bool {
	if route, ok := strings.CutPrefix(unit, pagePrefix); ok {
		return d.listed(route)
	}
	if path, ok := strings.CutPrefix(unit, earlierPrefix); ok {
		return d.earlier[path] != nil
	}
	_, found := slices.BinarySearch(d.entries, unit)
	return found || strings.HasPrefix(unit, sitePrefix)
}

// updateTallies comes before any judging, since a check may ask for a count over all routes.
func (d *driver) updateTallies(ctx context.Context) error {
	d.staleTallies = lists.SortedSet(append(d.staleTallies, d.tally.Forgotten(d.index)...))
	keys, err := index.Map(ctx, d.index, d.staleTallies, func(route string) []string {
		if !d.listed(route) {
			return nil
		}
		return d.tally.Get(d.index.View(), route)
	})
	if err != nil {
		return err
	}
	for i, route := range d.staleTallies {
		d.recount(route, keys[i])
	}
	d.staleTallies = nil
	return d.index.Settle(ctx)
}

// recount disturbs a key's readers only while the count is low enough for them to see it change.
func (d *driver) recount(route string, keys []string) {
	added, removed := d.tallies.set(route, keys)
	count := func(key string) int { return len(d.tallies.owners[key]) }
	d.index.Touch(d.recounted, slices.DeleteFunc(added, func(key string) bool { return count(key) > rules.Many })...)
	d.index.Touch(d.recounted, slices.DeleteFunc(removed, func(key string) bool { return count(key) >= rules.Many })...)
}

func (d *driver) updateUnits(ctx context.Context) error {
	d.staleUnits = lists.SortedSet(append(d.staleUnits, d.judge.Forgotten(d.index)...))
	reports, err := index.Map(ctx, d.index, d.staleUnits, func(unit string) *report {
		if !d.exists(unit) {
			return nil
		}
		return d.judge.Get(d.index.View(), unit)
	})
	if err != nil {
		return err
	}
	for i, unit := range d.staleUnits {
		d.ledger.set(unit, reports[i])
	}
	d.staleUnits = nil
	return nil
}

func (d *driver) site(s *Snapshot) *JudgedSite {
	c := d.context()
	return &JudgedSite{
		Facts: c.Facts(), Config: d.config, snapshot: s, queries: d.facts, checks: d.checks, results: d.ledger.frozen(),
		routes: c.Routes(), robots: c.Robots(), placedSitemaps: d.facts.sitemaps.Placed(d.index),
	}
}

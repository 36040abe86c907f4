package engine

import (
	"maps"
	"slices"
	"strconv"

	"geo-lsp/analysis/facts"
	"geo-lsp/analysis/index"
)

// entrySubject is a sitemap entry with its sitemap, less that sitemap's other entries.
type entrySubject struct {
	sitemap *facts.Sitemap
	entry   facts.SitemapEntry
}

// entryPlace locates an entry among the sitemaps.
type entryPlace struct{ sitemap, entry int }

// placeEntries names each entry by its URL, so that adding one leaves the units of the others alone.
func placeEntries(sitemaps *facts.Sitemaps) map[string]entryPlace {
	places := map[string]entryPlace{}
	repeats := map[string]int{}
	for i, sitemap := range sitemaps.Files.Value {
		for j, entry := range sitemap.Entries.Value {
			unit := entryPrefix + sitemap.Path + " " + string(entry.URL)
			if _, taken := places[unit]; taken {
				repeats[unit]++
				unit += " " + strconv.Itoa(repeats[unit])
			}
			places[unit] = entryPlace{i, j}
		}
	}
	return places
}

func (q *factQueries) declareEntries() {
	places := index.NewSingle(func(v *index.View) map[string]entryPlace { return placeEntries(q.sitemaps.Get(v)) })
	outlines := index.NewSingle(func(v *index.View) (outlines []*facts.Sitemap) {
		for _, sitemap := range q.sitemaps.Get(v).Files.Value {
			outline := *sitemap
			outline.Entries.Value = nil
			outlines = append(outlines, &outline)
		}
		return outlines
	}).StopAtEqual()
	q.sitemapOutlines = outlines
	q.sitemapDoubts = index.NewSingle(func(v *index.View) []facts.Doubt {
		doubts := slices.Clone(q.sitemaps.Get(v).Files.Doubts)
		for _, sitemap := range outlines.Get(v) {
			doubts = append(doubts, sitemap.Entries.Doubts...)
		}
		return doubts
	})
	q.entryUnits = index.NewSingle(func(v *index.View) []string { return slices.Sorted(maps.Keys(places.Get(v))) })
	q.entry = index.NewQuery(func(v *index.View, unit string) *entrySubject {
		at, found := places.Get(v)[unit]
		if !found {
			return nil
		}
		return &entrySubject{outlines.Get(v)[at.sitemap], q.sitemaps.Get(v).Files.Value[at.sitemap].Entries.Value[at.entry]}
	}).OnlyForEdits()
}

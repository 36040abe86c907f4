package index

import (
	"context"
	"slices"
	"sync"

	"geo-lsp/analysis/internal/parallel"
)

const (
	// keptBulky is how many bulky results may pile up before those that few read are let go.
	keptBulky = 1500
	// fewReaders tells a file that is one page's own from one that many pages share.
	fewReaders = 8
	// batchSize is how many items Map takes between chances to let results go.
	batchSize = 250
)

// Map is parallel.Map for work that runs queries, with the index otherwise idle. In a long
// run it lets bulky results go, so that a large site never holds all its syntax trees at once.
func Map[T, R any](ctx context.Context, x *Index, items []T, f func(T) R) ([]R, error) {
	results := make([]R, 0, len(items))
	for batch := range slices.Chunk(items, batchSize) {
		some, err := parallel.Map(ctx, batch, f)
		if err != nil {
			return nil, err
		}
		results = append(results, some...)
		x.trim()
	}
	return results, ctx.Err()
}

// trim drops values but keeps their nodes, so that edits still reach their readers.
func (x *Index) trim() {
	if len(x.bulky) <= keptBulky {
		return
	}
	for _, n := range x.bulky {
		if len(n.readers) <= fewReaders {
			n.once, n.value = sync.Once{}, nil
			n.at.Store(nil)
		}
	}
	x.bulky = nil
}

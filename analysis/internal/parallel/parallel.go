// Package parallel spreads independent work over the processor's cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f of each item, in order. Once ctx ends it starts no further item
// and returns the context's error. A panic in f reaches the caller, who can recover from it.
func Map[T, R any](ctx context.Context, items []T, f func(T) R) ([]R, error) {
	results := make([]R, len(items))
	workers := min(len(items), runtime.GOMAXPROCS(0))
	// Neighbours often need the same things, so workers take runs of them and do not wait on each other.
	run := 1 + len(items)/(8*runtime.GOMAXPROCS(0))
	var next atomic.Int64
	var panicked atomic.Pointer[any]
	work := func() {
		defer func() {
			if value := recover(); value != nil {
				panicked.Store(&value)
			}
		}()
		for end := int(next.Add(int64(run))); end-run < len(items); end = int(next.Add(int64(run))) {
			for i := end - run; i < min(end, len(items)) && ctx.Err() == nil; i++ {
				results[i] = f(items[i])
			}
		}
	}
	var others sync.WaitGroup
	for range workers - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	if value := panicked.Load(); value != nil {
		panic(*value)
	}
	return results, ctx.Err()
}

package verify

import (
	"context"
	"sync"
)

// Worker runs jobs in the background, one at a time and in order, so that an
// editor's second fix waits for the first and is not refused by the lock.
type Worker struct {
	lifetime context.Context
	cancel   context.CancelFunc

	mu sync.Mutex
	// idle is closed once every job so far has returned.
	idle chan struct{}
}

// NewWorker returns a worker with no job.
func NewWorker() *Worker {
	w := &Worker{idle: make(chan struct{})}
	w.lifetime, w.cancel = context.WithCancel(context.Background())
	close(w.idle)
	return w
}

// Go queues a job and returns at once. The job's context ends with ctx or with
// the worker. A job is called even if that happens while it waits, so that it can report.
func (w *Worker) Go(ctx context.Context, job func(context.Context)) {
	done := make(chan struct{})
	w.mu.Lock()
	previous := w.idle
	w.idle = done
	w.mu.Unlock()
	go func() {
		defer close(done)
		<-previous
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(w.lifetime, cancel)()
		if w.lifetime.Err() != nil {
			cancel()
		}
		job(ctx)
	}()
}

// Close cancels every job and waits for them, after which none of their processes is left.
func (w *Worker) Close() {
	w.cancel()
	w.mu.Lock()
	idle := w.idle
	w.mu.Unlock()
	<-idle
}

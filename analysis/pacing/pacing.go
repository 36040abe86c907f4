// Package pacing paces the garbage collector by the size of the heap. Setting GOGC turns it off.
package pacing

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

var (
	started, serving atomic.Bool
	// hurried counts the callers of Hurry that are not done.
	hurried atomic.Int32
	// setting keeps a target that is out of date from being set last.
	setting sync.Mutex
)

// Start sets the collector's target now and after every collection.
func Start() {
	if os.Getenv("GOGC") == "" && !started.Swap(true) {
		afterCollection(struct{}{})
	}
}

// Serve says that the program runs all day, and so should stay close to the memory that it needs.
func Serve() {
	serving.Store(true)
	setTarget()
}

// Hurry lets garbage gather even in a server, during work that a person is waiting for.
func Hurry() (done func()) {
	hurried.Add(1)
	setTarget()
	return func() {
		hurried.Add(-1)
		setTarget()
	}
}

func afterCollection(struct{}) {
	setTarget()
	runtime.AddCleanup(new(*byte), afterCollection, struct{}{})
}

func setTarget() {
	if !started.Load() {
		return
	}
	setting.Lock()
	defer setting.Unlock()
	const smallestHeap = 4 << 20 // The least that the runtime applies its percentage to.
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), smallestHeap)
	debug.SetGCPercent(int(100 * headroom(live) / live))
}

// headroom says how many bytes of garbage may gather before the next collection.
func headroom(live uint64) uint64 {
	const mib = 1 << 20
	if serving.Load() && hurried.Load() == 0 {
		// A heap that is modest anyway may double, or every third edit to a shared helper would pay for a collection.
		const modest = 100 * mib
		return max(live/9, 18*mib, min(live, modest-min(live, modest)))
	}
	return max(live/2, min(5*live, 300*mib), 48*mib)
}

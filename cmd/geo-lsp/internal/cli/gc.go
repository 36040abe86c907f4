package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// headroom says how much garbage may gather between collections: a share of
// the live heap, but at least a fixed amount, so that start-up collects seldom.
type headroom struct{ percent, leastBytes uint64 }

var (
	// commandHeadroom is Go's default share. A command ends soon, so its time counts most.
	commandHeadroom = headroom{100, 24 << 20}
	// serverHeadroom keeps a server that runs all day close to what it needs.
	serverHeadroom = headroom{20, 32 << 20}
)

// gcHeadroom is the policy in force.
var gcHeadroom atomic.Pointer[headroom]

// paceGC sets the collector's target now and after every collection, unless the user has set one.
func paceGC(policy *atomic.Pointer[headroom]) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestHeap = 4 << 20 // What the runtime's percentage applies to at least.
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	h, live := policy.Load(), max(sample[0].Value.Uint64(), smallestHeap)
	debug.SetGCPercent(int(max(h.percent, 100*h.leastBytes/live)))
	runtime.AddCleanup(new(*byte), paceGC, policy)
}

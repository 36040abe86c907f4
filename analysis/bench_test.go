package analysis

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"geo-lsp/internal/testsite"
)

// These are for profiling the engine alone; `make bench` measures the program.

var benchSite = flag.String("site", "", "the `folder` of a real site for BenchmarkScanReal")

func BenchmarkScanReal(b *testing.B) {
	dir := *benchSite
	if dir == "" {
		dir = "../testdata/demo"
	}
	b.ReportAllocs()
	for b.Loop() {
		scan(b, dir)
	}
}

func onLargeSites(b *testing.B, run func(b *testing.B, site testsite.Large, dir string)) {
	for _, kind := range []string{"static", "next"} {
		for _, routes := range []int{100, 10_000} {
			b.Run(fmt.Sprint(kind, "/", routes), func(b *testing.B) {
				site := testsite.Large{Routes: routes, Static: kind == "static"}
				b.ReportAllocs()
				run(b, site, writeSite(b, site.Files()))
			})
		}
	}
}

func BenchmarkScan(b *testing.B) {
	onLargeSites(b, func(b *testing.B, _ testsite.Large, dir string) {
		for b.Loop() {
			scan(b, dir)
		}
	})
}

func BenchmarkLeafEdit(b *testing.B) {
	onLargeSites(b, func(b *testing.B, site testsite.Large, dir string) {
		w := open(b, dir)
		analyze(b, w)
		for i := 0; b.Loop(); i++ {
			analyze(b, w, typing(site.File(42), site.Page(42, testsite.Blank+strings.Repeat("x", i%2))))
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "live-MiB")
		b.Cleanup(func() { runtime.KeepAlive(w) })
	})
}

func BenchmarkRootEdit(b *testing.B) {
	onLargeSites(b, func(b *testing.B, site testsite.Large, dir string) {
		name := "app/layout.tsx"
		if site.Static {
			name = "index.html"
		}
		w := open(b, dir)
		text := analyze(b, w).Files.Read(name).Text
		for i := 0; b.Loop(); i++ {
			analyze(b, w, typing(name, strings.Repeat("\n", 1+i%2)+text))
		}
	})
}

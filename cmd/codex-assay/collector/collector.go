// Package collector keeps, once it is imported, the garbage collector from running again and again while the heap is small.
// As a package with an early name, it does so while the libraries start, which spares a short run any collection.
package collector

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// slack is the least garbage that may pile up.
	slack = 20 << 20
	// smallestHeap is what the runtime takes the live heap to be at least.
	smallestHeap = 4 << 20
)

func init() { pace(smallestHeap) }

// pace sets how far the heap may grow from here, and does so again after the next collection.
func pace(live uint64) {
	debug.SetGCPercent(int(max(100, 100*slack/max(live, smallestHeap))))
	runtime.AddCleanup(new([32]byte), func(sample []metrics.Sample) {
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, []metrics.Sample{{Name: "/gc/heap/live:bytes"}})
}

// Package parallel spreads many small pieces of work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1, on all cores.
func Each(n int, do func(int)) { On(runtime.GOMAXPROCS(0), n, do) }

// On calls do for 0 to n-1, starting them in that order, on a number of goroutines that last for all of them.
func On(workers, n int, do func(int)) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			do(int(i))
		}
	}
	var others sync.WaitGroup
	for range min(workers, n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

package signals

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/parallel"
)

// Prepare works out the signals for every thread once, on all cores, since totals, gates and rows all ask for them.
// The threads must not change afterwards.
func (c *Catalogue) Prepare(threads []*facts.Thread, list []*Signal) {
	// A stretch of threads is small enough to stay in the processor's cache from one signal to the next.
	const stretch = 256
	type task struct {
		threads []*facts.Thread
		signals []*Signal
	}
	var tasks []task
	var own []*Signal
	width := 0
	for _, s := range list {
		if s.Scope == Thread && s.OfTurns() {
			own, width = append(own, s), max(width, s.index+1)
		}
	}
	start, weight := 0, 0
	for i, thread := range threads {
		thread.Figures = make([]evidence.Packed, width)
		if weight += len(thread.Turns); weight < stretch && i < len(threads)-1 {
			continue
		}
		if weight < 8*stretch {
			tasks = append(tasks, task{threads[start : i+1], own})
		}
		for j := 0; weight >= 8*stretch && j < len(own); j++ {
			tasks = append(tasks, task{threads[start : i+1], own[j : j+1]})
		}
		start, weight = i+1, 0
	}
	parallel.Each(len(tasks), func(i int) {
		packers := make([]evidence.Packer, len(tasks[i].signals))
		for _, thread := range tasks[i].threads {
			for j, s := range tasks[i].signals {
				thread.Figures[s.index] = packers[j].Pack(s.OfThread(thread))
			}
		}
	})
}

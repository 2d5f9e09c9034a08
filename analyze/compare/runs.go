package compare

import (
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Side is the base or the head.
type Side struct {
	// Name is "base" or "head".
	Name string
	Input
	// Runs is sorted by place.
	Runs []*Run
	// Damage is the first finding which means that part of the input is lost, or nil.
	Damage *trace.Finding
}

// Run is a thread whose parent is not in the input, with all its descendants.
type Run struct {
	Root *facts.Thread
	Side *Side

	data signals.Data
	// sharesFile says that another run starts in the same file, whose name then tells no task.
	sharesFile bool
}

func newSide(name string, in Input) *Side {
	side := &Side{Name: name, Input: in}
	isChild, runsIn := map[*facts.Thread]bool{}, map[string]int{}
	for _, thread := range in.Threads {
		for _, child := range thread.Children {
			isChild[child] = true
		}
	}
	for _, thread := range in.Threads {
		if !isChild[thread] {
			side.Runs = append(side.Runs, &Run{Root: thread, Side: side, data: signals.Data{Threads: slices.Collect(thread.Tree())}})
			runsIn[thread.Pos.File]++
		}
	}
	for _, run := range side.Runs {
		run.sharesFile = runsIn[run.Root.Pos.File] > 1
	}
	slices.SortStableFunc(side.Runs, func(a, b *Run) int { return a.Root.Pos.Compare(b.Root.Pos) })
	if i := slices.IndexFunc(in.Findings, trace.Finding.LosesInput); i >= 0 {
		side.Damage = &in.Findings[i]
	}
	return side
}

func (r *Run) figure(signal *signals.Signal, stat evidence.Stat) evidence.Figure {
	return signal.Aggregate(&r.data, signals.Selection{Stat: stat})
}

// Package summary works out everything that a gate report says, so that its writers compute nothing.
package summary

import (
	"slices"
	"time"

	"codex-assay/analyze"
	"codex-assay/analyze/baseline"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/usage"
	"codex-assay/loaders/parallel"
)

// Report is a batch, judged by a policy.
type Report struct {
	*analyze.Batch
	Policy *policy.Loaded
	// Baseline may be nil.
	Baseline *baseline.Baseline
	// Zone is the one that times are shown in.
	Zone *time.Location

	Verdict gates.Verdict
	Gates   []*gates.Result
	// Totals holds one for each signal, in the catalogue's order.
	Totals []Total
	Models []*usage.Row
	// Tools is sorted by the number of calls.
	Tools []*Tool
	// Insights is ranked, the largest share first.
	Insights []Insight
	// Gaps is sorted by how many signals each affects.
	Gaps []*Gap

	byName map[string]*Total
}

// Total is a signal's figure for the whole batch.
type Total struct {
	Signal *signals.Signal
	Figure evidence.Figure
	// Members counts the turns, threads or scenarios that the signal applies to, and Unknown those that have no value.
	Members, Unknown int
	// Largest is the member with the largest value.
	Largest signals.Member

	sum  evidence.Aggregate
	gaps []*Gap
}

// New judges a batch.
func New(batch *analyze.Batch, loaded *policy.Loaded, base *baseline.Baseline, zone *time.Location) *Report {
	r := &Report{Batch: batch, Policy: loaded, Baseline: base, Zone: zone, byName: map[string]*Total{}}
	loaded.Catalogue.Prepare(batch.Threads, loaded.Catalogue.All)
	r.Totals = make([]Total, len(loaded.Catalogue.All))
	steps := []func(){
		func() { r.Gates, r.Verdict = gates.Evaluate(loaded.Gates, &batch.Data, base) },
		func() { r.Tools = toolsOf(batch.Threads, loaded.Catalogue) },
		func() { r.Models = usage.Rows(batch.Threads, usage.Grouping{By: []usage.Dimension{usage.Model}}) },
	}
	for i, signal := range loaded.Catalogue.All {
		r.Totals[i].Signal, r.byName[signal.Name] = signal, &r.Totals[i]
	}
	for group := range slices.Chunk(r.Totals, 16) {
		steps = append(steps, func() { addUp(group, &batch.Data) })
	}
	parallel.Each(len(steps), func(i int) { steps[i]() })
	r.Gaps, r.Insights = r.gatherGaps(), r.rankInsights()
	return r
}

// Total returns the total of the signal with the name, which must exist.
func (r *Report) Total(name string) *Total { return r.byName[name] }

// addUp takes a stretch of threads through several signals at a time, while it is in the processor's cache.
func addUp(totals []Total, data *signals.Data) {
	add := func(of *signals.Data, ofThreads bool) {
		for i := range totals {
			t := &totals[i]
			if _, _, isQuotient := t.Signal.Quotient(); !isQuotient && t.Signal.OfRecordings() == ofThreads {
				for member := range t.Signal.Members(of) {
					t.note(&member)
				}
			}
		}
	}
	for i := range totals {
		totals[i].sum.Stat = totals[i].Signal.Stat
	}
	add(data, false)
	for stretch := range slices.Chunk(data.Threads, 64) {
		add(&signals.Data{Threads: stretch}, true)
	}
	for i := range totals {
		t := &totals[i]
		t.Figure, t.Unknown = t.Signal.WithGaps(data, t.sum.Figure(), signals.Selection{}), t.sum.Unknown
		if _, _, isQuotient := t.Signal.Quotient(); isQuotient {
			t.Figure = t.Signal.Aggregate(data, signals.Selection{})
		}
	}
}

func (t *Total) note(member *signals.Member) {
	figure := member.Figure
	if t.sum.Add(figure); figure.Inapplicable {
		return
	}
	if t.Members++; figure.Value > t.Largest.Figure.Value {
		t.Largest = *member
	}
	if !figure.Known() || figure.Partial() {
		t.noteGap(member)
	}
}

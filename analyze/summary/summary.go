// Package summary works out everything that a gate report says, so that its writers compute nothing.
package summary

import (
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

	gaps []*Gap
}

// New judges a batch.
func New(batch *analyze.Batch, loaded *policy.Loaded, base *baseline.Baseline, zone *time.Location) *Report {
	r := &Report{Batch: batch, Policy: loaded, Baseline: base, Zone: zone, byName: map[string]*Total{}}
	r.Totals = make([]Total, len(loaded.Catalogue.All))
	steps := []func(){
		func() { r.Gates, r.Verdict = gates.Evaluate(loaded.Gates, &batch.Data, base) },
		func() { r.Tools = toolsOf(batch.Threads, loaded.Catalogue) },
		func() { r.Models = usage.Rows(batch.Threads, usage.Grouping{By: []usage.Dimension{usage.Model}}) },
	}
	for i, signal := range loaded.Catalogue.All {
		r.Totals[i].Signal, r.byName[signal.Name] = signal, &r.Totals[i]
		steps = append(steps, func() { r.Totals[i].add(&batch.Data) })
	}
	parallel.Each(len(steps), func(i int) { steps[i]() })
	r.Gaps, r.Insights = r.gatherGaps(), r.rankInsights()
	return r
}

// Total returns the total of the signal with the name, which must exist.
func (r *Report) Total(name string) *Total { return r.byName[name] }

func (t *Total) add(data *signals.Data) {
	if _, _, isQuotient := t.Signal.Quotient(); isQuotient {
		t.Figure = t.Signal.Aggregate(data, signals.Selection{})
		return
	}
	noting := func(yield func(signals.Member) bool) {
		for member := range t.Signal.Members(data) {
			if t.note(&member); !yield(member) {
				return
			}
		}
	}
	t.Figure, t.Unknown = t.Signal.Fold(noting, signals.Selection{})
	t.Figure = t.Signal.WithGaps(data, t.Figure, signals.Selection{})
}

func (t *Total) note(member *signals.Member) {
	figure := member.Figure
	if figure.Inapplicable {
		return
	}
	if t.Members++; figure.Value > t.Largest.Figure.Value {
		t.Largest = *member
	}
	if !figure.Known() || figure.Partial() {
		t.noteGap(member)
	}
}

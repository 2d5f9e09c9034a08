package summary

import (
	"cmp"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Gap is one reason why figures are unobservable or partial.
type Gap struct {
	Reason string `json:"reason"`
	// Advice says how to record the thing next time, where there is a way.
	Advice  string   `json:"advice,omitempty"`
	Signals []string `json:"signals"`
	// Threads and Scenarios count those that it affects, for the signal that it affects most.
	Threads   int `json:"threads"`
	Scenarios int `json:"scenarios"`
	// Pos is the first place that it affects.
	Pos trace.Pos `json:"first,omitzero"`

	last *facts.Thread
}

func (t *Total) noteGap(member *signals.Member) {
	i := slices.IndexFunc(t.gaps, func(gap *Gap) bool { return gap.Reason == member.Figure.Reason })
	if i < 0 {
		i, t.gaps = len(t.gaps), append(t.gaps, &Gap{Reason: member.Figure.Reason, Pos: member.Pos})
	}
	switch gap := t.gaps[i]; {
	case t.Signal.Scope == signals.Payload:
		gap.Scenarios++
	case member.Thread != gap.last:
		gap.last = member.Thread
		gap.Threads++
	}
}

func (r *Report) gatherGaps() (all []*Gap) {
	byReason := map[string]*Gap{}
	for i := range r.Totals {
		total := &r.Totals[i]
		if total.Signal.Scope == signals.Batch && len(r.Threads) == 0 && !total.Figure.Known() {
			continue // what no run can show says nothing about a batch of payloads
		}
		if whole := r.Gap(); whole != "" && total.Figure.Partial() {
			total.gaps = append(total.gaps, &Gap{Reason: whole})
		}
		for _, own := range total.gaps {
			gap := byReason[own.Reason]
			if gap == nil {
				gap = &Gap{Pos: own.Pos}
				gap.Reason, gap.Advice = evidence.SplitReason(own.Reason)
				byReason[own.Reason], all = gap, append(all, gap)
			}
			gap.Threads, gap.Scenarios = max(gap.Threads, own.Threads), max(gap.Scenarios, own.Scenarios)
			if !slices.Contains(gap.Signals, total.Signal.Name) {
				gap.Signals = append(gap.Signals, total.Signal.Name)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Gap) int { return cmp.Compare(len(b.Signals), len(a.Signals)) })
	return all
}

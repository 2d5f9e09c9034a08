package series

import (
	"cmp"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
)

// Shrinkage is one kind of ratio for the scenarios that have the least of it, the least first.
type Shrinkage struct {
	Signal *signals.Signal
	Bars   []Saving
	// Scenarios counts all that have the ratio, and Below those under their floor.
	Scenarios, Below int
}

// Saving is one scenario's ratio. Floor is the highest that a gate sets for it, or nil.
type Saving struct {
	signals.Member
	Floor *float64
}

// BelowFloor reports whether the scenario saves less than a gate demands.
func (s Saving) BelowFloor() bool {
	return s.Floor != nil && evidence.Rounded(s.Figure.Value) < *s.Floor
}

// Shrinkages returns each ratio that has a floor, or else the first that any scenario has.
func Shrinkages(r *summary.Report) (floored []*Shrinkage) {
	const mostBars = 15
	var known []*Shrinkage
	for _, signal := range r.Policy.Catalogue.Named(payloads.PayloadRatio, payloads.VariantRatio, payloads.PacketRatio, payloads.EnvelopeRatio) {
		s := &Shrinkage{Signal: signal}
		for member := range signal.Members(&r.Data) {
			if !member.Figure.Known() {
				continue
			}
			saving := Saving{member, floorOf(r, signal, member)}
			if s.Bars = append(s.Bars, saving); saving.BelowFloor() {
				s.Below++
			}
		}
		if s.Scenarios = len(s.Bars); s.Scenarios == 0 {
			continue
		}
		if known = append(known, s); slices.ContainsFunc(s.Bars, func(bar Saving) bool { return bar.Floor != nil }) {
			floored = append(floored, s)
		}
		slices.SortStableFunc(s.Bars, func(a, b Saving) int { return cmp.Compare(a.Figure.Value, b.Figure.Value) })
		s.Bars = s.Bars[:min(len(s.Bars), mostBars)]
	}
	if floored == nil {
		return known[:min(len(known), 1)]
	}
	return floored
}

func floorOf(r *summary.Report, signal *signals.Signal, member signals.Member) (floor *float64) {
	for _, gate := range r.Gates {
		bindsEach := gate.Signal == signal && gate.Min != nil && cmp.Or(gate.Stat, signal.Stat) == evidence.Min
		if bindsEach && gate.Covers(member.Key, member.Group) && (floor == nil || *gate.Min > *floor) {
			floor = gate.Min
		}
	}
	return floor
}

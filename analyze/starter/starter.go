// Package starter fits a first policy to a batch. Every gate that it switches on is one that the batch can decide.
package starter

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
)

// Policy is what the starter policy says.
type Policy struct {
	Packs []string
	Pins  []Pin
	// LeastShrinkage is that of the router's summaries, if there are any.
	LeastShrinkage evidence.Figure
	// TurnBudget is in tokens, and 0 if no turn has any. TurnsExact and TotalExact say whether a gate on them could be decided.
	TurnBudget             int64
	TurnsExact, TotalExact bool
}

// Pin requires that scenarios keep a figure, as well known as it is now.
type Pin struct {
	Signal    string
	Evidence  evidence.Label
	Least     int
	Scenarios []string
}

// Fit returns the policy for the batch of a report.
func Fit(r *summary.Report) *Policy {
	p := &Policy{Packs: []string{"default"}, LeastShrinkage: r.Total(payloads.PayloadRatio).Figure}
	for _, pack := range [][2]string{{"router", payloads.PayloadRatio}, {"jobs", "jobs"}, {"ingest", "invalid_hook_events"}} {
		if r.Total(pack[1]).Figure.Known() {
			p.Packs = append(p.Packs, pack[0])
		}
	}
	for _, step := range []payloads.Step{payloads.DecisionStep, payloads.EnvelopeStep, payloads.PacketStep, payloads.RouterStep} {
		p.pin(r, step.Chars(), func(float64) int { return 1 })
	}
	// A decision that has lost its content still has a size, but no longer one above its packet's.
	p.pin(r, payloads.PacketRatio, func(float64) int { return 0 })
	p.pin(r, payloads.Variants, func(count float64) int { return int(count) })
	p.pin(r, payloads.SidecarRecords, func(count float64) int { return int(count) })

	const headroom = 1.25
	exact := func(f evidence.Figure) bool { return f.Label <= evidence.Inferred && !f.Partial() }
	p95 := r.Total("turn_"+signals.TotalTokens).Signal.Aggregate(&r.Data, signals.Selection{Stat: evidence.P95, OverKnown: true})
	p.TurnBudget, p.TurnsExact, p.TotalExact = roundUp(p95.Value*headroom), exact(p95), exact(r.Total(signals.TotalTokens).Figure)
	return p
}

func (p *Policy) pin(r *summary.Report, signal string, least func(value float64) int) {
	type class struct {
		label evidence.Label
		least int
	}
	classes := map[class][]string{}
	for member := range r.Total(signal).Signal.Members(&r.Data) {
		// A scenario that a tool printed has a new key in every run.
		if figure := member.Figure; figure.Known() && figure.Value > 0 && member.Group == "" {
			key := class{figure.Label, least(figure.Value)}
			classes[key] = append(classes[key], member.Key)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(classes), func(a, b class) int { return cmp.Or(cmp.Compare(a.label, b.label), a.least-b.least) }) {
		p.Pins = append(p.Pins, Pin{signal, key.label, key.least, classes[key]})
	}
}

// roundUp keeps two significant digits.
func roundUp(value float64) int64 {
	if value < 1 {
		return 0
	}
	step := math.Pow(10, max(math.Floor(math.Log10(value))-1, 0))
	return int64(math.Ceil(value/step) * step)
}

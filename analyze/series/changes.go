package series

import (
	"slices"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/signals"
)

// Differences is the relative change of each pair, from the largest fall to the largest rise.
type Differences struct {
	*compare.Row
	// Changes holds all of them, or evenly spread ones where they are too many to draw.
	Changes      []float64
	Falls, Rises int
	Limits       []float64
}

// PairedDifferences returns those of the comparison's first row, or nil if it has no pairs.
func PairedDifferences(c *compare.Comparison) *Differences {
	const mostBars = 120
	d := &Differences{Row: c.Rows[0], Limits: Limits(c, c.Rows[0].Signal)}
	for _, pair := range d.Pairs {
		if d.Changes = append(d.Changes, pair.Relative); pair.Relative < 0 {
			d.Falls++
		} else if pair.Relative > 0 {
			d.Rises++
		}
	}
	if d.Changes = evenly(d.Changes, mostBars); d.Changes == nil {
		return nil
	}
	return d
}

// Intervals returns the headline rows that have a bounded relative interval.
func Intervals(c *compare.Comparison) []*compare.Row {
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r *compare.Row) bool { return !r.Headline || !r.Relative.Tested || r.FromZero() })
}

// Limits returns the relative changes of a signal that the gates allow.
func Limits(c *compare.Comparison, signal *signals.Signal) (limits []float64) {
	for _, gate := range c.Gates {
		if gate.Signal != signal || gate.Stat != "" {
			continue
		}
		if rise := gate.MaxIncrease; rise != nil && rise.Percent {
			limits = append(limits, rise.Of(1))
		}
		if fall := gate.MaxDecrease; fall != nil && fall.Percent {
			limits = append(limits, -fall.Of(1))
		}
	}
	return limits
}

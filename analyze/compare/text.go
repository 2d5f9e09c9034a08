package compare

import (
	"fmt"
	"math"
	"strconv"

	"codex-assay/analyze/evidence"
)

// Percent writes a relative change with its sign.
func Percent(change float64) string {
	if math.IsInf(change, 0) || math.IsNaN(change) {
		return signed(change, "∞")
	}
	percent := math.Abs(100 * change)
	if percent < 99.95 {
		return signed(change, strconv.FormatFloat(percent, 'f', 1, 64)+"%")
	}
	return signed(change, evidence.Exactly(math.Round(percent))+"%")
}

// Amount writes an absolute change with its sign.
func Amount(change float64, unit string) string {
	return signed(change, evidence.Number(math.Abs(change), unit))
}

func signed(change float64, size string) string {
	switch {
	case change > 0:
		return "+" + size
	case change < 0:
		return "-" + size
	default:
		return size
	}
}

// Text writes the row's change and its interval, relative or absolute. The interval is empty if there is none.
func (r *Row) Text(absolute bool) (change, interval string) {
	estimate, write := r.Relative, Percent
	if absolute {
		estimate, write = r.Absolute, func(change float64) string { return Amount(change, r.Signal.Unit) }
	}
	if estimate.Tested {
		interval = write(estimate.Low) + " to " + write(estimate.High)
	}
	return write(estimate.Change), interval
}

// TooFew says why a row that was compared has no interval.
func (r *Row) TooFew(method Method) string {
	if method == Paired {
		return fmt.Sprintf("too few to tell: an interval takes %d pairs, and %s has %d", FewestPairs, r.Signal.Name, r.Base.N)
	}
	return fmt.Sprintf("too few to tell: an interval takes %d %ss on each side, and %s has %d and %d", FewestUnpaired, method.Observation(), r.Signal.Name, r.Base.N, r.Head.N)
}

// Observation names what the method counts.
func (m Method) Observation() string {
	return map[Method]string{Paired: "pair", Unpaired: "task", Attempts: "run"}[m]
}

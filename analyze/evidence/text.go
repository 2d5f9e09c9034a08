package evidence

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Text returns the figure's value for a reader, with the sign of its bound.
func (f Figure) Text(unit string) string {
	if !f.Known() {
		return "–"
	}
	return f.Bound.Sign() + Number(f.Value, unit)
}

// Sign is what stands before a value with this bound.
func (b Bound) Sign() string {
	return []string{Exact: "", AtLeast: "≥", AtMost: "≤", Loose: "?"}[b]
}

// Number returns a value with as many decimals as its unit deserves.
func Number(value float64, unit string) string {
	size := math.Abs(value)
	switch {
	case unit == "USD" && size != 0 && size < 0.01:
		return "$" + strconv.FormatFloat(value, 'f', 4, 64)
	case unit == "USD":
		return "$" + humanize.FormatFloat("#,###.##", value)
	case unit == "ratio":
		return Exactly(math.Round(value*1e4) / 1e4)
	case size >= 100:
		return Exactly(math.Round(value))
	default:
		return Exactly(math.Round(value*100) / 100)
	}
}

// SplitReason parts a reason into its cause and the advice that may follow it.
func SplitReason(reason string) (cause, advice string) {
	cause, advice, _ = strings.Cut(reason, "; ")
	return cause, advice
}

// Exactly returns all digits of a value, in groups of three.
func Exactly(value float64) string { return humanize.Commaf(value + 0) }

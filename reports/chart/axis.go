package chart

import (
	"math"

	"gonum.org/v1/plot"

	"codex-assay/reports/escape"
)

// Axis is a range of numbers, or a list of names.
type Axis struct {
	Min, Max float64
	// Label writes a tick. Without it, the axis has none.
	Label func(float64) string
	// Whole keeps the ticks to whole numbers.
	Whole bool
	// Ticks, if set, places at most so many ticks, in place of round numbers.
	Ticks func(most int) []float64
	// Names makes rows of a vertical axis. The first is the top one, at 0; the next is at 1.
	Names []string
}

// apply sets up gonum's axis, with about so many ticks, and names of at most so many characters.
func (a Axis) apply(axis *plot.Axis, ticks, longest int) {
	var marker plot.ConstantTicks
	switch axis.Min, axis.Max = a.Min, a.Max; {
	case a.Names != nil:
		axis.Min, axis.Max, axis.Scale = -0.5, float64(len(a.Names))-0.5, plot.InvertedScale{Normalizer: plot.LinearScale{}}
		for i, name := range a.Names {
			marker = append(marker, plot.Tick{Value: float64(i), Label: ending(escape.Terminal(name), longest)})
		}
	case a.Ticks != nil:
		for _, value := range a.Ticks(ticks) {
			marker = append(marker, plot.Tick{Value: value, Label: a.Label(value)})
		}
	case a.Label != nil && a.Max > a.Min:
		step := roundStep((a.Max - a.Min) / float64(ticks))
		if a.Whole {
			step = math.Ceil(step)
		}
		for i := math.Ceil(a.Min / step); i*step <= a.Max+step/1e6; i++ {
			value := min(i*step, a.Max) + 0 // adding 0 turns -0 into 0
			marker = append(marker, plot.Tick{Value: value, Label: a.Label(value)})
		}
	}
	axis.Tick.Marker, axis.Tick.Length, axis.Width, axis.Padding = marker, 0, 0, 6
	axis.Tick.Label.Font, axis.Tick.Label.Color = labelFont, Muted
}

// roundStep returns the next number up that starts with 1, 2 or 5. Unlike gonum's own ticks, its multiples include 0.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func ending(name string, longest int) string {
	if runes := []rune(name); len(runes) > longest {
		return "…" + string(runes[len(runes)-longest+1:])
	}
	return name
}

package reports

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/series"
	"codex-assay/analyze/summary"
	"codex-assay/reports/chart"
	"codex-assay/reports/escape"
	"codex-assay/reports/table"
)

// reportCharts returns the charts for each slot of the template. One with no data is left out.
func reportCharts(r *summary.Report) map[string][]*chart.Chart {
	charts := map[string][]*chart.Chart{}
	if timeline := series.Tokens(r); timeline != nil {
		charts["tokens"] = []*chart.Chart{tokenChart(timeline, r.Zone)}
	}
	if contexts := series.Contexts(r); contexts != nil {
		charts["context"] = []*chart.Chart{contextChart(contexts)}
	}
	for _, shrinkage := range series.Shrinkages(r) {
		charts["shrinkage"] = append(charts["shrinkage"], shrinkageChart(shrinkage))
	}
	if coverages := series.Coverages(r); coverages != nil {
		charts["coverage"] = []*chart.Chart{coverageChart(coverages)}
	}
	return charts
}

// headroom keeps the largest value clear of a chart's edge, and thickness is half of a bar's, where bars are 1 apart.
const headroom, thickness = 1.06, 0.38

func tokenAxis(largest float64) chart.Axis {
	return chart.Axis{Max: largest * headroom, Whole: true, Label: func(tokens float64) string {
		return strings.NewReplacer(" ", "", "G", "B").Replace(humanize.SIWithDigits(tokens, 2, ""))
	}}
}

func percentLabel(share float64) string { return evidence.Number(100*share, "percent") + "%" }

// rowBar is a bar in a row of a chart with names.
func rowBar(row int, from, to float64, ink chart.Ink) chart.Box {
	const half = 0.3
	return chart.Box{From: chart.Point{X: from, Y: float64(row) - half}, To: chart.Point{X: to, Y: float64(row) + half}, Ink: ink}
}

// rowLimit is a dashed line across a row.
func rowLimit(row int, at float64) chart.Line {
	return chart.Line{Points: []chart.Point{{X: at, Y: float64(row) - 0.5}, {X: at, Y: float64(row) + 0.5}}, Ink: chart.Text, Dashed: true}
}

func tokenChart(t *series.Timeline, zone *time.Location) *chart.Chart {
	step, tickLayout, fullLayout := describeStep(t)
	c := &chart.Chart{
		Title: "Tokens over time", Y: tokenAxis(t.Peak.Value),
		Summary: fmt.Sprintf("Each bar is %s. The busiest, from %s (%s), has %s tokens.", step, t.Time(t.Busiest).Format(fullLayout), zone,
			table.Figure(t.Peak, "tokens")),
		X: chart.Axis{Min: -0.5, Max: float64(len(t.Periods)) - 0.5, Ticks: t.RoundTimes, Label: func(i float64) string {
			return t.Time(int(i)).Format(tickLayout)
		}},
		Keys: []chart.Key{
			{Name: "cached input", Ink: chart.Pale, Shape: chart.Filled}, {Name: "other input", Ink: chart.Blue, Shape: chart.Filled},
			{Name: "output", Ink: chart.Orange, Shape: chart.Filled},
		},
	}
	if t.Untimed > 0 {
		c.Summary += " Not shown: " + evidence.Exactly(t.Untimed) + " tokens with no recorded time."
	}
	for i, period := range t.Periods {
		x, foot := float64(i), 0.0
		for j, tokens := range []float64{period.Cached, period.Input, period.Output} {
			c.Boxes = append(c.Boxes, chart.Box{From: chart.Point{X: x - thickness, Y: foot}, To: chart.Point{X: x + thickness, Y: foot + tokens}, Ink: c.Keys[j].Ink})
			foot += tokens
		}
	}
	return c
}

// describeStep returns the length of a timeline's periods in words, and how to write their times on a tick and in a sentence.
func describeStep(t *series.Timeline) (step, tickLayout, fullLayout string) {
	switch {
	case t.Step > series.Day:
		return Counted(int(t.Step/series.Day), "day"), time.DateOnly, time.DateOnly
	case t.Step == series.Day:
		return "1 day", "Jan 2", time.DateOnly
	case t.Step >= time.Hour:
		return Counted(int(t.Step.Hours()), "hour"), "Jan 2 15:04", "2006-01-02 15:04"
	case t.Step >= time.Minute:
		return Counted(int(t.Step.Minutes()), "minute"), "15:04", "2006-01-02 15:04"
	default:
		return Counted(int(t.Step.Seconds()), "second"), time.TimeOnly, time.DateTime
	}
}

func contextChart(contexts []*series.Growth) *chart.Chart {
	peak := contexts[0].Peak
	c := &chart.Chart{
		Title: "Context growth", X: chart.Axis{Min: 1, Whole: true, Label: evidence.Exactly}, Y: tokenAxis(peak.Value),
		Summary: "Tokens in each request, by its number, for the threads whose context became largest. The peak is " + table.Figure(peak, "tokens").String() + ".",
	}
	for i, growth := range contexts {
		line, name := chart.Line{Ink: chart.Blue + chart.Ink(i)}, escape.Terminal(growth.Thread.ID)
		for _, point := range growth.Points {
			line.Points, c.X.Max = append(line.Points, chart.Point{X: point.Request, Y: point.Tokens}), max(c.X.Max, point.Request)
		}
		for _, point := range growth.Compactions {
			c.Dots = append(c.Dots, chart.Dot{Point: chart.Point{X: point.Request, Y: point.Tokens}, Ink: chart.Text})
		}
		if count := growth.CompactionCount; count.Value > 0 {
			name += ": " + count.Bound.Sign() + Counted(int(count.Value), "compaction")
			if marked := len(growth.Compactions); marked < int(count.Value) {
				name += fmt.Sprintf(", %d marked", marked)
			}
		}
		c.Lines, c.Keys = append(c.Lines, line), append(c.Keys, chart.Key{Name: name, Ink: line.Ink, Shape: chart.Solid})
	}
	if c.Dots != nil {
		c.Keys = append(c.Keys, chart.Key{Name: "compaction", Ink: chart.Text, Shape: chart.Round})
	}
	return c
}

var shrinkageTitles = map[string]string{
	payloads.PayloadRatio: "What the summary saves of the packet", payloads.VariantRatio: "What each variant saves of the full text",
	payloads.PacketRatio: "What the packet saves of the full decision", payloads.EnvelopeRatio: "What the envelope saves of the full decision",
}

func shrinkageChart(s *series.Shrinkage) *chart.Chart {
	least := s.Bars[0].Figure
	c := &chart.Chart{
		Title: shrinkageTitles[s.Signal.Name], X: chart.Axis{Min: max(min(least.Value, 0), -1), Max: 1, Label: percentLabel},
		Summary: "The least is " + percentLabel(least.Value) + " (" + least.Label.String() + ").",
		Keys:    []chart.Key{{Name: "characters saved", Ink: chart.Blue, Shape: chart.Filled}},
	}
	for i, bar := range s.Bars {
		ink := chart.Blue
		if bar.BelowFloor() {
			ink = chart.Red
		}
		c.Y.Names, c.Boxes = append(c.Y.Names, strings.TrimSuffix(bar.Key+"."+bar.Variant, ".")), append(c.Boxes, rowBar(i, 0, bar.Figure.Value, ink))
		if bar.Floor != nil {
			c.Lines = append(c.Lines, rowLimit(i, *bar.Floor))
		}
	}
	if c.Lines != nil {
		c.Summary += fmt.Sprintf(" Below the floor: %d of %d.", s.Below, s.Scenarios)
		c.Keys = append(c.Keys, chart.Key{Name: "floor", Ink: chart.Text, Shape: chart.Dashed})
	}
	if s.Below > 0 {
		c.Keys = append(c.Keys, chart.Key{Name: "below the floor", Ink: chart.Red, Shape: chart.Filled})
	}
	if s.Scenarios > len(s.Bars) {
		c.Summary += fmt.Sprintf(" The %d lowest are shown.", len(s.Bars))
	}
	return c
}

var gradeInks = [len(series.Grades)]chart.Ink{chart.Blue, chart.Pale, chart.Purple, chart.Orange, chart.Grey}

func coverageChart(coverages []*series.Coverage) *chart.Chart {
	c := &chart.Chart{Title: "Evidence coverage", X: chart.Axis{Max: 1, Label: percentLabel}}
	var weaker []string
	for row, coverage := range coverages {
		start := 0.0
		for grade, ink := range gradeInks {
			c.Boxes = append(c.Boxes, rowBar(row, start, start+coverage.Share(grade), ink))
			start += coverage.Share(grade)
		}
		if c.Y.Names = append(c.Y.Names, coverage.Signal.Name); coverage.Counts[0] < coverage.Members {
			weaker = append(weaker, coverage.Signal.Name)
		}
	}
	for grade, name := range series.Grades {
		if slices.ContainsFunc(coverages, func(c *series.Coverage) bool { return c.Counts[grade] > 0 }) {
			c.Keys = append(c.Keys, chart.Key{Name: name, Ink: gradeInks[grade], Shape: chart.Filled})
		}
	}
	c.Summary = "The share of threads or scenarios by how well each figure is known. "
	if weaker == nil {
		c.Summary += "All are observed throughout."
	} else {
		c.Summary += "Not observed throughout: " + strings.Join(weaker, ", ") + "."
	}
	return c
}

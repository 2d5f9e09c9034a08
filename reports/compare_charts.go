package reports

import (
	"fmt"
	"slices"
	"strings"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/series"
	"codex-assay/reports/chart"
)

// compareCharts returns the charts for each slot of the template. One with no data is left out.
func compareCharts(c *compare.Comparison) map[string][]*chart.Chart {
	charts := map[string][]*chart.Chart{}
	if rows := series.Intervals(c); len(rows) > 0 {
		charts["intervals"] = []*chart.Chart{intervalChart(c, rows)}
	}
	if differences := series.PairedDifferences(c); differences != nil {
		charts["pairs"] = []*chart.Chart{differenceChart(differences)}
	}
	return charts
}

var (
	fallKey  = chart.Key{Name: "fell", Ink: chart.Blue, Shape: chart.Filled}
	riseKey  = chart.Key{Name: "rose", Ink: chart.Orange, Shape: chart.Filled}
	limitKey = chart.Key{Name: "a gate's tolerance", Ink: chart.Text, Shape: chart.Dashed}
)

// changeAxis spans 0 and the changes, but ends before a vast one would flatten all others. The note says so, if it does.
func changeAxis(changes []float64) (axis chart.Axis, note string) {
	const least, most = 0.05, 10
	low, high := slices.Min(changes), slices.Max(changes)
	if high > most || low < -most {
		note = " The axis ends at " + compare.Percent(most) + "."
	}
	axis = chart.Axis{Min: max(min(low*headroom, -least), -most), Max: min(max(high*headroom, least), most)}
	axis.Label = func(change float64) string {
		if change > 0 {
			return "+" + percentLabel(change)
		}
		return percentLabel(change)
	}
	return axis, note
}

func intervalChart(compared *compare.Comparison, rows []*compare.Row) *chart.Chart {
	c := &chart.Chart{
		Title: "Change from base to head", Summary: "Each bar is a 95% interval; one that leaves out 0 is significant.",
		Keys: []chart.Key{fallKey, riseKey, {Name: "neither", Ink: chart.Grey, Shape: chart.Filled}, {Name: "estimate", Ink: chart.Text, Shape: chart.Round}},
	}
	var ends []float64
	moved := map[string][]string{}
	for i, row := range rows {
		e, ink := row.Relative, chart.Grey
		if key := slices.IndexFunc(c.Keys, func(k chart.Key) bool { return k.Name == reading(row) }); key >= 0 {
			ink, moved[reading(row)] = c.Keys[key].Ink, append(moved[reading(row)], row.Signal.Name)
		}
		c.Y.Names, c.Boxes, ends = append(c.Y.Names, row.Signal.Name), append(c.Boxes, rowBar(i, e.Low, e.High, ink)), append(ends, e.Low, e.High)
		c.Dots = append(c.Dots, chart.Dot{Point: chart.Point{X: e.Change, Y: float64(i)}, Ink: chart.Text})
		for _, limit := range series.Limits(compared, row.Signal) {
			c.Lines, ends = append(c.Lines, rowLimit(i, limit)), append(ends, limit)
		}
	}
	for _, way := range []string{riseKey.Name, fallKey.Name} {
		if moved[way] != nil {
			c.Summary += " " + capital(way) + ": " + strings.Join(moved[way], ", ") + "."
		}
	}
	if c.Lines != nil {
		c.Keys = append(c.Keys, limitKey)
	}
	axis, note := changeAxis(ends)
	c.X, c.Summary = axis, c.Summary+note
	return c
}

func differenceChart(d *series.Differences) *chart.Chart {
	axis, note := changeAxis(slices.Concat(d.Changes, d.Limits))
	c := &chart.Chart{
		Title: "Paired differences", X: chart.Axis{Min: -0.5, Max: float64(max(len(d.Changes), series.FewestBars)) - 0.5}, Y: axis,
		Summary: fmt.Sprintf("Each bar is one task's change, in order of size. Of %s, %d fell and %d rose.", Counted(len(d.Pairs), "pair"), d.Falls, d.Rises) + note,
		Keys:    []chart.Key{fallKey, riseKey},
	}
	if len(d.Pairs) > len(d.Changes) {
		c.Summary += fmt.Sprintf(" %d are shown, evenly spread.", len(d.Changes))
	}
	across := func(y float64) []chart.Point { return []chart.Point{{X: c.X.Min, Y: y}, {X: c.X.Max, Y: y}} }
	if e := d.Relative; e.Tested {
		c.Boxes, c.Lines = []chart.Box{{From: across(e.Low)[0], To: across(e.High)[1], Ink: chart.Grey}}, []chart.Line{{Points: across(e.Change), Ink: chart.Text}}
		c.Keys = append(c.Keys, chart.Key{Name: "median", Ink: chart.Text, Shape: chart.Solid}, chart.Key{Name: "its 95% interval", Ink: chart.Grey, Shape: chart.Filled})
	}
	for i, change := range d.Changes {
		ink := fallKey.Ink
		if change > 0 {
			ink = riseKey.Ink
		}
		c.Boxes = append(c.Boxes, chart.Box{From: chart.Point{X: float64(i) - thickness}, To: chart.Point{X: float64(i) + thickness, Y: change}, Ink: ink})
	}
	for _, limit := range d.Limits {
		c.Lines = append(c.Lines, chart.Line{Points: across(limit), Ink: limitKey.Ink, Dashed: true})
	}
	if d.Limits != nil {
		c.Keys = append(c.Keys, limitKey)
	}
	return c
}

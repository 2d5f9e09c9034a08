package reports

import (
	"io"
	"math"
	"strconv"
	"time"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
	"codex-assay/reports/jsonout"
)

// CompareJSON writes the whole comparison.
func CompareJSON(w io.Writer, c *compare.Comparison) error {
	d := jsonout.Start(w, "codex-assay.compare.v1")
	if c.Verdict == "" {
		d.Field("verdict", nil)
	} else {
		d.Field("verdict", c.Verdict)
	}
	d.Field("method", c.Method)
	d.Field("confidence", compare.Confidence)
	d.Field("pairs", len(c.Pairs))
	for _, side := range c.Sides() {
		d.Field(side.Name, &struct {
			Path     string          `json:"path"`
			Runs     int             `json:"runs"`
			Findings []trace.Finding `json:"findings"`
		}{side.Path, len(side.Runs), append([]trace.Finding{}, side.Findings...)})
	}
	if filter := &c.Head.Filter; filter.Active() {
		d.Field("filter", filter.Describe(time.UTC))
	}
	d.Items("gates", len(c.Gates), func(b *jsonout.Buffer, i int) {
		gate := c.Gates[i]
		if b.Open(gateJSON(gate.Result)); gate.Side != nil {
			b.Raw(`,"side":`).Value(gate.Side.Name)
		}
		if gate.Row != nil {
			b.Raw(`,"row":`).Value(rowJSON(gate.Row))
		}
		b.Raw("}")
	})
	d.Items("rows", len(c.Rows), func(b *jsonout.Buffer, i int) { b.Value(rowJSON(c.Rows[i])) })
	d.Items("tasks", len(c.Pairs), func(b *jsonout.Buffer, i int) {
		task := c.Pairs[i]
		b.Value(&struct {
			Task string    `json:"task"`
			By   string    `json:"paired_by"`
			Base []runJSON `json:"base"`
			Head []runJSON `json:"head"`
		}{task.Name, task.By, runsJSON(task.Base), runsJSON(task.Head)})
	})
	jsonout.List(d, "unpaired", runsJSON(c.Unpaired))
	if c.Verdict != "" {
		d.Field("policy", c.Policy.Origin)
	}
	d.Field("map", c.Policy.MapOrigin)
	return d.End()
}

type runJSON struct {
	Side   string `json:"side"`
	Thread string `json:"thread"`
	trace.Pos
}

func runsJSON(runs []*compare.Run) (described []runJSON) {
	for _, run := range runs {
		described = append(described, runJSON{run.Side.Name, run.Root.ID, run.Root.Pos})
	}
	return described
}

type sidesJSON struct {
	Base int `json:"base"`
	Head int `json:"head"`
}

type comparedJSON struct {
	Signal             string     `json:"signal"`
	Base               *float64   `json:"base"`
	Head               *float64   `json:"head"`
	Change             *float64   `json:"change"`
	Interval           []*float64 `json:"interval"`
	P                  *float64   `json:"p_value"`
	Label              string     `json:"label"`
	Significant        bool       `json:"significant"`
	Difference         *float64   `json:"difference"`
	DifferenceInterval []*float64 `json:"difference_interval"`
	Unit               string     `json:"unit"`
	N                  sidesJSON  `json:"n"`
	LeftOut            sidesJSON  `json:"left_out"`
	Reason             string     `json:"reason,omitempty"`
}

func rowJSON(r *compare.Row) *comparedJSON {
	median := func(figure evidence.Figure) *float64 { return optional(figure.Value, figure.Known()) }
	row := &comparedJSON{
		Signal: r.Signal.Name, Base: median(r.Base.Median), Head: median(r.Head.Median), Label: r.Label.String(), Unit: r.Signal.Unit,
		N: sidesJSON{r.Base.N, r.Head.N}, LeftOut: sidesJSON{r.Base.LeftOut, r.Head.LeftOut}, Reason: r.Reason, Significant: r.Relative.Significant(),
	}
	if r.Compared() {
		row.Change, row.Difference = finite(r.Relative.Change), finite(r.Absolute.Change)
	}
	if r.Relative.Tested {
		row.P, row.Interval = significantDigits(r.Relative.P), []*float64{finite(r.Relative.Low), finite(r.Relative.High)}
		row.DifferenceInterval = []*float64{finite(r.Absolute.Low), finite(r.Absolute.High)}
	} else if r.Compared() {
		row.Reason = "too few to tell"
	}
	return row
}

// significantDigits drops the noise of a p-value, which can be far too small for a fixed number of decimals.
func significantDigits(p float64) *float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(p, 'g', 6, 64), 64) // it was just written
	return &rounded
}

// finite gives null for the unbounded change from a base of 0, which JSON has no number for.
func finite(value float64) *float64 {
	return optional(value, !math.IsInf(value, 0) && !math.IsNaN(value))
}

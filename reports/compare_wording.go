package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/gates"
	"codex-assay/loaders/trace"
	"codex-assay/reports/table"
)

// comparison words a comparison, the same for a terminal and for Markdown.
type comparison struct{ *compare.Comparison }

// finding is the one sentence to take away.
func (c comparison) finding() string {
	row := c.Rows[0]
	if !row.Compared() {
		return "Total tokens cannot be compared: " + row.Reason + "."
	}
	if !row.Relative.Tested {
		return capital(row.TooFew(c.Method)) + "."
	}
	change, interval := row.Text(row.FromZero())
	support := fmt.Sprintf("(95%% interval %s, p %s).", interval, strings.Replace("= "+pValue(row.Relative.P), "= <", "< ", 1))
	if row.Relative.Significant() {
		return fmt.Sprintf("Total tokens %s by %s %s", reading(row), change[1:], support)
	}
	return fmt.Sprintf("Total tokens show no significant change: %s %s", change, support)
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", p)
}

func reading(row *compare.Row) string {
	switch estimate := row.Relative; {
	case !row.Compared():
		return ""
	case !estimate.Tested:
		return "too few"
	case estimate.Low > 0:
		return "rose"
	case estimate.High < 0:
		return "fell"
	case estimate.Low == estimate.High:
		return "same"
	default:
		return "unclear"
	}
}

func (c comparison) extent() table.Cell {
	side := func(s *compare.Side) table.Cell {
		return table.Join("", table.Text(capital(s.Name)+": "), table.Name(s.Path), table.Text(", "+Counted(len(s.Runs), "run")+"."))
	}
	return table.Join(" ", side(c.Base), side(c.Head), table.Text(c.pairing()))
}

func (c comparison) pairing() string {
	if len(c.Base.Runs) == 0 || len(c.Head.Runs) == 0 {
		return ""
	}
	text := "Nothing is paired, so the sides are compared as two samples."
	if len(c.Pairs) > 0 {
		var keys []string
		for _, task := range c.Pairs {
			if !slices.Contains(keys, task.By) {
				keys = append(keys, task.By)
			}
		}
		text = Counted(len(c.Pairs), "pair") + ", by " + english.WordSeries(keys, "and") + "."
	}
	if c.Method == compare.Attempts {
		text += " Each side repeats one task, so its attempts are compared, and the result holds for that task only."
	} else if c.Repeated() {
		text += " A task with several attempts counts once, by their median."
	}
	return text
}

func (c comparison) method() string {
	if c.Method == compare.Paired {
		return "Base and head are medians. Change is the median of each pair's own change, with the sign test."
	}
	return "Base and head are medians. Change is the Hodges-Lehmann estimate, with the Mann-Whitney test."
}

// cautions says what a reader must know before trusting the verdict.
func (c comparison) cautions() (notes []table.Cell) {
	for _, side := range c.Sides() {
		if side.Damage != nil {
			notes = append(notes, table.Join(" ", table.Text("The "+side.Name+" was not read whole, so no policy can pass:"),
				table.Text(side.Damage.Message), table.Text("at"), table.Place(side.Damage.Pos)))
		}
	}
	if c.Verdict != "" && len(c.Base.Runs) > 0 && !slices.ContainsFunc(c.Gates, func(g *compare.Gate) bool { return g.Row != nil }) {
		notes = append(notes, table.Text("No gate bounds a change in the runs; that takes max_increase or max_decrease."))
	}
	if filter := &c.Head.Filter; filter.Active() {
		notes = append(notes, table.Text("Only usage that matches this is counted: "+filter.Describe(time.UTC)+"."))
	}
	return notes
}

// omissions says, once for each cause, which of the rows lack runs or cannot be compared.
func (c comparison) omissions(rows []*compare.Row) (notes []string) {
	var causes []string
	names := map[string][]string{}
	for _, row := range rows {
		cause, _ := evidence.SplitReason(row.Reason)
		if cause = "not compared, as " + cause; row.Compared() {
			if row.Base.LeftOut+row.Head.LeftOut == 0 {
				continue
			}
			cause = fmt.Sprintf("%s of the base and %d of the head left out as unobservable or partial", Counted(row.Base.LeftOut, "run"), row.Head.LeftOut)
		}
		if names[cause] = append(names[cause], row.Signal.Name); len(names[cause]) == 1 {
			causes = append(causes, cause)
		}
	}
	for _, cause := range causes {
		notes = append(notes, strings.Join(names[cause], ", ")+": "+cause+".")
	}
	return notes
}

func (c comparison) rows(headline bool) []*compare.Row {
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r *compare.Row) bool { return r.Headline != headline })
}

func (c comparison) tally() string {
	var results []*gates.Result
	for _, gate := range c.Gates {
		results = append(results, gate.Result)
	}
	return tallyGates(results)
}

// rowCells returns a row's signal, base, head, change, interval and p-value.
func rowCells(row *compare.Row) []table.Cell {
	change, interval, p := table.Number("–"), table.Cell{}, table.Cell{}
	if row.Compared() {
		changeText, intervalText := row.Text(row.FromZero())
		change, interval = amountCell(changeText), amountCell(intervalText)
	}
	if row.Relative.Tested {
		p = amountCell(pValue(row.Relative.P))
	}
	unit := row.Signal.Unit
	return []table.Cell{table.Name(row.Signal.Name), table.Figure(row.Base.Median, unit), table.Figure(row.Head.Median, unit), change, interval, p}
}

// amountCell is a number whose signs, such as $ and <, need escaping.
func amountCell(text string) table.Cell {
	if text == "" {
		return table.Cell{}
	}
	return table.Text(text).Right()
}

// gateValue is what a gate went by: the interval of a change, or else the head's figure.
func gateValue(gate *compare.Gate) table.Cell {
	switch {
	case gate.Row == nil:
		return table.Figure(gate.Value, gate.Signal.Unit)
	case !gate.Row.Relative.Tested:
		return table.Number("–")
	}
	_, interval := gate.Row.Text(!cmp.Or(gate.MaxIncrease, gate.MaxDecrease).Percent)
	return amountCell(interval)
}

func placeIn(side *compare.Side, pos trace.Pos) table.Cell {
	if side == nil {
		return table.Place(pos)
	}
	return table.Join(" ", table.Text(side.Name), table.Place(pos))
}

// unpairedTable lists up to n runs that have no partner. Where nothing is paired, that is all of them.
func (c comparison) unpairedTable(n int) (laid *table.Table, rest string) {
	laid = table.New("Side", "Unpaired run", "At")
	runs, rest := first(c.Unpaired, n, "unpaired run")
	for _, run := range runs {
		laid.Add(table.Text(run.Side.Name), table.ID(run.Root.ID), table.Place(run.Root.Pos))
	}
	return laid, rest
}

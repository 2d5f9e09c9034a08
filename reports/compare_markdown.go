package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/gates"
	"codex-assay/reports/escape"
	"codex-assay/reports/table"
)

// CompareMarkdown writes a comparison for people. Its length does not grow with the input; the JSON has the rest.
func CompareMarkdown(w io.Writer, c *compare.Comparison) error {
	return render(w, "compare", comparePage{comparison: comparison{c}})
}

// comparePage gives the template its parts, each as Markdown.
type comparePage struct {
	comparison
	chartSlots
}

func (p comparePage) Finding() string    { return escape.Markdown(p.finding()) }
func (p comparePage) Extent() string     { return p.extent().Markdown() }
func (p comparePage) Tally() string      { return capital(p.tally()) }
func (p comparePage) MethodNote() string { return p.method() }
func (comparePage) Signs() string        { return table.Signs }

func (p comparePage) worstFirst() []*compare.Gate {
	return slices.SortedStableFunc(slices.Values(p.Gates), func(a, b *compare.Gate) int { return cmp.Compare(b.Status, a.Status) })
}

func (p comparePage) Causes() (text string) {
	for _, gate := range p.worstFirst() {
		if gate.Status != gates.Satisfied {
			text += causeLine(gate.Result, placeIn(gate.Side, gate.Places[0]))
		}
	}
	for _, caution := range p.cautions() {
		text += "- " + caution.Markdown() + "\n"
	}
	return text
}

func (p comparePage) GateTable() string {
	laid := table.New("Gate", "Status", "Checks", "Interval or value", "Bound", "Label", "Evidence")
	for _, gate := range p.worstFirst() {
		label := gate.Value.Label.String()
		if gate.Row != nil {
			label = gate.Row.Label.String()
		}
		if gate.LeftOut > 0 {
			label += fmt.Sprintf(", %d left out", gate.LeftOut)
		}
		laid.Add(table.Name(gate.ID), StatusCell(gate.Status), checksCell(gate.Gate), gateValue(gate), table.Text(Bound(gate.Gate)), table.Text(label),
			placeIn(gate.Side, gate.Places[0]))
	}
	return laid.Markdown()
}

// RowTable lists the headline signals or the others.
func (p comparePage) RowTable(headline bool) string {
	laid := table.New("Signal", "Base", "Head", "Change", "95% interval", "p", capital(p.Method.Observation())+"s", "Reading", "Fall │ rise")
	for _, row := range p.rows(headline) {
		if !row.Base.Median.Known() && !row.Head.Median.Known() {
			continue
		}
		count, said, bar := table.Count(row.Base.N), table.Text(reading(row)), table.Cell{}
		if p.Method != compare.Paired {
			count = table.Join(", ", count, table.Count(row.Head.N))
		}
		if row.Relative.Significant() {
			said = table.Strong(reading(row))
		}
		if row.Compared() {
			bar = table.SignedBar(row.Relative.Change)
		}
		laid.Add(append(rowCells(row), count, said, bar)...)
	}
	return laid.Markdown()
}

func (p comparePage) Omissions() (text string) {
	for _, note := range p.omissions(p.rows(true)) {
		text += "- " + escape.Markdown(note) + "\n"
	}
	return text
}

// TaskTable lists the pairs at both ends, the largest rise first.
func (p comparePage) TaskTable() string {
	const atEachEnd = listed / 2
	row := p.Rows[0]
	laid := table.New("Task", "Base", "Head", "Change", "Fall │ rise", "Head run")
	for i, pair := range slices.Backward(row.Pairs) {
		if i >= atEachEnd && i < len(row.Pairs)-atEachEnd {
			if i == atEachEnd {
				between := table.Text("… " + evidence.Exactly(float64(len(row.Pairs)-2*atEachEnd)) + " more")
				laid.Add(between, table.Cell{}, table.Cell{}, table.Cell{}, table.Cell{}, table.Cell{})
			}
			continue
		}
		laid.Add(table.Name(pair.Name), table.Figure(pair.Before, row.Signal.Unit), table.Figure(pair.After, row.Signal.Unit),
			amountCell(compare.Percent(pair.Relative)), table.SignedBar(pair.Relative), table.Place(pair.Head[0].Root.Pos))
	}
	return laid.Markdown()
}

func (p comparePage) UnpairedTable() string {
	laid, rest := p.unpairedTable(2 * listed)
	return laid.Markdown() + rest
}

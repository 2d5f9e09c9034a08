package reports

import (
	"io"
	"strings"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/gates"
	"codex-assay/reports/table"
)

// Compare writes a comparison's headline figures and its gates.
func (s Screen) Compare(compared *compare.Comparison) error {
	c := comparison{compared}
	text := s.Wrap("", c.finding()) + s.Wrap("", c.extent().String())
	figures := table.New("Signal", "Base", "Head", "Change", "95% interval", "p", "Reading")
	for _, row := range c.rows(true) {
		if row.Base.Median.Known() || row.Head.Median.Known() {
			figures.Add(append(rowCells(row), table.Text(reading(row)))...)
		}
	}
	if figures.Len() > 0 {
		text += "\n" + figures.Terminal(s.Width) + s.notes(append([]string{c.method(), table.Legend(figures)}, c.omissions(c.rows(true))...)...)
	}
	if unpaired, rest := c.unpairedTable(listed); unpaired.Len() > 0 {
		text += "\n" + unpaired.Terminal(s.Width) + strings.TrimPrefix(rest, "\n")
	}
	if c.Verdict != "" {
		text += s.comparedGates(c) + "\n" + Verdict(c.Verdict) + ": " + c.tally() + "\n"
	}
	for _, caution := range c.cautions() {
		text += s.Wrap("", caution.String())
	}
	_, err := io.WriteString(s, text)
	return err
}

func (s Screen) comparedGates(c comparison) string {
	if len(c.Gates) == 0 {
		return ""
	}
	laid, causes := table.New("Gate", "Status", "Interval or value", "Bound"), ""
	for _, gate := range c.Gates {
		laid.Add(table.Name(gate.ID), table.Text(gate.Status.String()), gateValue(gate), table.Text(Bound(gate.Gate)))
		if gate.Status != gates.Satisfied {
			causes += "\n" + s.Wrap("", gate.ID+": "+gate.Reason) + "  at " + placeIn(gate.Side, gate.Places[0]).String() + "\n"
		}
	}
	return "\n" + laid.Terminal(s.Width) + causes
}

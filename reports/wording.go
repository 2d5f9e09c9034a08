package reports

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
	"codex-assay/reports/table"
)

// Bound says what a gate demands.
func Bound(gate *policy.Gate) string {
	var parts []string
	if gate.Min != nil {
		parts = append(parts, "≥ "+evidence.Exactly(*gate.Min))
	}
	if gate.Max != nil {
		parts = append(parts, "≤ "+evidence.Exactly(*gate.Max))
	}
	if gate.MaxIncrease != nil {
		parts = append(parts, "rise ≤ "+gate.MaxIncrease.String())
	}
	if gate.MaxDecrease != nil {
		parts = append(parts, "fall ≤ "+gate.MaxDecrease.String())
	}
	return strings.Join(parts, ", ")
}

// Counted returns a number with its noun.
func Counted(n int, noun string) string {
	return evidence.Exactly(float64(n)) + " " + english.PluralWord(n, noun, "")
}

func tallyGates(results []*gates.Result) string {
	counts := map[gates.Status]int{}
	for _, result := range results {
		counts[result.Status]++
	}
	switch {
	case len(results) == 0:
		return "no gate of the policy applies to this input"
	case counts[gates.Satisfied] == len(results):
		return fmt.Sprintf("%d of %s satisfied", len(results), Counted(len(results), "gate"))
	}
	var parts []string
	for _, status := range []gates.Status{gates.Invalid, gates.Failed, gates.Missing, gates.Satisfied} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return "of " + Counted(len(results), "gate") + ", " + english.WordSeries(parts, "and")
}

// extent says how much the report covers.
func extent(r *summary.Report) table.Cell {
	parts := []table.Cell{table.Text(Counted(len(r.Sources), "file"))}
	if len(r.Threads) > 0 {
		parts = append(parts, table.Text(Counted(len(r.Threads), "thread")))
	}
	for _, shown := range [][2]string{{signals.Turns, "turn"}, {signals.TotalTokens, "token"}, {signals.Cost, ""}, {"jobs", "job"}} {
		if total := r.Total(shown[0]); total.Figure.Known() {
			noun := ""
			if shown[1] != "" {
				noun = english.PluralWord(int(total.Figure.Value), shown[1], "")
			}
			parts = append(parts, table.Join(" ", table.Figure(total.Figure, total.Signal.Unit), table.Text(noun)))
		}
	}
	if len(r.Scenarios) > 0 {
		parts = append(parts, table.Text(Counted(len(r.Scenarios), "payload scenario")))
	}
	return table.Join(", ", parts...)
}

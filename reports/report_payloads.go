package reports

import (
	"cmp"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
	"codex-assay/reports/table"
)

func (p page) payload(name string, figures map[string]evidence.Figure) evidence.Figure {
	return p.Total(name).Signal.OfFigures(figures)
}

func (p page) shrinkage(name string, figures map[string]evidence.Figure) table.Cell {
	ratio := p.payload(name, figures)
	switch cell := table.Figure(ratio, "ratio"); {
	case ratio.Invalid:
		return table.Join(" ", cell, table.Strong("invalid"))
	case ratio.Known():
		return table.Join(" ", cell, table.Bar(ratio.Value))
	default:
		return cell
	}
}

func (p page) PayloadTable() string {
	type column struct{ heading, signal string }
	columns := slices.DeleteFunc([]column{
		{"Full", payloads.DecisionStep.Chars()}, {"Envelope", payloads.EnvelopeStep.Chars()}, {"Packet", payloads.PacketStep.Chars()},
		{"Summary", payloads.RouterStep.Chars()}, {"Envelope saves", payloads.EnvelopeRatio}, {"Packet saves", payloads.PacketRatio},
		{"Summary saves", payloads.PayloadRatio},
	}, func(c column) bool { return !p.Total(c.signal).Figure.Known() })
	header := []string{"Scenario"}
	for _, c := range columns {
		header = append(header, c.heading)
	}
	laid, scenarios := table.New(header...), p.Scenarios
	if len(scenarios) > p.longest {
		scenarios = slices.SortedStableFunc(slices.Values(scenarios), func(a, b *payloads.Scenario) int {
			return cmp.Compare(p.leastShrinkage(a), p.leastShrinkage(b))
		})
	}
	scenarios, rest := first(scenarios, p.longest, "scenario")
	for _, scenario := range scenarios {
		cells := []table.Cell{table.Name(scenario.Key)}
		for _, c := range columns {
			switch unit := p.Total(c.signal).Signal.Unit; {
			case c.signal == payloads.PayloadRatio || p.payload(c.signal, scenario.Figures).Invalid && unit == "ratio":
				cells = append(cells, p.shrinkage(c.signal, scenario.Figures))
			default:
				cells = append(cells, table.Figure(p.payload(c.signal, scenario.Figures), unit))
			}
		}
		laid.Add(cells...)
	}
	return laid.Markdown() + rest
}

// leastShrinkage decides which scenarios are listed where there are too many for all.
func (p page) leastShrinkage(scenario *payloads.Scenario) float64 {
	least := 1.0
	for _, name := range []string{payloads.PayloadRatio, payloads.EnvelopeRatio, payloads.PacketRatio, payloads.VariantRatio} {
		if ratio := p.payload(name, scenario.Figures); ratio.Known() {
			least = min(least, ratio.Value)
		}
	}
	return least
}

func (p page) VariantTable() string {
	var rows [][]table.Cell
	for _, scenario := range p.Scenarios {
		for _, variant := range scenario.Variants {
			rows = append(rows, []table.Cell{
				table.Name(scenario.Key), table.Name(variant.Name), table.Figure(p.payload(payloads.VariantStep.Chars(), variant.Figures), "chars"),
				p.shrinkage(payloads.VariantRatio, variant.Figures),
			})
		}
	}
	laid := table.New("Scenario", "Variant", "Size", "Shrinkage")
	rows, rest := first(rows, p.longest, "variant")
	for _, row := range rows {
		laid.Add(row...)
	}
	return laid.Markdown() + rest
}

func (p page) HeaviestKeys() string {
	largest := p.Total(payloads.DecisionStep.Chars()).Largest
	i := slices.IndexFunc(p.Scenarios, func(s *payloads.Scenario) bool { return s.Key == largest.Key })
	if i < 0 || len(p.Scenarios[i].Heaviest) == 0 {
		return ""
	}
	var keys []table.Cell
	for _, key := range p.Scenarios[i].Heaviest {
		keys = append(keys, table.Join(" ", table.Name(key.Key), table.Text("("+evidence.Exactly(float64(key.Chars))+")")))
	}
	return "The heaviest keys of the largest decision, " + table.Name(largest.Key).Markdown() + ": " + table.Join(", ", keys...).Markdown() + "."
}

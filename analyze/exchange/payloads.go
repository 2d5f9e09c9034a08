package exchange

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/tables"
)

// payloadRows returns the row of a scenario, and then one for each of its variants.
func payloadRows(scenario *payloads.Scenario, in tables.InTurn, list []*signals.Signal) []*tables.Payload {
	own := &tables.Payload{Scenario: scenario.Key, Group: scenario.Group, InTurn: in, Place: placeOf(scenario.Pos)}
	own.Figures = new(slate).fill(len(list), func(i int) evidence.Figure { return list[i].OfFigures(scenario.Figures) })
	for _, key := range scenario.Heaviest {
		own.Heaviest = append(own.Heaviest, tables.KeyWeight(key))
	}
	rows := []*tables.Payload{own}
	for _, variant := range scenario.Variants {
		row := &tables.Payload{Scenario: scenario.Key, Variant: variant.Name, Group: scenario.Group, InTurn: in, Place: placeOf(variant.Pos)}
		row.Figures = new(slate).fill(len(list), func(i int) evidence.Figure {
			if !list[i].OfVariants() {
				return evidence.None("this is in the scenario's own row")
			}
			return list[i].OfFigures(variant.Figures)
		})
		rows = append(rows, row)
	}
	return rows
}

func (m *importer) addPayload(row *tables.Payload) error {
	if row.TurnNumber == nil {
		m.appendPayload(&m.Scenarios, row)
	} else if _, turn := m.find(row.InTurn); turn != nil {
		m.appendPayload(&turn.Work.Scenarios, row)
	}
	return m.err
}

func (m *importer) appendPayload(scenarios *[]*payloads.Scenario, row *tables.Payload) {
	names := m.export[tables.Payloads].Signals
	if !m.require(row.Holds(len(names)) && (row.Variant == "" || len(*scenarios) > 0), "a payload lacks its figures or its scenario") {
		return
	}
	figures := make(map[string]evidence.Figure, len(names))
	for i, name := range names {
		figures[name] = figureAt(&row.Figures, i)
	}
	if row.Variant != "" {
		scenario := (*scenarios)[len(*scenarios)-1]
		scenario.Variants = append(scenario.Variants, payloads.Variant{Name: row.Variant, Pos: posOf(row.Place), Figures: figures})
		return
	}
	scenario := &payloads.Scenario{Key: row.Scenario, Group: row.Group, Pos: posOf(row.Place), Figures: figures}
	for _, key := range row.Heaviest {
		scenario.Heaviest = append(scenario.Heaviest, payloads.KeyWeight(key))
	}
	*scenarios = append(*scenarios, scenario)
}

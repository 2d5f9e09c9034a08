package exchange

import (
	"codex-assay/analyze/facts"
	"codex-assay/loaders/tables"
)

// forkOf returns what a later run needs of a fork's whole file: enough to settle its relatives,
// and every figure if the fork itself may yet be settled otherwise.
func (e *exporter) forkOf(thread *facts.Thread) *tables.Fork {
	trim := thread.Trim
	if trim == nil {
		return nil
	}
	fork := &tables.Fork{Copied: trim.Copied, Sure: trim.Sure, Unknown: trim.Unknown}
	untrimmed := *thread
	untrimmed.Untrim()
	for _, original := range trim.Turns {
		turn := placed{Turn: new(*original), thread: &untrimmed}
		turn.Doubtful = false
		switch {
		case thread.Filtered:
			fork.Turns = append(fork.Turns, tables.WholeTurn{Turn: turnRow(placed{Turn: &facts.Turn{ID: turn.ID}, thread: thread})})
		case trim.Sure:
			fork.Turns = append(fork.Turns, tables.WholeTurn{Turn: turnRow(turn), Requests: recordedRequests(turn.Turn, turn.Requests)})
		default:
			fork.Turns = append(fork.Turns, e.wholeTurn(turn))
		}
	}
	return fork
}

func (e *exporter) wholeTurn(turn placed) tables.WholeTurn {
	whole := tables.WholeTurn{Turn: e.measuredTurn(turn, &slate{}), Requests: recordedRequests(turn.Turn, turn.Requests)}
	for i := range turn.Work.Calls {
		whole.Calls = append(whole.Calls, callRow(turn, &turn.Work.Calls[i], e.meter, &slate{}))
	}
	for _, scenario := range turn.Work.Scenarios {
		whole.Payloads = append(whole.Payloads, payloadRows(scenario, turn.in, e.ofPayloads)...)
	}
	for _, finding := range e.findingsOf(turn.Turn) {
		whole.Findings = append(whole.Findings, findingRow(finding, turn.in))
	}
	return whole
}

func (m *importer) trimOf(fork *tables.Fork) *facts.Trim {
	trim := &facts.Trim{Copied: fork.Copied, Sure: fork.Sure, Unknown: fork.Unknown}
	m.require(len(fork.Turns) > 0 && fork.Copied >= 0 && fork.Copied <= len(fork.Turns), "a fork lacks its turns")
	for _, whole := range fork.Turns {
		turn := m.turnOf(whole.Turn)
		trim.Turns, turn.Requests = append(trim.Turns, turn), m.requestsOf(whole.Requests)
		if turn.Work == nil {
			continue
		}
		for _, row := range whole.Calls {
			turn.Work.Calls = append(turn.Work.Calls, m.callOf(row))
		}
		for _, row := range whole.Payloads {
			m.appendPayload(&turn.Work.Scenarios, row)
		}
		for _, row := range whole.Findings {
			m.addToTurn(turn, row)
		}
	}
	return trim
}

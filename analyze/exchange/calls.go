package exchange

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

// callMeasures is in the order of tables.CallSignals, in which outputBytes is the place of the one that is read back.
var callMeasures = []int{signals.CallFailure, signals.CallSeconds, signals.CallOutput}

const outputBytes = 2

func callRow(turn placed, c *facts.Call, meter *signals.CallMeter, s *slate) *tables.Call {
	counted := c.Kind == trace.PatchCall && c.Added >= 0
	row := &tables.Call{
		InTurn: turn.in, Time: tables.Time(c.Time), Kind: c.Kind.String(), Server: c.Server, Name: c.Name, Place: placeOf(turn.Work.At(c.Line)),
		Outcome: c.Outcome.String(), OutcomeLabel: c.Label.String(), ExitCode: cellIf(c.HasExitCode, c.ExitCode),
		Added: cellIf(counted, c.Added), Removed: cellIf(counted, c.Removed),
		Repeat: c.Repeat, AfterBreak: c.AfterBreak, Rediscovery: c.Rediscovery, Untold: c.Untold,
	}
	if c.Outcome == trace.UnknownOutcome {
		row.OutcomeLabel = trace.Unobservable.String()
	}
	row.Duration, row.DurationLabel = measureCells(c.Duration)
	row.Span, row.SpanLabel = measureCells(c.Span)
	figures := meter.Measure(turn.thread, c)
	row.Figures = s.fill(len(callMeasures), func(i int) evidence.Figure { return figures[callMeasures[i]] })
	return row
}

func (m *importer) addCall(row *tables.Call) error {
	if _, turn := m.find(row.InTurn); turn != nil {
		turn.Work.Calls = append(turn.Work.Calls, m.callOf(row))
	}
	return m.err
}

func (m *importer) callOf(row *tables.Call) facts.Call {
	call := facts.Call{
		Time: int64(row.Time), Kind: parse(m, trace.ParseCallKind, row.Kind), Server: row.Server, Name: row.Name, Line: int32(row.Line),
		Outcome: parse(m, trace.ParseOutcome, row.Outcome), Label: parse(m, trace.ParseLabel, row.OutcomeLabel),
		ExitCode: valueOr(row.ExitCode, int32(0)), HasExitCode: row.ExitCode != nil,
		Added: valueOr(row.Added, int32(-1)), Removed: valueOr(row.Removed, int32(0)), OutputBytes: -1,
		Duration: m.measure(row.Duration, row.DurationLabel), Span: m.measure(row.Span, row.SpanLabel),
		Repeat: row.Repeat, AfterBreak: row.AfterBreak, Rediscovery: row.Rediscovery, Untold: row.Untold,
	}
	if m.require(row.Holds(len(callMeasures)), "a call lacks its figures") && row.Labels[outputBytes] != trace.Unobservable {
		call.OutputBytes = int64(row.Values[outputBytes])
	}
	return call
}

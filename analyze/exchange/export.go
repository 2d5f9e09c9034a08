// Package exchange turns facts into the rows of an export, and those back into facts.
//
// Requests, calls and breaks come back as facts, so their signals are computed anew, with the reader's prices and map.
// A turn's other signals come back as the figures that were exported.
package exchange

import (
	"iter"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

type exporter struct {
	*signals.Data
	fileFindings []facts.FileFinding
	findingsOf   func(*facts.Turn) []trace.Finding
	meter        *signals.CallMeter

	ofThreads, ofTurns, ofRequests, ofPayloads []*signals.Signal
}

// Export returns the tables of the data. Its findings are given as those of files and those of each turn.
func Export(data *signals.Data, fileFindings []facts.FileFinding, catalogue *signals.Catalogue, findingsOf func(*facts.Turn) []trace.Finding) ([]*tables.Table, error) {
	e := &exporter{
		Data: data, fileFindings: fileFindings, findingsOf: findingsOf, meter: catalogue.CallMeter(),
		ofThreads: catalogue.Of(signals.Thread), ofPayloads: catalogue.Of(signals.Payload),
	}
	for _, signal := range catalogue.All {
		if _, _, isQuotient := signal.Quotient(); isQuotient || signal.OfTurns() {
			e.ofTurns = append(e.ofTurns, signal)
		}
		if signal.OfRequests() && signal.Scope == signals.Thread {
			e.ofRequests = append(e.ofRequests, signal)
		}
	}
	catalogue.Prepare(data.Threads, e.ofThreads)
	all := []*tables.Table{
		tables.New(tables.Threads, columnsOf(e.ofThreads), e.threads),
		tables.New(tables.Turns, columnsOf(e.ofTurns), e.turns),
		tables.New(tables.Requests, columnsOf(e.ofRequests), e.requests),
		tables.New(tables.Calls, tables.CallSignals, e.calls),
		tables.New(tables.Payloads, columnsOf(e.ofPayloads), e.payloads),
		tables.New(tables.Findings, nil, e.findings),
		tables.New(tables.Audits, nil, e.audits),
	}
	return all, tables.Seal(all, e.hashThreads(), data.Untimed)
}

// placed is a turn with what names it.
type placed struct {
	*facts.Turn
	thread *facts.Thread
	in     tables.InTurn
}

func (e *exporter) everyTurn() iter.Seq[placed] {
	return func(yield func(placed) bool) {
		for _, thread := range e.Threads {
			for i, turn := range thread.Turns {
				if !yield(placed{turn, thread, tables.InTurn{ThreadID: thread.ID, TurnNumber: new(int64(i + 1))}}) {
					return
				}
			}
		}
	}
}

func (e *exporter) threads(yield func(*tables.Thread) bool) {
	var s slate
	for _, thread := range e.Threads {
		row := threadRow(thread)
		row.Fork = e.forkOf(thread)
		row.Figures = s.fill(len(e.ofThreads), func(i int) evidence.Figure { return e.ofThreads[i].OfThread(thread) })
		if !yield(row) {
			return
		}
	}
}

func (e *exporter) turns(yield func(*tables.Turn) bool) {
	var s slate
	for turn := range e.everyTurn() {
		if !yield(e.measuredTurn(turn, &s)) {
			return
		}
	}
}

func (e *exporter) measuredTurn(turn placed, s *slate) *tables.Turn {
	row := turnRow(turn)
	row.Figures = s.fill(len(e.ofTurns), func(i int) evidence.Figure { return e.ofTurns[i].OfTurn(turn.thread, turn.Turn) })
	return row
}

func (e *exporter) requests(yield func(*tables.Request) bool) {
	var s slate
	for turn := range e.everyTurn() {
		for i := range turn.Requests {
			request := &turn.Requests[i]
			row := requestRow(turn.Turn, request)
			row.InTurn, row.Project = turn.in, turn.thread.Project
			row.Figures = s.fill(len(e.ofRequests), func(i int) evidence.Figure { return e.ofRequests[i].OfRequest(turn.thread, turn.Turn, request) })
			if !yield(row) {
				return
			}
		}
	}
}

func (e *exporter) calls(yield func(*tables.Call) bool) {
	var s slate
	for turn := range e.everyTurn() {
		for i := range turn.Work.Calls {
			if !yield(callRow(turn, &turn.Work.Calls[i], e.meter, &s)) {
				return
			}
		}
	}
}

func (e *exporter) payloads(yield func(*tables.Payload) bool) {
	printed := map[*payloads.Scenario]bool{}
	for turn := range e.everyTurn() {
		for _, scenario := range turn.Work.Scenarios {
			printed[scenario] = true
		}
	}
	all := func(rows []*tables.Payload) bool {
		return !slices.ContainsFunc(rows, func(row *tables.Payload) bool { return !yield(row) })
	}
	for _, scenario := range e.Scenarios {
		if !printed[scenario] && !all(payloadRows(scenario, tables.InTurn{}, e.ofPayloads)) {
			return
		}
	}
	// Those that a turn printed keep its order, by which they are numbered.
	for turn := range e.everyTurn() {
		for _, scenario := range turn.Work.Scenarios {
			if !all(payloadRows(scenario, turn.in, e.ofPayloads)) {
				return
			}
		}
	}
}

func (e *exporter) findings(yield func(*tables.Finding) bool) {
	for _, finding := range e.fileFindings {
		row := findingRow(finding.Finding, tables.InTurn{ThreadID: finding.Thread})
		if row.Document = finding.Document; !yield(row) {
			return
		}
	}
	for turn := range e.everyTurn() {
		for _, finding := range e.findingsOf(turn.Turn) {
			if !yield(findingRow(finding, turn.in)) {
				return
			}
		}
	}
}

func (e *exporter) audits(yield func(*tables.Audit) bool) {
	for _, item := range e.Audits {
		if !yield(&tables.Audit{Signal: item.Signal, Item: item.Key, Count: int64(item.Count), Place: placeOf(item.Pos)}) {
			return
		}
	}
}

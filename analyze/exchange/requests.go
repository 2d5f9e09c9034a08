package exchange

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

// The places of the figures in tables.Tokens.
const (
	input = iota
	cached
	cacheWrite
	output
	reasoning
)

const gapHidden = "the export was made with a map that hides tokens; export again without it"

func requestRow(turn *facts.Turn, r *facts.Request) *tables.Request {
	return &tables.Request{
		Time: tables.Time(r.Time), Model: r.Billing.Model, Tier: r.Billing.Tier, Place: placeOf(turn.At(r.Line)),
		Label: r.Label.String(), Lump: r.Lump, Inherited: r.Inherited, Prompted: r.Prompted,
		Running: cellIf(r.Running != 0, r.Running), Window: cellIf(r.Window != 0, r.Window),
		Previous: cellIf(r.Previous != 0, r.Previous), Opening: cellIf(r.Opening != 0, r.Opening),
	}
}

// recordedRequests returns the rows of requests that go into a cell, not into their table.
func recordedRequests(turn *facts.Turn, requests []facts.Request) (rows []*tables.Request) {
	for i := range requests {
		r := &requests[i]
		tokens := [...]int64{input: r.Input, cached: r.Cached, cacheWrite: r.CacheWrite, output: r.Output, reasoning: r.Reasoning}
		omitted := [...]bool{cached: r.Omitted.Cached, cacheWrite: r.Omitted.CacheWrite, reasoning: r.Omitted.Reasoning}
		row := requestRow(turn, r)
		row.File, row.Figures = "", new(slate).fill(len(tokens), func(i int) evidence.Figure {
			if omitted[i] {
				return evidence.Unknown("")
			}
			return evidence.Of(tokens[i], r.Label)
		})
		rows = append(rows, row)
	}
	return rows
}

func (m *importer) addRequest(row *tables.Request) error {
	thread, turn := m.find(row.InTurn)
	switch {
	case turn == nil:
	case thread.Unknown == "" && max(row.Labels[input], row.Labels[output]) == trace.Unobservable:
		turn.Gap = gapHidden
	default:
		turn.Requests = append(turn.Requests, m.requestOf(row))
	}
	return m.err
}

func (m *importer) requestsOf(rows []*tables.Request) (requests []facts.Request) {
	for _, row := range rows {
		if m.require(row.Holds(len(tables.Tokens)), "a request lacks its tokens") {
			requests = append(requests, m.requestOf(row))
		}
	}
	return requests
}

func (m *importer) requestOf(row *tables.Request) facts.Request {
	if billing := (facts.Billing{Model: row.Model, Tier: row.Tier}); m.billing == nil || *m.billing != billing {
		m.billing = new(billing)
	}
	tokens := func(i int) int64 { return int64(row.Values[i]) }
	omitted := func(i int) bool { return row.Labels[i] == trace.Unobservable }
	request := facts.Request{
		Usage:   trace.Usage{Input: tokens(input), Cached: tokens(cached), CacheWrite: tokens(cacheWrite), Output: tokens(output), Reasoning: tokens(reasoning)},
		Omitted: trace.Omitted{Cached: omitted(cached), CacheWrite: omitted(cacheWrite), Reasoning: omitted(reasoning)},
		Time:    int64(row.Time), Billing: m.billing, Line: int32(row.Line), Label: parse(m, trace.ParseLabel, row.Label),
		Lump: row.Lump, Inherited: row.Inherited, Prompted: row.Prompted,
		Running: valueOr(row.Running, int64(0)), Window: valueOr(row.Window, int32(0)),
		Previous: valueOr(row.Previous, int32(0)), Opening: valueOr(row.Opening, int32(0)),
	}
	m.require(request.Valid(), "a request's tokens are out of range")
	return request
}

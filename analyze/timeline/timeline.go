// Package timeline puts one thread's requests, calls and breaks in order.
package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Find returns the thread whose id is, or is alone in holding, the text.
func Find(threads []*facts.Thread, part string) (*facts.Thread, error) {
	const listed = 5
	part = strings.TrimPrefix(part, "…")
	var found []*facts.Thread
	var ids []string
	for _, thread := range threads {
		if thread.ID == part {
			return thread, nil
		}
		if strings.Contains(strings.ToLower(thread.ID), strings.ToLower(part)) {
			found, ids = append(found, thread), append(ids, thread.ID)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("no thread has %q in its id; codex-assay usage --by thread lists them", trace.Name(part))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d threads have %q in their id, among them:\n  %s", len(found), trace.Name(part), strings.Join(ids[:min(len(ids), listed)], "\n  "))
}

// Event is a request, a call, a compaction or a rollback.
type Event struct {
	// Kind is "request", "compaction", "rollback" or a call's kind.
	Kind string
	// Name is a request's model, or a call's program or tool.
	Name    string
	Time    int64
	Pos     trace.Pos
	Excerpt string
	// Measures are in the order in which they are shown.
	Measures []Measure
}

// Measure is a named figure of an event.
type Measure struct {
	Name, Unit string
	evidence.Figure
}

// Events returns what happened in a turn, in the order in which it was written.
func Events(catalogue *signals.Catalogue, thread *facts.Thread, turn *facts.Turn) (events []Event) {
	ofRequests, meter := catalogue.Named(signals.InputTokens, signals.CachedTokens, signals.OutputTokens), catalogue.CallMeter()
	for i := range turn.Requests {
		request := &turn.Requests[i]
		event := Event{Kind: "request", Name: request.Billing.Model, Time: request.Time, Pos: turn.At(request.Line)}
		if request.Lump {
			event.Kind = "requests"
		}
		for _, signal := range ofRequests {
			event.Measures = append(event.Measures, Measure{signal.Name, signal.Unit, signal.OfRequest(thread, turn, request)})
		}
		events = append(events, event)
	}
	for i := range turn.Work.Calls {
		call := &turn.Work.Calls[i]
		figures := meter.Measure(thread, call)
		events = append(events, Event{
			Kind: call.Kind.String(), Name: strings.TrimPrefix(call.Server+"."+call.Name, "."), Time: call.Time, Pos: turn.Work.At(call.Line),
			Excerpt: call.Excerpt, Measures: []Measure{
				{"failed", "count", figures[signals.CallFailure]}, {"seconds", "seconds", figures[signals.CallSeconds]},
				{"output_bytes", "bytes", figures[signals.CallOutput]},
			},
		})
	}
	for _, b := range turn.Work.Breaks {
		size := func(name string, m trace.Measure) Measure {
			return Measure{name, "tokens", evidence.Measured(m, "no request shows it").Capped(catalogue.Find(name).Label(), "the observability map hides it")}
		}
		events = append(events, Event{
			Kind: map[bool]string{false: "compaction", true: "rollback"}[b.Rollback], Time: b.Time, Pos: turn.At(b.Line),
			Measures: []Measure{size("context_before_tokens", b.Before), size("context_after_tokens", b.After)},
		})
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Pos.Line, b.Pos.Line) })
	return events
}

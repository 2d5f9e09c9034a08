package summary

import (
	"cmp"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Tool is all calls of one program or tool.
type Tool struct {
	Kind   string `json:"kind"`
	Server string `json:"server,omitempty"`
	Name   string `json:"name"`

	Calls       evidence.Figure `json:"calls"`
	Failures    evidence.Figure `json:"failures"`
	Seconds     evidence.Figure `json:"seconds"`
	OutputBytes evidence.Figure `json:"output_bytes"`
	// Slowest and Largest are the calls that took longest and returned most.
	Slowest trace.Pos `json:"slowest,omitzero"`
	Largest trace.Pos `json:"largest,omitzero"`

	sums             [signals.CallMeasures]evidence.Aggregate
	slowest, largest float64
}

// FullName is the tool's name after its server's.
func (t *Tool) FullName() string {
	if t.Server == "" {
		return t.Name
	}
	return t.Server + "." + t.Name
}

func toolsOf(threads []*facts.Thread, catalogue *signals.Catalogue) (tools []*Tool) {
	type key struct {
		kind         trace.CallKind
		server, name string
	}
	byKey := map[key]*Tool{}
	meter := catalogue.CallMeter()
	for _, thread := range threads {
		for _, turn := range thread.Turns {
			for i := range turn.Work.Calls {
				call := &turn.Work.Calls[i]
				tool := byKey[key{call.Kind, call.Server, call.Name}]
				if tool == nil {
					tool = &Tool{Kind: call.Kind.String(), Server: call.Server, Name: call.Name}
					for j := range tool.sums {
						tool.sums[j].Stat = evidence.Sum
					}
					byKey[key{call.Kind, call.Server, call.Name}], tools = tool, append(tools, tool)
				}
				tool.add(meter.Measure(thread, call), turn.Work.At(call.Line))
			}
		}
	}
	for _, t := range tools {
		t.Calls, t.Failures = t.sums[signals.CallCount].Figure(), t.sums[signals.CallFailure].Figure()
		t.Seconds, t.OutputBytes = t.sums[signals.CallSeconds].Figure(), t.sums[signals.CallOutput].Figure()
	}
	slices.SortFunc(tools, func(a, b *Tool) int {
		return cmp.Or(cmp.Compare(b.Calls.Value, a.Calls.Value), cmp.Compare(a.FullName(), b.FullName()), cmp.Compare(a.Kind, b.Kind))
	})
	return tools
}

func (t *Tool) add(figures [signals.CallMeasures]evidence.Figure, at trace.Pos) {
	for i, figure := range figures {
		t.sums[i].Add(figure)
	}
	if seconds := figures[signals.CallSeconds].Value; seconds > t.slowest {
		t.slowest, t.Slowest = seconds, at
	}
	if size := figures[signals.CallOutput].Value; size > t.largest {
		t.largest, t.Largest = size, at
	}
}

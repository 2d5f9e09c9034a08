package recording

import (
	"slices"
	"strings"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/payloads"
	"codex-assay/loaders/trace"
)

// printed collects the router payloads in a turn's tool output.
type printed []printedByCall

// printedByCall keeps apart what the model was shown, which Codex may have cut, and the event that holds the whole output.
type printedByCall struct {
	id           string
	shown, whole []payloads.Found
}

func (p *printed) look(event *trace.Call, pos trace.Pos) {
	found := payloads.InOutput(event.Output, pos)
	if len(found) == 0 {
		return
	}
	i := slices.IndexFunc(*p, func(call printedByCall) bool { return call.id == event.ID })
	if i < 0 || event.ID == "" {
		i, *p = len(*p), append(*p, printedByCall{id: strings.Clone(event.ID)})
	}
	if call := &(*p)[i]; event.Echo {
		call.whole = found
	} else {
		call.shown = append(call.shown, found...)
	}
}

func (p *printed) settle(work *facts.Work) {
	var found []payloads.Found
	for _, call := range *p {
		if len(call.whole) < len(call.shown) {
			call.whole = call.shown
		}
		found = append(found, call.whole...)
	}
	if *p = nil; len(found) > 0 {
		scenarios, findings := payloads.FromTurn(found)
		work.Scenarios, work.Findings = append(work.Scenarios, scenarios...), append(work.Findings, findings...)
	}
}

package protocol

import (
	"codex-assay/loaders/trace"
)

// Probe is an event of the bench's patched Codex.
type Probe struct {
	Subsystem      string       `json:"subsystem"`
	Code           string       `json:"code"`
	Classification string       `json:"classification"`
	Study          *trace.Study `json:"study"`
	Payload        trace.Text   `json:"payload"`
}

// Label returns the probe's own classification.
func (e *Probe) Label() trace.Label {
	switch e.Classification {
	case "exact", "observed":
		return trace.Observed
	case "inferred":
		return trace.Inferred
	default:
		return trace.Estimated
	}
}

// Apply emits the probe, and the settings that it reports.
func (e *Probe) Apply(t *Thread, at trace.At) error {
	t.Coverage[trace.Probes] = trace.Observed
	t.Mark(at, trace.Mark{Kind: trace.Probed, Name: e.Subsystem, Label: e.Label()})
	if e.Study != nil {
		study := *e.Study
		study.Campaign = "" // a probe's campaign_id holds the instance; only the manifest has the campaign
		t.Identify(trace.Identity{Study: &study})
	}
	switch e.Code {
	case "session_configured", "turn_context_ready":
		var config CamelConfig
		if err := e.Payload.Decode(&config); err != nil && !e.Payload.Absent() {
			return err
		}
		t.Coverage[trace.Config] = e.Label()
		t.Configure(at, config.Settings())
	case "turn_context_built":
		t.Coverage[trace.Instructions] = e.Label()
		t.Message(at, trace.Message{Role: trace.Instruction, Layer: "probed", Text: e.Payload})
	}
	return nil
}

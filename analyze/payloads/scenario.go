// Package payloads measures the chain from a router's full decision to its shortest summary, and checks each link.
//
// Every length, ratio and hash is recomputed from the texts. A recorded one is believed only where its text is absent,
// and is then inferred.
package payloads

import (
	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
)

// Scenario is one routing decision in all its forms. It holds no recorded text.
type Scenario struct {
	// Key names the scenario. Group is set for one found in tool output, and is the same from run to run.
	Key, Group string
	Pos        trace.Pos
	// Figures holds every payload signal, by name.
	Figures  map[string]evidence.Figure
	Variants []Variant
	// Heaviest lists the largest top-level keys of the full decision, largest first.
	Heaviest []KeyWeight
}

// Variant is another rendering of a scenario's full text. Its Figures are the variant_ signals.
type Variant struct {
	Name    string
	Pos     trace.Pos
	Figures map[string]evidence.Figure
}

// KeyWeight is the size of one member of a decision.
type KeyWeight struct {
	Key   string `json:"key"`
	Chars int    `json:"chars"`
}

// Step is a link of the chain. Each has three size signals.
type Step string

// The steps.
const (
	DecisionStep Step = "decision"
	EnvelopeStep Step = "envelope"
	PacketStep   Step = "rule_summary"
	RouterStep   Step = "router_summary"
	VariantStep  Step = "variant"
)

// Chars names the step's size in code points.
func (s Step) Chars() string { return string(s) + "_chars" }

// Bytes names the step's size in bytes.
func (s Step) Bytes() string { return string(s) + "_bytes" }

// Tokens names the step's estimated size in tokens.
func (s Step) Tokens() string { return string(s) + "_tokens" }

// The other signals.
const (
	PayloadRatio     = "payload_shrinkage_ratio"
	PacketRatio      = "packet_shrinkage_ratio"
	EnvelopeRatio    = "envelope_shrinkage_ratio"
	VariantRatio     = "variant_shrinkage_ratio"
	Variants         = "variants"
	SidecarRecords   = "sidecar_records"
	ClarityFailures  = "action_clarity_failures"
	BoundaryFailures = "boundary_failures"
	HotPathCalls     = "hot_path_llm_calls"
	OverBudget       = "envelopes_over_budget"
	SidecarFailures  = "sidecar_failures"
	Contradictions   = "payload_contradictions"
)

// Codes of findings. Each of the first six is counted by one signal; the rest only inform.
const (
	UnclearAction      = "unclear_action"
	BoundaryBreach     = "boundary_breach"
	HotPathLLM         = "hot_path_llm"
	EnvelopeOverBudget = "envelope_over_budget"
	SidecarFailed      = "sidecar_failed"
	Contradiction      = "payload_contradiction"
	SourceDiffers      = "envelope_source_differs"
	Truncated          = "payload_truncated"
)

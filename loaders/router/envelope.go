package router

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// Envelope is the compact form of a decision that `--turn-envelope` prints.
type Envelope struct {
	Subject
	Action    AgentChannel `json:"action"`
	User      UserChannel  `json:"user"`
	Scheduler Scheduler    `json:"scheduler"`
	Capsule   struct {
		Interaction struct {
			Mode string `json:"mode"`
		} `json:"interaction_contract"`
		WorkLane   WorkLane   `json:"work_lane_contract"`
		Automation Automation `json:"automation_liveness"`
		Witness    *Witness   `json:"protocol_action_packet"`
	} `json:"contract_capsule"`
	Signature struct {
		SourceHash   string `json:"source_hash"`
		EnvelopeHash string `json:"envelope_hash"`
		Matches      bool   `json:"matches"`
		DecisionHash string `json:"source_decision_hash"`
	} `json:"action_signature"`
	// Compaction's "bytes" are code points.
	Compaction struct {
		SourceChars   int     `json:"source_json_bytes"`
		EnvelopeChars int     `json:"envelope_json_bytes"`
		Ratio         float64 `json:"byte_reduction_ratio"`
		Budget        int     `json:"budget_bytes"`
		WithinBudget  bool    `json:"within_budget"`
	} `json:"compaction"`
}

// Witness is what an envelope keeps of its decision's packet.
type Witness struct {
	SummaryHash string `json:"summary_hash"`
	Status      string `json:"derivation_status"`
	Verified    bool   `json:"reconstruction_verified"`
	LLMPolicy   string `json:"llm_policy"`
	// Residue holds the fields that the envelope's own would rebuild wrongly.
	Residue map[string]json.RawMessage `json:"residue"`
	Summary string                     `json:"summary"`
}

// The values of Witness.Status.
const (
	Verified            = "verified"
	VerifiedWithResidue = "verified_with_residue"
	SummaryRetained     = "unverified_retain_summary"
)

// The router's fixed labels for a turn with nothing to do.
const (
	monitorLabel = "quiet until a material monitor transition, regression, or concrete blocker ap..."
	idleLabel    = "quiet no-op; no material transition"
)

// Rebuild derives the packet's summary from the envelope's fields, and reports whether it has the witness's hash.
// The envelope must have a witness.
func (e *Envelope) Rebuild() (summary string, parity bool) {
	derived := e.derive()
	// An envelope lists open user actions that the packet need not mention.
	unmentioned := derived
	unmentioned[UserPending], unmentioned[UserAction] = "", ""
	for _, packet := range []Packet{derived, unmentioned} {
		for field, name := range fieldNames {
			if value, kept := e.Capsule.Witness.Residue[name]; kept {
				packet[field] = gjson.ParseBytes(value).String()
			}
		}
		if summary := packet.Summary(); HashText(summary) == e.Capsule.Witness.SummaryHash {
			return summary, true
		}
	}
	return "", false
}

func (e *Envelope) derive() Packet {
	packet := contract(e.User, e.Action, e.Capsule.WorkLane, e.Capsule.Automation, e.Scheduler)
	packet[LLM] = cmp.Or(e.Capsule.Witness.LLMPolicy, NoAPI)
	userRequired, agentRequired := packet.Says(UserRequired), packet.Says(AgentRequired)
	switch mode := e.Capsule.Interaction.Mode; {
	case !userRequired:
		packet[Actor] = ActorAgent
	case mode == "scoped_user_gate_fallback" || mode == "bounded_delivery_with_user_notice":
		packet[Actor] = ActorWithGate
	default:
		packet[Actor] = ActorUser
	}

	own := cmp.Or(e.Action.PrimaryAction, idleLabel)
	if !agentRequired && e.Capsule.WorkLane.Obligation == "quiet_until_material_monitor_transition" {
		own = monitorLabel
	}
	if len(e.User.Actions) > 0 {
		packet[UserAction] = label(e.User.Actions[0])
	}
	if userRequired && !agentRequired {
		packet[UserAction] = cmp.Or(packet[UserAction], label(own))
		return packet
	}
	if len(e.User.Actions) > 0 {
		packet[UserPending] = "true"
	}
	packet[AgentAction] = label(own)
	return packet
}

var signedKeys = [...]string{"agent_id", "decision", "should_run", "effective_action", "state", "action", "user",
	"required_reads", "replan_action_packet", "boundary", "execution_policy", "writeback", "scheduler",
	"contract_capsule", "task_orchestration_contract", "response_plan"}

// SignatureHolds reports whether the action fields of an envelope have the hash that it records.
func (d Document) SignatureHolds() bool {
	return slices.Contains(signatures(d.Source), d.Envelope.Signature.EnvelopeHash)
}

// signatures returns the hash of an envelope's action fields, and the one from before orchestration was signed.
func signatures(source string) []string {
	envelope, _ := tree(source).(map[string]any)
	signature, _ := envelope["action_signature"].(map[string]any)
	signed := map[string]any{"schema_version": signature["schema_version"], "coverage": signature["coverage"]}
	for _, key := range signedKeys {
		if value, present := envelope[key]; present {
			signed[key] = value
		}
	}
	older := hash(canonical(nil, signed))
	signed["task_orchestration_contract"] = envelope["task_orchestration_contract"]
	return []string{hash(canonical(nil, signed)), older}
}

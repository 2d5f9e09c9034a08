package router

import (
	"slices"
	"strings"
)

// Field is a key of a packet's summary.
type Field int

// The fields, in the order in which a summary holds them.
const (
	Actor Field = iota
	UserRequired
	AgentRequired
	QuietNoop
	Lane
	AutomationField
	SchedulerField
	PauseAllowed
	LLM
	UserPending
	UserAction
	AgentAction
)

var fieldNames = [...]string{"actor", "user_action_required", "agent_action_required", "quiet_noop_allowed", "lane",
	"automation", "scheduler", "pause_allowed", "llm", "user_action_pending", "user_action", "agent_action"}

func (f Field) String() string { return fieldNames[f] }

// Values that the checks depend on.
const (
	NoAPI         = "no_api"
	ActorAgent    = "agent"
	ActorUser     = "user"
	ActorWithGate = "agent_with_user_gate"
)

// Packet is a summary's values by Field. An absent field is empty.
type Packet [len(fieldNames)]string

// Says reports whether a field is "true".
func (p Packet) Says(field Field) bool { return p[field] == "true" }

// ParsePacket reads a summary, and reports whether it has the fields that every packet has, in order.
// Nothing in a summary is quoted, so it is read by position: a label that holds "lane=blue" sets no lane.
func ParsePacket(summary string) (packet Packet, wellFormed bool) {
	rest, last := summary, -1
	for last < int(LLM) {
		var pair string
		pair, rest, _ = strings.Cut(rest, " ")
		key, value, paired := strings.Cut(pair, "=")
		switch field := slices.Index(fieldNames[:], key); {
		case paired && field < 0 && last >= int(QuietNoop):
			// Later versions add fields between the flags and llm.
		case !paired || field <= last || field > int(LLM):
			return packet, false
		default:
			packet[field], last = value, field
		}
	}
	if after, found := strings.CutPrefix(rest, "user_action_pending=true"); found {
		packet[UserPending], rest = "true", strings.TrimPrefix(after, " ")
	}
	if label, found := strings.CutPrefix(rest, "user_action="); found {
		packet[UserAction], rest = label, ""
		if packet[Actor] != ActorUser {
			packet[UserAction], packet[AgentAction], _ = strings.Cut(label, " agent_action=")
		}
	} else if label, found := strings.CutPrefix(rest, "agent_action="); found {
		packet[AgentAction], rest = label, ""
	}
	notFlag := func(value string) bool { return value != "true" && value != "false" }
	return packet, rest == "" && packet[Actor] != "" && !slices.ContainsFunc(packet[UserRequired:QuietNoop+1], notFlag)
}

// Summary writes the packet as the router does.
func (p Packet) Summary() string {
	var pairs []string
	for field, value := range p {
		if value != "" {
			pairs = append(pairs, fieldNames[field]+"="+value)
		}
	}
	return strings.Join(pairs, " ")
}

// label shortens free text as the router does for a packet.
func label(text string) string {
	const longest, ellipsis = 80, "..."
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= longest {
		return string(runes)
	}
	return strings.TrimRight(string(runes[:longest-len(ellipsis)]), " ") + ellipsis
}

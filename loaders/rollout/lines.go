package rollout

import (
	"strconv"
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// The line types that only rollouts have.
var (
	metaType      = &protocol.Type{New: protocol.Of[sessionMeta], Usage: protocol.Always}
	contextType   = &protocol.Type{New: protocol.Of[turnContext], Usage: protocol.Always, Acts: true}
	recordType    = &protocol.Type{New: newUsageRecord, Usage: protocol.Always, Terse: true}
	compactedType = &protocol.Type{New: protocol.Of[compacted], Usage: protocol.Always}
)

// typeOf returns the type of an enveloped line, or nil if it is unknown.
func typeOf(outer, inner string) *protocol.Type {
	switch outer {
	case "event_msg":
		return protocol.EventType(inner)
	case "response_item":
		return protocol.ResponseType(inner)
	case "session_meta":
		return metaType
	case "turn_context":
		return contextType
	case "token_usage_record":
		return recordType
	case "compacted":
		return compactedType
	case "world_state", "inter_agent_communication_metadata", "inter_agent_communication",
		"dynamic_tools_updated", "realtime_item", "retained_context", "security_risk_score":
		return protocol.Ignored
	default:
		return nil
	}
}

// header is what a line says of itself, apart from its payload.
type header struct {
	stamp, ordinal string
	outer, inner   string
	// payload is the rest of the line from the payload on, if the line starts the usual way.
	payload string
	// bare marks a line of the layout that has no envelope.
	bare bool
}

// glance reads the header of a line that starts as Codex writes it. That is all it takes to skip most lines.
func (h *header) glance(line string) bool {
	rest, ok := strings.CutPrefix(line, `{"timestamp":"`)
	if !ok {
		return false
	}
	if usual := len("2006-01-02T15:04:05.000Z"); len(rest) > usual && rest[usual] == '"' && rest[usual-1] == 'Z' {
		h.stamp, rest = rest[:usual], rest[usual:]
	} else {
		h.stamp, rest = until(rest, '"')
	}
	if number, paginated := strings.CutPrefix(rest, `","ordinal":`); paginated {
		h.ordinal, rest = until(number, ',')
	} else {
		rest = strings.TrimPrefix(rest, `"`)
	}
	if rest, ok = strings.CutPrefix(rest, `,"type":"`); !ok {
		return false
	}
	h.outer, rest = until(rest, '"')
	if h.payload, ok = strings.CutPrefix(rest, `","payload":`); !ok || h.outer != "event_msg" && h.outer != "response_item" {
		return ok
	}
	rest, ok = strings.CutPrefix(h.payload, `{"type":"`)
	h.inner, rest = until(rest, '"')
	return ok && rest != ""
}

func until(text string, delimiter byte) (before, from string) {
	if i := strings.IndexByte(text, delimiter); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// decode reads the header of a line that is laid out in any other way.
func (h *header) decode(line *jsonl.Line) error {
	var envelope struct {
		Timestamp trace.Text `json:"timestamp"`
		Ordinal   trace.Text `json:"ordinal"`
		Type      string     `json:"type"`
		Payload   *struct {
			Type string `json:"type"`
		} `json:"payload"`
		ID         trace.Text `json:"id"`
		RecordType string     `json:"record_type"`
	}
	if err := line.Decode(&envelope); err != nil {
		return err
	}
	*h = header{stamp: envelope.Timestamp.String(), ordinal: envelope.Ordinal.String(), outer: envelope.Type}
	switch {
	case envelope.Payload != nil:
		h.inner = envelope.Payload.Type
	case envelope.RecordType == "state":
		h.outer = "world_state"
	case envelope.Type == "" && !envelope.ID.Absent():
		h.outer, h.bare = "session_meta", true
	case protocol.ResponseType(envelope.Type) != nil:
		h.outer, h.inner, h.bare = "response_item", envelope.Type, true
	case typeOf(envelope.Type, "") != nil || envelope.Type == "event_msg" || envelope.Type == "response_item":
		return jsonl.Damage("it has no payload")
	}
	return nil
}

func (h *header) name() string {
	if h.inner == "" {
		return h.outer
	}
	return h.outer + "/" + h.inner
}

func (h *header) before(ordinal int64) bool {
	n, err := strconv.ParseInt(h.ordinal, 10, 64)
	return err == nil && n < ordinal
}

// Recognise reports whether a line is one of a rollout. The line may be cut short.
func Recognise(text []byte) bool {
	var h header
	line := jsonl.Line{Text: text}
	if h.glance(line.String()) {
		return typeOf(h.outer, h.inner) != nil
	}
	if h.decode(&line) != nil || typeOf(h.outer, h.inner) == nil {
		return false
	}
	// Many formats have messages and ids. A bare rollout has a header with these keys, and filler lines.
	return !h.bare || h.outer == "session_meta" && h.stamp != "" && strings.Contains(line.String(), `"instructions"`)
}

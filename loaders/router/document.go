// Package router reads what a LoopX router writes: decisions with their action packet, turn envelopes,
// comparison reports and sidecar records. It parses and measures them, and judges nothing.
package router

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"codex-assay/loaders/input"
)

const (
	packetSchema     = "protocol_action_packet_v0"
	envelopeSchema   = "loopx_turn_envelope_v0"
	capsuleSchema    = "loopx_contract_capsule_v0"
	comparisonSchema = "protocol_router_comparison_v0"
	sidecarSchema    = "protocol_action_packet_codex_cli_wrapper_v0"
)

// Kind is what a document holds.
type Kind uint8

// The kinds.
const (
	Unrelated Kind = iota
	KindDecision
	// KindPacket is a packet without the rest of its decision: a Markdown view, or the packet's own object.
	KindPacket
	KindEnvelope
	KindComparison
	KindSidecar
)

// Document is one payload. The field for its Kind is set; a KindPacket sets Decision.
type Document struct {
	Kind Kind
	// Source is the document as recorded, and Line the line on which it starts.
	Source string
	Line   int
	// Cut marks a document of which a tool's output limit left only pieces.
	Cut bool
	// Mistyped is the path of a field whose value has the wrong type.
	Mistyped string

	Decision   *Decision
	Envelope   *Envelope
	Comparison *Comparison
	Sidecar    *Sidecar
}

// Claims reports whether a file that starts with head holds payloads.
func Claims(_ *input.File, head []byte) bool {
	text := string(head)
	return kindOf(text) != Unrelated || isView(text)
}

// kindOf goes by top-level keys, and needs only the start of the object.
func kindOf(text string) Kind {
	if !startsWith(text, "{") {
		return Unrelated
	}
	get := gjson.Parse(text).Get
	switch get("schema_version").Str {
	case envelopeSchema:
		return KindEnvelope
	case comparisonSchema:
		return KindComparison
	case sidecarSchema:
		return KindSidecar
	case packetSchema:
		return KindPacket
	case capsuleSchema:
		return Unrelated
	}
	// With sorted keys, schema_version comes too late for a long or cut document.
	switch {
	case get("action_signature.envelope_hash").Exists():
		return KindEnvelope
	case get("input_schema").Str == packetSchema && get("aggregate").Exists():
		return KindComparison
	case get("protocol_action_packet.summary").Exists(), get("actionable_by_codex").IsBool(),
		get("mode").Str == "should-run" && get("goal_id").Exists():
		return KindDecision
	}
	return Unrelated
}

func startsWith(text, prefix string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, whitespace), prefix)
}

const whitespace = " \t\r\n"

// Damage is the place from which a text is not JSON.
type Damage struct {
	Line int
	// Cause holds no recorded text.
	Cause string
}

// Parse reads a Markdown view, or any number of JSON values. It returns the payloads that precede any damage.
func Parse(text string) ([]Document, *Damage) {
	if isView(text) {
		return []Document{parseView(text)}, nil
	}
	rest := strings.TrimLeft(text, whitespace)
	if rest == "" {
		return nil, &Damage{1, "it is empty"}
	}
	var documents []Document
	for line := 1 + lineBreaks(text[:len(text)-len(rest)]); rest != ""; {
		length, err := valueLength(rest)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return documents, &Damage{line + lineBreaks(strings.TrimRight(rest, whitespace)), "its JSON is cut short"}
		} else if err != nil {
			cause := "it is not valid JSON"
			if strings.Contains(err.Error(), "max depth") {
				cause = "it nests deeper than the limit of 10,000 levels"
			}
			return documents, &Damage{line + lineBreaks(rest[:max(0, length-1)]), cause}
		}
		if document := decode(rest[:length], line); document.Kind != Unrelated {
			documents = append(documents, document)
		}
		next := strings.TrimLeft(rest[length:], whitespace)
		line += lineBreaks(rest[:len(rest)-len(next)])
		rest = next
	}
	return documents, nil
}

func lineBreaks(text string) int { return strings.Count(text, "\n") }

// valueLength returns the length of the JSON value that starts text or, with an error, how much was read.
func valueLength(text string) (int, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return min(int(syntax.Offset), len(text)), err
	} else if err != nil {
		return len(text), err
	}
	return int(decoder.InputOffset()), nil
}

// decode reads one valid JSON value.
func decode(source string, line int) Document {
	d := Document{Kind: kindOf(source), Source: source, Line: line}
	var target any
	switch d.Kind {
	case Unrelated:
		return d
	case KindDecision:
		target = &d.Decision
	case KindPacket:
		d.Decision = &Decision{}
		target = &d.Decision.Packet
	case KindEnvelope:
		target = &d.Envelope
	case KindComparison:
		target = &d.Comparison
	case KindSidecar:
		target = &d.Sidecar
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal([]byte(source), target)); ok {
		d.Mistyped = cmp.Or(strings.TrimPrefix(mismatch.Field, "Subject."), "schema_version")
	}
	return d
}

// LineOf returns the line of the field at a dotted path, or of the nearest field around it that exists.
func (d Document) LineOf(path string) int {
	for startsWith(d.Source, "{") && path != "" {
		if field := gjson.Get(d.Source, path); field.Index > 0 {
			return d.LineAt(field.Index)
		}
		path = path[:max(0, strings.LastIndexByte(path, '.'))]
	}
	return d.Line
}

// LineAt returns the line of an offset in Source.
func (d Document) LineAt(offset int) int {
	return d.Line + lineBreaks(d.Source[:min(offset, len(d.Source))])
}

package router

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	// deepestQuoting is how many times a payload may have been put in a JSON string.
	deepestQuoting = 4
	// rereadLimit is how many times over a text is read in search of objects within objects.
	rereadLimit = 16
)

// opening matches where a JSON object or a Markdown view starts, as it is or inside a JSON string.
var opening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{(?:\s|\\+[nrt])*\\*"|# \w+` + viewTitle + `[\\\r\n]`)
})

// elision matches what Codex puts in place of the middle of a long output.
var elision = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`…\d+ \w+ truncated…|\[\.\.\. (?:omitted \d+|[\w ]*truncated)[\w ]*\.\.\.\]`)
})

// MayEmbed is a quick test for text, quoted or not, that is worth giving to Embedded.
func MayEmbed(text string) bool {
	return strings.Contains(text, "should-run") || strings.Contains(text, packetSchema) ||
		strings.Contains(text, envelopeSchema)
}

// Embedded finds decisions, envelopes and Markdown views in a tool's output. Their lines mean nothing.
func Embedded(output string) []Document { return embedded(output, 0) }

func embedded(text string, quoting int) (documents []Document) {
	if quoting > deepestQuoting || !MayEmbed(text) {
		return nil
	}
	// A value that spans the elision may happen to parse, so none is read past it.
	elided := len(text)
	if place := elision().FindStringIndex(text); place != nil {
		elided = place[0]
	}
	for at, budget := 0, rereadLimit*len(text); budget > 0; {
		match := opening().FindStringIndex(text[at:])
		if match == nil {
			break
		}
		start, end := at+match[0], len(text)
		if start < elided {
			end = elided
		}
		opener := text[start : at+match[1]]
		at = start + 1
		switch {
		case strings.Contains(opener, `\`):
			quoted := untilQuote(text[start:])
			documents = append(documents, embedded(gjson.Parse(`"`+quoted+`"`).Str, quoting+1)...)
			at = start + len(quoted)
		case opener[0] == '#':
			body, _, _ := strings.Cut(text[start:], "\n# ")
			if view := parseView(body); view.Decision.Packet != nil && !elision().MatchString(view.Source) {
				documents = append(documents, view)
			}
			budget -= len(body)
		default:
			document, length := objectAt(text[start:end], text[end:])
			if document.Kind != Unrelated {
				documents = append(documents, document)
				at = start + length
			}
			budget -= length
		}
	}
	return documents
}

// untilQuote returns the rest of the JSON string that text starts in.
func untilQuote(text string) string {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[:i]
		}
	}
	return text
}

// objectAt reads the object that starts text, and returns how much it read. Tail is what follows an elision.
func objectAt(text, tail string) (Document, int) {
	length, err := valueLength(text)
	cut := errors.Is(err, io.ErrUnexpectedEOF)
	if err != nil && !cut {
		return Document{}, length
	}
	source := text[:length]
	kind := kindOf(source)
	// Code and tests hold stubs with a schema's name. What the router prints also says whether to run, and for what.
	printed := gjson.Get(source, "goal_id").Type == gjson.String &&
		(gjson.Get(source, "should_run").IsBool() || gjson.Get(source, "protocol_action_packet.summary").Exists())
	switch {
	case !printed || kind != KindDecision && kind != KindEnvelope:
		return Document{}, length
	case cut:
		return salvage(kind, source, tail), length
	case kind == KindEnvelope && !gjson.Get(source, "action_signature").Exists():
		return Document{}, length // a few fields picked from one, as by jq
	default:
		return decode(source, 1), length
	}
}

// salvage keeps what is whole in a cut document. The router prints the packet last, so it often survives.
func salvage(kind Kind, head, tail string) Document {
	subject := Subject{Goal: gjson.Get(head, "goal_id").Str, EffectiveAction: gjson.Get(head, "effective_action").Str}
	if kind == KindEnvelope {
		return Document{Kind: kind, Cut: true, Envelope: &Envelope{Subject: subject}}
	}
	decision := &Decision{Subject: subject}
	for _, piece := range []string{head, tail} {
		_, after, _ := strings.Cut(piece, `"protocol_action_packet":`)
		if length, err := valueLength(after); err == nil && decision.Packet == nil {
			if packet := decode(after[:length], 1); packet.Kind == KindPacket && packet.Decision.Packet.Summary != "" {
				decision.Packet = packet.Decision.Packet
			}
		}
	}
	return Document{Kind: kind, Cut: true, Decision: decision}
}

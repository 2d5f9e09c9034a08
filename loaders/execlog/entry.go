package execlog

import (
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// event has the keys of every kind of line: from 0.44, up to 0.42, and of the wrappers.
type event struct {
	Type      string         `json:"type"`
	ThreadID  string         `json:"thread_id"`
	SessionID string         `json:"session_id"`
	Item      protocol.Item  `json:"item"`
	Usage     protocol.Usage `json:"usage"`

	oldKeys

	Timestamp trace.Text `json:"timestamp"`
	Line      trace.Text `json:"line"`
	Event     trace.Text `json:"event"`
	Raw       trace.Text `json:"raw"`
}

// entry is a parsed line. Its event is nil if there is nothing to apply.
type entry struct {
	event   *event
	wrapped protocol.Wrapped
	time    int64
	// inner is the line that a wrapper held.
	inner *jsonl.Line
	err   error
}

func (e *entry) decode(line *jsonl.Line, need trace.Need) {
	e.event = &event{Usage: protocol.NoUsage}
	if e.err = line.Decode(e.event); e.err != nil || e.event.Type != "" {
		return
	}
	if e.event.Message.Starts('{') {
		e.wrapped, e.err = protocol.Unwrap("", e.event.Message, need)
		return
	}
	text, wraps := e.event.content()
	if !wraps || e.inner != nil {
		return
	}
	e.time, e.event = trace.ParseTime(e.event.Timestamp.String()), nil
	if inner := jsonl.LineOf(text); len(inner.Text) > 0 {
		e.inner = &inner
		e.decode(e.inner, need)
	}
}

// content returns what a wrapper holds.
func (e *event) content() (string, bool) {
	for _, text := range []trace.Text{e.Line, e.Event, e.Raw} {
		if !text.Absent() {
			var unparsed struct {
				Raw *string `json:"raw"`
			}
			if text.Starts('{') && text.Len() < 1<<12 && text.Decode(&unparsed) == nil && unparsed.Raw != nil {
				return *unparsed.Raw, true
			}
			return text.String(), true
		}
	}
	return "", false
}

// Recognise reports whether a line is one of an exec log.
func Recognise(text []byte) bool {
	var e entry
	line := jsonl.LineOf(string(text))
	if e.decode(&line, trace.NeedUsage); e.err != nil || e.event == nil {
		return false
	}
	switch kind := e.event.Type; {
	case kind == "thread.started":
		return e.event.ThreadID != ""
	case strings.HasPrefix(kind, "item."):
		return e.event.Item.ID != ""
	case kind == "":
		return e.event.isSettings() || e.wrapped.Starts()
	default:
		return kind == "turn.started" || kind == "turn.completed" && e.event.Usage.Present()
	}
}

package appserver

import (
	"cmp"
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

const eventPrefix = "codex/event/"

// frame is a request, a reply or a notification, or a client's wrapper around one.
type frame struct {
	ID        trace.Text `json:"id"`
	Method    string     `json:"method"`
	Params    trace.Text `json:"params"`
	Result    trace.Text `json:"result"`
	EmittedAt int64      `json:"emittedAtMs"`
	Inner     *frame     `json:"msg"`
}

// parsed is a frame with its content decoded. At most one of event and notice is set.
type parsed struct {
	frame
	// thread is the conversation of an event.
	thread string
	event  *protocol.Wrapped
	notice notice
	err    error
	// decoded is false for a line that was skipped.
	decoded bool
}

func (p *parsed) decode(line *jsonl.Line, need trace.Need) error {
	if err := line.Decode(&p.frame); err != nil {
		return err
	}
	if p.decoded = true; p.Inner != nil {
		p.frame = *p.Inner
	}
	if name, isEvent := strings.CutPrefix(p.Method, eventPrefix); isEvent {
		var params struct {
			Thread  string     `json:"conversationId"`
			Message trace.Text `json:"msg"`
		}
		if err := p.Params.Decode(&params); err != nil {
			return err
		}
		event, err := protocol.Unwrap(name, cmp.Or(params.Message, p.Params), need)
		p.thread, p.event = params.Thread, &event
		return err
	}
	content := p.Params
	if p.notice = newNotice(p.Method); p.Method == "" && p.Result.Starts('{') {
		p.notice, content = &threadReply{}, p.Result
	}
	if p.notice == nil || content.Absent() {
		p.notice = nil
		return nil
	}
	return content.Decode(p.notice)
}

// Recognise reports whether a line is a frame that only Codex would send.
func Recognise(text []byte) bool {
	var p parsed
	if p.decode(&jsonl.Line{Text: text}, trace.NeedUsage) != nil {
		return false
	}
	if reply, is := p.notice.(*threadReply); is {
		return reply.Thread.ID != "" && reply.Thread.Version != ""
	}
	return p.event != nil || p.notice != nil && p.Method != "error"
}

// Package execlog reads the output of codex exec --json, as written or with a harness's wrapper around each line.
package execlog

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// Read emits the threads of an exec log.
func Read(stream *jsonl.Stream, need trace.Need, sink trace.Sink) error {
	r := &reader{need: need, bulk: stream.Bulk, sink: sink, threads: map[string]*protocol.Thread{}}
	err := jsonl.Scan(stream, r)
	if err != nil && r.thread != nil {
		r.thread.Mark(trace.At{Line: stream.Lines}, trace.Mark{Kind: trace.Damaged})
	}
	for _, thread := range r.order {
		thread.Finish()
	}
	return err
}

type reader struct {
	need    trace.Need
	bulk    bool
	sink    trace.Sink
	thread  *protocol.Thread
	threads map[string]*protocol.Thread
	order   []*protocol.Thread
	// process tells the item ids of one process from those of the next, which start again at 0.
	process string
	// prompt is that of a log up to 0.42, which writes it before the turn starts.
	prompt string
}

func (r *reader) Holds(head []byte) bool {
	return bytes.HasPrefix(head, []byte("{")) && !r.skips(string(head[:200]))
}

func (r *reader) skips(line string) bool {
	return r.need == trace.NeedUsage && strings.HasPrefix(line, `{"type":"item.`) &&
		!strings.Contains(line[:min(len(line), 120)], "collab") && strings.Contains(line[:min(len(line), 120)], `","type":"`)
}

func (r *reader) Parse(line *jsonl.Line, e *entry) {
	switch {
	case line.Err != nil:
		e.err = line.Err
	case !line.Closed() && line.Text[0] == '{':
		e.err = trace.ErrCut
	case line.Shortcuts() && r.skips(line.String()) && (line.Skimmed || strings.HasSuffix(line.String(), "}}")):
		// An item that ends otherwise may have the next run's first line straight after it.
	default:
		e.decode(line, r.need)
	}
}

func (r *reader) Apply(line *jsonl.Line, e *entry) {
	at := trace.At{Line: line.Number, Time: e.time}
	if e.err == nil && e.event != nil {
		e.err = r.apply(at, line, e)
	}
	if e.err == nil {
		return
	}
	if e.inner != nil {
		e.inner.Number, line = line.Number, e.inner
	}
	if trace.Salvage(line, r) {
		return
	}
	finding := trace.Unreadable(line, e.err)
	if r.sink.Problem(finding); finding.Code == trace.DamagedLine && r.thread != nil {
		r.thread.Mark(at, trace.Mark{Kind: trace.Damaged})
	}
}

func (r *reader) apply(at trace.At, line *jsonl.Line, e *entry) error {
	event := e.event
	if event.isOld() {
		if r.thread != nil && !r.thread.Endless && line.Stray() != nil {
			return line.Stray()
		}
		return r.applyOld(at, e)
	}
	if event.Type == "thread.started" || event.Type == "session.created" {
		r.process = strconv.Itoa(at.Line) + "/"
		r.enter(at, cmp.Or(event.ThreadID, event.SessionID))
		return nil
	}
	switch event.Type {
	case "turn.started":
		r.open(at).Begin(at, "")
	case "turn.completed":
		var err error
		t := r.open(at)
		if event.Usage.Present() {
			err = t.Respond(at, event.Usage, trace.Response{Process: true})
		}
		t.End(at, trace.TurnEnd{Status: trace.Completed})
		return err
	case "turn.failed":
		r.open(at).End(at, trace.TurnEnd{Status: trace.Failed})
	case "item.started":
		event.Item.ID = r.process + event.Item.ID
		event.Item.Start(r.open(at), at)
	case "item.completed":
		event.Item.ID = r.process + event.Item.ID
		event.Item.Complete(r.open(at), at)
	case "item.updated", "error":
	default:
		if err := line.Stray(); err != nil {
			return err
		}
		r.sink.Unknown(event.Type, at.Line)
	}
	return nil
}

// open returns the thread, and starts one for a log that has lost its first line.
func (r *reader) open(at trace.At) *protocol.Thread {
	if r.thread == nil {
		r.enter(at, "")
	}
	return r.thread
}

func (r *reader) enter(at trace.At, id string) {
	if r.thread = r.threads[id]; r.thread != nil {
		return
	}
	format := trace.ExecLog
	if at.Time != 0 {
		format = trace.TimedExecLog
	}
	r.start(trace.Identity{ID: id, Format: format, Line: at.Line}, format.Best())
	r.threads[strings.Clone(id)] = r.thread
}

func (r *reader) start(identity trace.Identity, coverage trace.Coverage) {
	r.thread = &protocol.Thread{
		Recorder: r.sink.Thread(identity), Need: r.need, Bulk: r.bulk, Coverage: coverage, Marked: true, OnUnknown: r.sink.Unknown,
	}
	r.order = append(r.order, r.thread)
}

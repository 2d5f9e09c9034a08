// Package appserver reads JSON-RPC streams of codex app-server, and streams of codex/event notifications.
package appserver

import (
	"bytes"
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// Setting is what other files say of a stream. It is given each thread before its first event and after its last.
type Setting interface {
	Start(*protocol.Thread)
	Finish(*protocol.Thread)
}

// Read emits the threads of a stream. The setting may be nil.
func Read(stream *jsonl.Stream, need trace.Need, sink trace.Sink, setting Setting) error {
	r := &reader{
		need: need, bulk: stream.Bulk, sink: sink, setting: setting,
		threads: map[string]*thread{}, requests: map[string]trace.Settings{}, counted: map[[2]trace.Usage]*thread{},
		parents: map[string]string{},
	}
	err := jsonl.Scan(stream, r)
	if err != nil {
		r.damage(trace.At{Line: stream.Lines})
	}
	for _, t := range r.order {
		r.finish(t)
	}
	return err
}

type reader struct {
	need    trace.Need
	bulk    bool
	sink    trace.Sink
	setting Setting
	threads map[string]*thread
	order   []*thread
	latest  *thread
	// minor is the server's version, once a thread has shown it.
	minor int
	// requests holds what a client asked for in a thread/start that has no reply yet.
	requests map[string]trace.Settings
	// counted holds the thread of every snapshot so far. A fork or a resume replays one under another thread or turn.
	counted map[[2]trace.Usage]*thread
	// parents holds the parent of each sub-agent, whose own notifications do not name it.
	parents map[string]string
}

type thread struct {
	protocol.Thread
	id string
	// family is the format whose turn started first. Up to 0.107 the server sends everything in both.
	family  trace.Format
	decided bool
	timed   bool
	// unannounced marks a turn that only an event has started.
	unannounced bool
	// counting holds from the first snapshot on, and origin is the thread whose total that replayed.
	counting bool
	origin   string
}

// speaks reports whether the thread is read from this family of notifications.
func (t *thread) speaks(family trace.Format, startsTurn bool) bool {
	if !t.decided && startsTurn {
		t.family, t.decided = family, true
	}
	return !t.decided || t.family == family
}

// startsUnannounced reports whether an event must start the turn. Up to 0.107 a manual compaction has no turn/started.
func (t *thread) startsUnannounced() bool {
	if t.InTurn() {
		return false
	}
	t.unannounced = true
	return true
}

func (r *reader) Holds(head []byte) bool {
	return bytes.HasPrefix(head, []byte("{")) && !skips(string(head[:1024]), r.need)
}

func (r *reader) Parse(line *jsonl.Line, p *parsed) {
	switch {
	case line.Err != nil:
		p.err = line.Err
	case !line.Closed():
		p.err = trace.ErrCut
	case !line.Shortcuts() || !skips(line.String(), r.need) && !p.decodeUsual(line, r.need):
		p.err = p.decode(line, r.need)
	}
}

func (r *reader) Apply(line *jsonl.Line, p *parsed) {
	at := trace.At{Line: line.Number, Time: max(0, p.EmittedAt)}
	switch {
	case p.err != nil:
	case p.event != nil && !p.event.Ignored():
		if t := r.thread(at, p.thread); t.speaks(trace.EventStream, p.event.Starts()) || p.event.Starts() && t.startsUnannounced() {
			p.err = p.event.Apply(&t.Thread, at)
		}
	case p.notice != nil:
		p.err = p.notice.apply(r, at, &p.frame)
	case p.event == nil && p.Method != "" && !isKnown(p.Method):
		r.sink.Unknown(p.Method, at.Line)
	case p.Method == "" && p.Result.Absent() && p.decoded:
		p.err = line.Stray()
	}
	if p.err != nil && !trace.Salvage(line, r) {
		finding := trace.Unreadable(line, p.err)
		if r.sink.Problem(finding); finding.Code == trace.DamagedLine {
			r.damage(at)
		}
	}
}

// damage marks every thread that a lost line could have belonged to.
func (r *reader) damage(at trace.At) {
	for _, t := range r.order {
		if t.InTurn() || t == r.latest {
			t.Mark(at, trace.Mark{Kind: trace.Damaged})
		}
	}
}

func (r *reader) thread(at trace.At, id string) *thread {
	t := r.threads[id]
	if t == nil {
		t = &thread{id: strings.Clone(id), family: trace.AppServerStream}
		identity := trace.Identity{ID: id, Format: t.family, History: trace.Continued, Line: at.Line}
		t.Thread = protocol.Thread{
			Recorder: r.sink.Thread(identity), Need: r.need, Bulk: r.bulk, Marked: true, OnUnknown: r.sink.Unknown,
			Coverage: trace.AppServerStream.Best(),
			Replayed: func(s trace.Snapshot) bool { return r.replayed(t, s) },
			OnChild:  func(child string) { r.parents[strings.Clone(child)] = t.id },
		}
		r.threads[t.id], r.order = t, append(r.order, t)
		if r.setting != nil {
			r.setting.Start(&t.Thread)
		}
	}
	r.latest, t.timed = t, t.timed || at.Time != 0
	return t
}

func (r *reader) replayed(t *thread, snapshot trace.Snapshot) bool {
	key := [2]trace.Usage{snapshot.Total, snapshot.Last}
	owner := r.counted[key]
	switch {
	case owner == nil:
		r.counted[key] = t
	case owner != t && !t.counting:
		// Older servers do not name a fork's parent, but the total that it starts from does.
		t.origin = owner.id
	}
	t.counting = true
	return owner != nil || !t.InTurn()
}

func (r *reader) finish(t *thread) {
	const announcesSettings, announcesEveryRollback = 144, 156
	t.Identify(trace.Identity{Format: t.family})
	if parent := r.parents[t.id]; parent != "" {
		t.Identify(trace.Identity{Parent: parent, Kind: trace.Subagent})
	} else if t.origin != "" {
		t.Identify(trace.Identity{Parent: t.origin, Kind: trace.Fork})
	}
	if t.family == trace.AppServerStream && r.minor < announcesSettings {
		t.Coverage[trace.Config] = trace.Inferred
	}
	if t.family == trace.AppServerStream && r.minor < announcesEveryRollback {
		t.Coverage[trace.Rollbacks] = trace.Unobservable
	}
	if t.family == trace.EventStream {
		t.Coverage[trace.FirstToken] = trace.Observed
	}
	if !t.timed {
		t.Coverage[trace.Timestamps] = trace.Unobservable
	}
	if r.setting != nil {
		r.setting.Finish(&t.Thread)
	}
	t.Finish()
}

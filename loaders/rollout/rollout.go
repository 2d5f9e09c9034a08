// Package rollout reads the session files that Codex keeps, in all three layouts.
package rollout

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// Read emits the threads of a rollout. The file's name gives the id if no line does.
func Read(stream *jsonl.Stream, name string, need trace.Need, sink trace.Sink) error {
	r := &reader{name: name, need: need, bulk: stream.Bulk, sink: sink}
	err := jsonl.Scan(stream, r)
	if err != nil && r.thread != nil {
		r.thread.Mark(trace.At{Line: stream.Lines}, trace.Mark{Kind: trace.Damaged})
	}
	r.finish()
	return err
}

type reader struct {
	name string
	need trace.Need
	bulk bool
	sink trace.Sink
	// skipping tells Parse that lines are copied history. It is only a hint, as Parse can run ahead.
	skipping atomic.Bool
	clock    trace.Stopwatch
	current
}

// current is the state of one thread. People join several into one file.
type current struct {
	thread *protocol.Thread
	id     string
	// started is the timestamp of the thread's first line.
	started string
	// ancestors lists the threads whose session_meta the file may hold a copy of.
	ancestors []string
	// working is set from the first line that is neither a session_meta nor known to be copied.
	working bool
	// undecided marks a fork whose copy only its relatives' files can delimit.
	undecided bool
	copied    *copied
	reverted  bool
	counts    counts
}

type parsed struct {
	header
	kind  *protocol.Type
	event protocol.Event
	err   error
	// unwanted is set once the line itself has shown that it is not needed.
	unwanted bool
	// lent marks an event that stays its owner's.
	lent bool
}

func (p *parsed) identify(line *jsonl.Line) error {
	if line.Shortcuts() && p.glance(line.String()) {
		p.kind = typeOf(p.outer, p.inner)
		return nil
	}
	err := p.decode(line)
	p.kind = typeOf(p.outer, p.inner)
	return err
}

// load decodes the payload, once.
func (p *parsed) load(line *jsonl.Line) {
	if p.event != nil || p.err != nil {
		return
	}
	if p.event = p.kind.Take(); p.bare {
		p.err = line.Decode(p.event)
		return
	}
	if p.payload == "" || !p.loadPayload(line) {
		p.err = line.Decode(&struct {
			Payload protocol.Event `json:"payload"`
		}{p.event})
	}
}

// loadPayload spares the usual line a second reading of its header. Any other is decoded whole, which also shows where a fault is.
func (p *parsed) loadPayload(line *jsonl.Line) bool {
	if p.kind.Terse {
		return jsonl.DecodeString(p.payload[:len(p.payload)-1], p.event) == nil
	}
	rest, decoded := line.DecodeQuickly(p.payload, p.event)
	if metadata, has := strings.CutPrefix(rest, `,"metadata":`); has {
		rest, decoded = line.DecodeQuickly(metadata, &struct{}{})
	}
	return decoded && rest == "}"
}

func (p *parsed) skims() bool {
	return p.kind == compactedType && strings.HasPrefix(p.payload, compactedStart)
}

func (r *reader) Holds(head []byte) bool {
	var p parsed
	line := jsonl.Line{Text: head}
	if !p.glance(line.String()) {
		return bytes.HasPrefix(head, []byte("{"))
	}
	p.kind = typeOf(p.outer, p.inner)
	return p.kind != nil && !p.skims() && p.kind.Holds(r.need, line.String())
}

func (r *reader) Parse(line *jsonl.Line, p *parsed) {
	if p.err = line.Err; p.err == nil {
		p.err = p.identify(line)
	}
	switch {
	case p.err != nil:
	case !line.Closed():
		p.err = trace.ErrCut
	case p.skims() && (line.Skimmed || r.need == trace.NeedUsage):
		p.event = skimCompacted(p.payload)
	case line.Skimmed || r.skipping.Load() || p.kind == protocol.TokenCountType:
		// Apply decodes what it turns out to need.
	case p.kind != nil && p.kind.Wanted(r.need, line.String()):
		p.load(line)
	case r.need == trace.NeedAll && p.payload != "":
		p.err = line.Decode(&struct{}{})
	default:
		p.unwanted = true
	}
}

func (r *reader) Apply(line *jsonl.Line, p *parsed) {
	if p.err == nil {
		p.err = r.apply(line, p)
	}
	if p.err == nil {
		if p.event != nil && !p.lent {
			p.kind.Give(p.event)
		}
		return
	}
	if trace.Salvage(line, r) {
		return
	}
	finding := trace.Unreadable(line, p.err)
	r.sink.Problem(finding)
	if finding.Code != trace.DamagedLine {
		return
	}
	at := trace.At{Line: line.Number}
	if r.copied == nil || p.kind == protocol.TurnStartType || p.kind == nil {
		r.open(at).Mark(at, trace.Mark{Kind: trace.Damaged})
	}
}

func (r *reader) apply(line *jsonl.Line, p *parsed) error {
	at := trace.At{Line: line.Number}
	switch {
	case p.kind == nil:
		if err := line.Stray(); err != nil {
			return err
		}
		r.sink.Unknown(p.name(), line.Number)
		return nil
	case p.kind == metaType:
		if p.load(line); p.err == nil {
			r.meet(at, p, p.event.(*sessionMeta))
		}
		return p.err
	case r.copied != nil && r.copied.holds(line, p):
		return p.err
	}
	t := r.open(at)
	if r.copied != nil {
		r.copied.inherit(t, at)
		r.copied = nil
		r.skipping.Store(false)
	}
	r.working = true
	t.Bare = p.bare
	t.Saw(p.kind, at)
	switch {
	case p.event != nil:
	case line.Skimmed || !t.Awaits(p.kind) && (p.unwanted || !p.kind.Wanted(r.need, line.String())):
		return nil
	case p.kind != protocol.TokenCountType:
		p.load(line)
	case r.counts.load(line, p, r.need):
		return nil
	}
	if p.err != nil {
		return p.err
	}
	if at.Time = r.clock.Parse(p.stamp); at.Time == 0 && p.stamp != "" {
		r.sink.Problem(trace.Found(trace.BadTimestamp, trace.Pos{Line: at.Line}, "the timestamp is not a time, so this line has none"))
	}
	err := p.event.Apply(t, at)
	if r.reverted && t.InTurn() {
		t.Note(at, trace.RolledBack)
		r.reverted = false
	}
	return err
}

// meet handles a session_meta: the thread's own, a copy of an ancestor's, or that of a thread joined on with cat.
func (r *reader) meet(at trace.At, p *parsed, meta *sessionMeta) {
	switch {
	case r.thread == nil:
	case meta.ID == r.id && meta.Base == nil && p.stamp > r.started:
		return // Codex appends one when it updates the thread's metadata
	case slices.Contains(r.ancestors, meta.ID) && (!r.working || r.undecided) && p.stamp >= r.started:
		r.ancestors = append(r.ancestors, strings.Clone(meta.ForkedFrom))
		return
	case !r.working && r.thread.Minor >= firstFork && r.thread.Minor < firstForkLink && meta.ID != r.id && p.stamp >= r.started:
		// These versions link a fork to its parent by this copy alone.
		if !r.undecided {
			r.thread.Identify(trace.Identity{Parent: meta.ID, Kind: trace.Fork, History: trace.Copied})
		}
		r.undecided = true
		return
	}
	r.finish()
	r.start(at, p, meta)
}

func (r *reader) start(at trace.At, p *parsed, meta *sessionMeta) {
	identity, minor := meta.identity(), protocol.ParseMinor(meta.Version)
	r.current = current{id: strings.Clone(meta.ID), started: strings.Clone(p.stamp), reverted: meta.reverts()}
	switch {
	case p.bare:
		identity.Format = trace.BareRollout
	case meta.Base != nil:
		identity.History = trace.Continued
	case meta.ForkedFrom != "":
		r.ancestors = []string{strings.Clone(meta.ForkedFrom)}
		if r.copied = newCopied(meta, minor); r.copied == nil {
			identity.History, r.undecided = trace.Copied, true
		}
	}
	r.skipping.Store(r.copied != nil)
	r.begin(at, identity, minor)
	at.Time = trace.ParseTime(p.stamp)
	r.thread.Configure(at, trace.Settings{Provider: meta.Provider, Directory: meta.Directory})
}

var idInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`) })

// open returns the thread, and starts one for a file that has lost its session_meta.
func (r *reader) open(at trace.At) *protocol.Thread {
	if r.thread == nil {
		r.id = idInName().FindString(trace.BaseName(r.name))
		r.begin(at, trace.Identity{ID: r.id, Format: trace.LegacyRollout, History: trace.Continued}, 0)
	}
	return r.thread
}

func (r *reader) begin(at trace.At, identity trace.Identity, minor int) {
	identity.Line = at.Line
	r.thread = &protocol.Thread{
		Recorder: r.sink.Thread(identity), Need: r.need, Bulk: r.bulk, Coverage: coverage(identity.Format, minor), Minor: minor,
		Marked: minor >= firstTurnID && !r.undecided, Rollout: true, OnUnknown: r.sink.Unknown,
	}
}

func (r *reader) finish() {
	if r.thread == nil {
		return
	}
	if r.reverted {
		r.thread.Note(trace.At{Line: 1}, trace.RolledBack)
	}
	if r.copied != nil && r.copied.unsure {
		r.thread.Mark(trace.At{Line: 1}, trace.Mark{Kind: trace.Unrecorded, Name: trace.UnknownFork})
	}
	r.thread.Finish()
}

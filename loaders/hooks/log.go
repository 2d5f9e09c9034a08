// Package hooks reads logs of the hook payloads that Codex posts to a memory service, one to a line.
// It holds each to the ingest contract, and turns the accepted ones into trace events.
package hooks

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/cespare/xxhash/v2"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// InvalidHook is the code of a finding about a payload that breaks the contract.
const InvalidHook = "invalid_hook"

// The signals that a log tallies.
const (
	Events            = "hook_events"
	PersistentEvents  = "persistent_hook_events"
	EphemeralEvents   = "ephemeral_hook_events"
	DiagnosticsEvents = "diagnostics_hook_events"
	DuplicateEvents   = "duplicate_hook_events"
	InvalidEvents     = "invalid_hook_events"
)

type counter uint8

const (
	loaded counter = iota
	persistent
	ephemeral
	diagnostics
	duplicate
	invalid
)

var counterSignals = [...]string{Events, PersistentEvents, EphemeralEvents, DiagnosticsEvents, DuplicateEvents, InvalidEvents}

// Tally is one signal's count in one session. Pos is the first event counted, or else the session's first.
type Tally struct {
	Signal, Key string
	Count       int
	Pos         trace.Pos
}

// Log reads the hook files of a batch, on one goroutine. Sessions and event ids span its files.
type Log struct {
	need     trace.Need
	byID     map[string]*session
	sessions []*session
}

type session struct {
	tallies [len(counterSignals)]Tally
	// seen holds the hashes of the event ids accepted.
	seen map[uint64]bool
	// thread is nil until an event is loaded.
	thread *thread
}

// NewLog returns an empty log.
func NewLog(need trace.Need) *Log { return &Log{need: need, byID: map[string]*session{}} }

// Read takes in one file, and returns the error that cut it short, if any.
func (l *Log) Read(stream *jsonl.Stream, file string, sink trace.Sink) error {
	return jsonl.Scan(stream, &fileReader{Log: l, file: file, sink: sink})
}

// Close ends every thread, and returns each session's count of each signal.
func (l *Log) Close() []Tally {
	var tallies []Tally
	for _, s := range l.sessions {
		if s.thread != nil {
			s.thread.close()
		}
		tallies = append(tallies, s.tallies[:]...)
	}
	return tallies
}

// session puts the payloads that name no session together by file.
func (l *Log) session(id string, pos trace.Pos) *session {
	if id == "" {
		id = "in " + pos.File
	}
	s := l.byID[id]
	if s == nil {
		s = &session{seen: map[uint64]bool{}}
		key := trace.Name(id)
		for i, signal := range counterSignals {
			s.tallies[i] = Tally{Signal: signal, Key: key, Pos: pos}
		}
		l.byID[strings.Clone(id)], l.sessions = s, append(l.sessions, s)
	}
	return s
}

func (s *session) count(which counter, pos trace.Pos) {
	tally := &s.tallies[which]
	if tally.Count++; tally.Count == 1 {
		tally.Pos = pos
	}
}

// repeats notes an event id, and reports whether it had come before.
func (s *session) repeats(eventID string) bool {
	hash := xxhash.Sum64String(eventID)
	repeated := eventID != "" && s.seen[hash]
	s.seen[hash] = true
	return repeated
}

type fileReader struct {
	*Log
	file string
	sink trace.Sink
	// latest is the thread of the file's latest event, to which a damaged line most likely belongs.
	latest *thread
}

type parsedLine struct {
	payload
	isJSON bool
	fault  string
}

func (*fileReader) Holds([]byte) bool { return true }

func (*fileReader) Parse(line *jsonl.Line, parsed *parsedLine) {
	parsed.isJSON = line.Err == nil && json.Valid(line.Text)
	switch {
	case !parsed.isJSON:
	case line.Text[0] != '{':
		parsed.fault = "it is not a JSON object"
	default:
		parsed.payload = readPayload(line.String())
		parsed.fault = parsed.payload.fault()
	}
}

func (r *fileReader) Apply(line *jsonl.Line, p *parsedLine) {
	pos := trace.Pos{File: r.file, Line: line.Number}
	if !p.isJSON {
		if !trace.Salvage(line, r) {
			r.unreadable(line, pos)
		}
		return
	}
	s := r.session(p.session.Str, pos)
	class, _ := p.persistence()
	switch {
	case p.fault != "":
		s.count(invalid, pos)
		r.sink.Problem(trace.Found(InvalidHook, pos, "this hook payload is rejected: "+p.fault))
	case s.repeats(p.eventID.Str):
		s.count(duplicate, pos)
	case class == diagnostics:
		s.count(diagnostics, pos)
	default:
		s.count(class, pos)
		s.count(loaded, pos)
		r.load(s, &p.payload, pos)
	}
}

func (r *fileReader) load(s *session, p *payload, pos trace.Pos) {
	if s.thread == nil {
		identity := trace.Identity{ID: trace.Name(p.session.Str), Format: trace.HookLog, Line: pos.Line}
		s.thread = &thread{out: r.sink.Thread(identity), need: r.need, file: r.file, turns: map[uint64]bool{}}
	}
	at := trace.At{Line: pos.Line, Time: cmp.Or(trace.ParseTime(p.sourceTime.Str), trace.ParseTime(p.timestamp.Str))}
	if at.Time == 0 {
		r.sink.Problem(trace.Found(trace.BadTimestamp, pos, "the timestamp is not a time, so this line has none"))
	}
	r.latest = s.thread
	s.thread.record(r.file, at, p)
}

func (r *fileReader) unreadable(line *jsonl.Line, pos trace.Pos) {
	finding := trace.Unreadable(line, cmp.Or(line.Err, line.Decode(new(struct{})), error(errNotJSON)))
	finding.Pos = pos
	if r.sink.Problem(finding); finding.Code == trace.DamagedLine && r.latest != nil {
		r.latest.out.Mark(trace.At{Line: pos.Line}, trace.Mark{Kind: trace.Damaged})
	}
}

// errNotJSON is for the faults that the decoder, which does not check what it skips, lets pass.
const errNotJSON = jsonl.Damage("it is not valid JSON")

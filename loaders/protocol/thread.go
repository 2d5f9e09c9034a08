// Package protocol reads Codex's own events and items, which rollouts and all streams carry in different wrappers.
package protocol

import (
	"strconv"
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// Thread turns one thread's protocol events into trace events.
type Thread struct {
	trace.Recorder
	Need     trace.Need
	Coverage trace.Coverage
	// Bulk says that the input is large.
	Bulk bool
	// Minor is the Codex version as in 0.Minor.x, or 0 if unknown.
	Minor int
	// Marked says that turns have start events. Without them, each prompt starts one.
	Marked bool
	// Endless says that a turn that completes writes no event.
	Endless bool
	// Rollout says that compactions have lines of their own.
	Rollout bool
	// Bare says that response items are all there is.
	Bare bool
	// OnChild, if set, is told the id of each sub-agent.
	OnChild func(id string)
	// Replayed, if set, says whether a snapshot repeats work that is not this turn's.
	Replayed func(trace.Snapshot) bool
	// OnUnknown is told of items of unknown types.
	OnUnknown func(kind string, line int)

	turn   turnState
	calls  callState
	review reviewState
	// Some recordings hold a message or a compaction both as an event and as an item. The first form seen is the one read.
	promptForm, answerForm, reasoningForm, compactionForm form
}

type turnState struct {
	open bool
	// fresh holds until the turn has a prompt.
	fresh bool
	// silent marks a turn that is not expected to end in a message.
	silent bool
	failed bool
}

type reviewState struct {
	active bool
	// started holds once the review thread's own start has been forwarded.
	started bool
}

type form uint8

const (
	asEvent form = iota + 1
	asItem
)

func (f *form) takes(seen form) bool {
	if *f == 0 {
		*f = seen
	}
	return *f == seen
}

// decode reads a value that can hold long text, such as a tool's output.
func (t *Thread) decode(value trace.Text, target any) error {
	if t.Bulk {
		if rest, decoded := jsonl.DecodeInBulk(value.Source(), target); decoded && rest == "" {
			return nil
		}
	}
	return value.Decode(target)
}

// InTurn reports whether a turn is open.
func (t *Thread) InTurn() bool { return t.turn.open }

// Begin starts a turn on its start event.
func (t *Thread) Begin(at trace.At, id string) {
	t.Marked = true
	if t.review.active && !t.review.started {
		t.review.started = true
		return
	}
	t.begin(at, trace.TurnStart{ID: id, Unmarked: t.Endless})
}

func (t *Thread) begin(at trace.At, start trace.TurnStart) {
	t.settleCalls(at)
	t.turn, t.review = turnState{open: true, fresh: true}, reviewState{}
	t.StartTurn(at, start)
}

// End closes the open turn.
func (t *Thread) End(at trace.At, end trace.TurnEnd) {
	t.settleCalls(at)
	t.turn, t.review = turnState{}, reviewState{}
	t.EndTurn(at, end)
}

// Finish closes the thread.
func (t *Thread) Finish() {
	t.settleCalls(trace.At{})
	t.Close(t.Coverage)
}

// Note passes on a mark, unless it is a copy from a review thread.
func (t *Thread) Note(at trace.At, kind trace.MarkKind) {
	if kind == trace.Compacted || kind == trace.CompactedRemotely {
		t.turn.silent = true
	}
	if !t.review.active {
		t.Mark(at, trace.Mark{Kind: kind})
	}
}

func (t *Thread) prompt(at trace.At, seen form, text trace.Text) {
	if t.review.active || !t.promptForm.takes(seen) {
		return
	}
	if !t.Marked {
		t.begin(at, trace.TurnStart{Unmarked: true})
	}
	t.turn.fresh = false
	t.Message(at, trace.Message{Role: trace.Prompt, Text: text})
}

func (t *Thread) say(at trace.At, seen form, text trace.Text, phase string) {
	if t.Need == trace.NeedAll && !t.review.active && t.answerForm.takes(seen) {
		t.Message(at, trace.Message{Role: trace.Assistant, Text: text, Final: phase == "final_answer", Commentary: phase == "commentary"})
	}
}

func (t *Thread) think(at trace.At, seen form, text trace.Text) {
	if t.Need == trace.NeedAll && !t.review.active && !text.Absent() && t.reasoningForm.takes(seen) {
		t.Message(at, trace.Message{Role: trace.Reasoning, Text: text})
	}
}

// Compact notes a compaction that a stream announces with an event.
func (t *Thread) Compact(at trace.At) { t.compact(at, asEvent) }

func (t *Thread) compact(at trace.At, seen form) {
	if !t.Rollout && t.compactionForm.takes(seen) {
		t.Note(at, trace.Compacted)
	}
}

// A review is one turn of its parent. All that the parent's recording holds of it is a copy from the review thread.
func (t *Thread) enterReview(at trace.At) {
	if t.review.active {
		return
	}
	started := t.turn.open && t.turn.fresh
	if !started {
		t.begin(at, trace.TurnStart{Unmarked: !t.Marked})
	}
	t.Note(at, trace.Reviewing)
	t.turn.silent, t.turn.fresh, t.review = true, false, reviewState{active: true}
}

func (t *Thread) exitReview(at trace.At) {
	if t.review.active && !t.Marked {
		t.End(at, trace.TurnEnd{Status: trace.Completed})
	}
	t.review = reviewState{}
}

// Resume is called on a sign of the thread's own work, which ends a review that was killed.
func (t *Thread) Resume(at trace.At) {
	if t.review.active {
		t.begin(at, trace.TurnStart{Unmarked: !t.Marked})
	}
}

// ParseMinor returns N of a version 0.N.x, and 0 for a development build or no version.
func ParseMinor(version string) int {
	const anyLaterMajor = 1 << 20
	major, rest, _ := strings.Cut(version, ".")
	if n, err := strconv.Atoi(major); err == nil && n > 0 {
		return anyLaterMajor
	}
	minor, _, _ := strings.Cut(rest, ".")
	n, _ := strconv.Atoi(minor)
	return n
}

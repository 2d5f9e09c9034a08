// Package behaviour follows what a thread does, and reduces its messages, calls and settings to counts.
package behaviour

import (
	"codex-assay/analyze/facts"
	"codex-assay/analyze/shell"
	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// Watcher follows one thread in one recording.
type Watcher struct {
	// Local lets it keep short excerpts.
	Local  bool
	Thread *facts.Thread
	Parser *shell.Parser

	turn *facts.Turn
	// turns counts the thread's turns so far.
	turns int
	text  jsonl.Scratch
	narration
	calls
	memory
	settings
	instructions
}

// StartTurn makes the turn the one that events count towards.
func (w *Watcher) StartTurn(turn *facts.Turn) {
	if w.turn != nil && w.turn != turn {
		turn.Work.Calls = w.trimCalls()
	}
	w.turn, w.narration = turn, narration{}
	if !turn.Implicit {
		w.turns++
	}
}

func (w *Watcher) count(tally facts.Tally, n int) { w.turn.Work.Counts[tally] += int32(n) }

func (w *Watcher) find(code string, line int, message string) {
	w.turn.Work.Findings = append(w.turn.Work.Findings, trace.Found(code, w.turn.At(int32(line)), message))
}

// Message takes in text that is not part of a call.
func (w *Watcher) Message(message trace.Message) {
	switch message.Role {
	case trace.Prompt:
		if w.Local && w.turn.Work.Excerpt == "" {
			w.turn.Work.Excerpt = trace.Excerpt(message.Text.Head(4096))
		}
	case trace.Assistant:
		w.answer(message)
	case trace.Reasoning:
		w.count(facts.ReasoningChars, countChars(message.Text.In(&w.text)))
	case trace.Instruction:
		w.instruct(message)
	}
}

// Probe takes in a study probe.
func (w *Watcher) Probe(label trace.Label) {
	w.count(facts.ProbeEvents, 1)
	w.turn.Work.ProbeLabel = max(w.turn.Work.ProbeLabel, label)
}

// Snapshot takes in what a running total says beyond tokens.
func (w *Watcher) Snapshot(snapshot trace.Snapshot) {
	if used := &w.turn.Work.LimitUsed; snapshot.LimitUsed.Known && snapshot.LimitUsed.Value >= used.Value {
		*used = trace.Measured(min(snapshot.LimitUsed.Value, 100), snapshot.LimitUsed.Label) // a limit can be overdrawn
	}
	if breaks := w.turn.Work.Breaks; snapshot.Estimate > 0 && len(breaks) > 0 && !breaks[len(breaks)-1].After.Known {
		breaks[len(breaks)-1].After = trace.Measured(float64(snapshot.Estimate), trace.Estimated)
	}
}

// Close settles what only the whole thread shows.
func (w *Watcher) Close() {
	w.countFiles()
	w.sizeBreaks()
	w.trimCalls()
}

// trimCalls leaves the turn its calls without the room that append left, and returns that room for the next turn.
func (w *Watcher) trimCalls() (room []facts.Call) {
	room = w.turn.Work.Calls
	w.turn.Work.Calls = append([]facts.Call(nil), room...)
	return room[:0]
}

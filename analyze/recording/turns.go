package recording

import (
	"strconv"
	"strings"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// turns is where a thread stands among its turns.
type turns struct {
	// turn is the latest one. What is written between turns counts towards it.
	turn *facts.Turn
	// started counts the turns that are not implicit, and named is the latest id that Codex gave.
	started int
	named   string
	// latest is the turn's latest sign of work.
	latest trace.At
	open   bool
	// An unmarked turn has no end event. It is taken as completed if the model's last act was an answer, with its usage.
	unmarked, answered bool
	// billed holds once the thread has had a request, and unbilled from an answer until the next.
	billed, unbilled bool
}

func (r *recorder) newTurn() *facts.Turn {
	turn := &facts.Turn{ID: "#0", Implicit: true}
	if r.watcher != nil {
		turn.Work = &facts.Work{Rules: make([]facts.RuleResult, len(r.options.Rules))}
	}
	r.thread.Turns = append(r.thread.Turns, turn)
	return turn
}

func (r *recorder) enter(at trace.At, turn *facts.Turn) {
	turn.Pos, turn.Start = trace.Pos{File: r.file, Line: at.Line}, at.Time
	r.turn, r.latest, r.open, r.answered = turn, at, true, false
	if r.watcher != nil {
		turn.Work.File = r.file
		r.watcher.StartTurn(turn)
		r.checker.StartTurn(at, turn.Work.Rules)
	}
}

func (r *recorder) StartTurn(at trace.At, start trace.TurnStart) {
	if r.open && start.ID == r.turn.ID {
		return
	}
	turn := r.turn
	// The context that is injected before the first turn is that turn's.
	if r.leave(); !turn.Implicit || len(turn.Requests) > 0 || turn.Work != nil && len(turn.Work.Calls) > 0 {
		turn = r.newTurn()
	}
	r.started++
	turn.ID, turn.Implicit, r.unmarked = r.idOf(start.ID), false, start.Unmarked
	r.enter(at, turn)
}

// idOf numbers the turns that have no id, or only a counter that restarts with each process.
func (r *recorder) idOf(recorded string) string {
	if strings.Trim(recorded, "0123456789") != "" && recorded[0] != '#' {
		r.named = trace.Name(recorded)
		return r.named
	}
	if r.named != "" {
		return "#" + strconv.Itoa(r.started) + "@" + r.named
	}
	return "#" + strconv.Itoa(r.started)
}

func (r *recorder) working(at trace.At) {
	if r.open && at.Time >= r.latest.Time {
		r.latest = at
	}
}

func (r *recorder) EndTurn(at trace.At, end trace.TurnEnd) {
	if !r.open || r.turn.Implicit {
		return
	}
	r.working(at)
	r.turn.Status, r.turn.StatusLabel, r.turn.Duration, r.turn.FirstToken = end.Status, end.Label, end.Duration, end.FirstToken
	r.end()
}

func (r *recorder) end() {
	r.open, r.turn.End = false, r.latest.Time
	if r.watcher != nil {
		r.watcher.EndTurn()
		r.checker.EndTurn(r.latest, r.turn.Status != trace.Unfinished || r.turn.Implicit, r.turn.Work.CallsHidden)
	}
}

// leave settles the latest turn, once nothing more can count towards it.
func (r *recorder) leave() {
	if r.open {
		if r.unmarked && r.answered && !r.unbilled {
			r.turn.Status, r.turn.StatusLabel = trace.Completed, trace.Inferred
		}
		r.end()
	}
	r.ledger.EndTurn(r.turn)
	r.printed.settle(r.turn.Work)
}

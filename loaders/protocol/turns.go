package protocol

import (
	"codex-assay/loaders/trace"
)

// TurnStarted is the event that starts a turn.
type TurnStarted struct {
	TurnID string `json:"turn_id"`
}

// Apply starts the turn.
func (e *TurnStarted) Apply(t *Thread, at trace.At) error {
	t.Begin(at, e.TurnID)
	return nil
}

// Millis is a time in milliseconds that may be absent.
type Millis = *float64

// Seconds converts it.
func Seconds(ms Millis) trace.Measure {
	const longest = 1e12 // some thirty years
	if ms == nil || *ms < 0 || *ms > longest {
		return trace.Measure{}
	}
	return trace.Measured(*ms/1000, trace.Observed)
}

type turnComplete struct {
	LastMessage nullable   `json:"last_agent_message"`
	Error       trace.Text `json:"error"`
	Duration    Millis     `json:"duration_ms"`
	FirstToken  Millis     `json:"time_to_first_token_ms"`
}

// nullable tells a null from a value and from a missing key.
type nullable struct{ null bool }

func (n *nullable) UnmarshalJSON(value []byte) error {
	n.null = string(value) == "null"
	return nil
}

func (e *turnComplete) Apply(t *Thread, at trace.At) error {
	const recordsErrors = 146
	end := trace.TurnEnd{Status: trace.Completed, Duration: Seconds(e.Duration), FirstToken: Seconds(e.FirstToken)}
	switch {
	case !e.Error.Absent() || t.turn.failed:
		end.Status = trace.Failed
	case t.Rollout && t.Minor < recordsErrors && e.LastMessage.null && !t.turn.silent:
		end.Status, end.Label = trace.Failed, trace.Inferred
	}
	t.End(at, end)
	return nil
}

type turnAborted struct {
	Duration Millis `json:"duration_ms"`
}

func (e *turnAborted) Apply(t *Thread, at trace.At) error {
	t.End(at, trace.TurnEnd{Status: trace.Aborted, Duration: Seconds(e.Duration)})
	return nil
}

type turnError struct{}

func (*turnError) Apply(t *Thread, at trace.At) error {
	if t.turn.failed = t.turn.open; t.turn.failed && t.Endless {
		t.End(at, trace.TurnEnd{Status: trace.Failed})
	}
	return nil
}

type enteredReview struct{}

func (*enteredReview) Apply(t *Thread, at trace.At) error {
	t.enterReview(at)
	return nil
}

type exitedReview struct{}

func (*exitedReview) Apply(t *Thread, at trace.At) error {
	t.exitReview(at)
	return nil
}

type contextCompacted struct{}

func (*contextCompacted) Apply(t *Thread, at trace.At) error {
	t.Compact(at)
	return nil
}

type rolledBack struct{}

func (*rolledBack) Apply(t *Thread, at trace.At) error {
	t.Note(at, trace.RolledBack)
	return nil
}

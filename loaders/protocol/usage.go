package protocol

import (
	"math"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// ErrBadUsage is the damage of a line whose token counts cannot be true.
const ErrBadUsage = jsonl.Damage("a token count is missing, negative or too large")

// absent is preset in a count, so that a missing key can be told from 0 without a pointer.
const absent = math.MinInt64

// Usage is a usage object.
type Usage struct {
	Input      int64 `json:"input_tokens"`
	Cached     int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
	Reasoning  int64 `json:"reasoning_output_tokens"`
	Total      int64 `json:"total_tokens"`
}

// NoUsage is the value to decode a usage object into.
var NoUsage = Usage{absent, absent, absent, absent, absent, 0}

// Present reports whether a usage object was decoded.
func (u *Usage) Present() bool { return *u != NoUsage }

// Tokens returns the counts, and which of them the recording lacks.
func (u Usage) Tokens() (trace.Usage, trace.Omitted, error) {
	optional := func(count *int64) bool {
		missing := *count == absent
		if missing {
			*count = 0
		}
		return missing
	}
	omitted := trace.Omitted{Cached: optional(&u.Cached), CacheWrite: optional(&u.CacheWrite), Reasoning: optional(&u.Reasoning)}
	tokens := trace.Usage{Input: u.Input, Cached: u.Cached, CacheWrite: u.CacheWrite, Output: u.Output, Reasoning: u.Reasoning}
	if !tokens.Valid() {
		return trace.Usage{}, omitted, ErrBadUsage
	}
	return tokens, omitted, nil
}

// Respond emits usage that was recorded with no running total.
func (t *Thread) Respond(at trace.At, usage Usage, response trace.Response) (err error) {
	if response.Usage, response.Omitted, err = usage.Tokens(); err == nil && !t.review.active {
		t.Response(at, response)
	}
	return err
}

// Totals is a running total with its last request.
type Totals struct {
	Total  Usage `json:"total_token_usage"`
	Last   Usage `json:"last_token_usage"`
	Window int64 `json:"model_context_window"`
}

// Count emits a snapshot, of which the caller has filled in what is not in the totals.
func (t *Thread) Count(at trace.At, totals *Totals, snapshot trace.Snapshot) (err error) {
	if t.review.active {
		return nil
	}
	if snapshot.HasTotal = totals.Total.Present(); snapshot.HasTotal {
		if snapshot.Total, _, err = totals.Total.Tokens(); err != nil {
			return err
		}
		if snapshot.Last, snapshot.Omitted, err = totals.Last.Tokens(); err != nil {
			return err
		}
		// An overflow also has an empty request, but its total is empty too.
		if snapshot.Last.Total() == 0 && snapshot.Total.Total() > 0 {
			snapshot.Estimate = totals.Last.Total
		}
		snapshot.Window = totals.Window
		snapshot.Inherited = snapshot.Inherited || t.Replayed != nil && t.Replayed(snapshot)
	}
	t.Snapshot(at, snapshot)
	return nil
}

// TokenCount is the event that reports usage. Up to 0.29 it is flat and covers one response.
type TokenCount struct {
	Usage
	Info   Totals `json:"info"`
	Limits Limits `json:"rate_limits"`
	// Inherited is set by a loader that knows the event to be copied history.
	Inherited bool `json:"-"`
}

// Limits is how much of the account's rate limits is used.
type Limits struct {
	Primary   limit `json:"primary"`
	Secondary limit `json:"secondary"`
}

type limit struct {
	Used float64 `json:"used_percent"`
}

func newTokenCount() Event {
	e := &TokenCount{Usage: NoUsage, Info: Totals{Total: NoUsage, Last: NoUsage}}
	e.Limits.Primary.Used, e.Limits.Secondary.Used = -1, -1
	return e
}

// Apply emits the usage.
func (e *TokenCount) Apply(t *Thread, at trace.At) error {
	if e.Present() {
		return t.Respond(at, e.Usage, trace.Response{})
	}
	snapshot := trace.Snapshot{Inherited: e.Inherited}
	if used := max(e.Limits.Primary.Used, e.Limits.Secondary.Used); used >= 0 && !e.Inherited {
		snapshot.LimitUsed = trace.Measured(used, trace.Observed)
	}
	return t.Count(at, &e.Info, snapshot)
}

// rawResponse is, in a rollout, a copy of an approval reviewer's usage. The reviewer's own file is the one counted.
type rawResponse struct {
	Guardian trace.Text `json:"guardian"`
}

func (e *rawResponse) Apply(t *Thread, at trace.At) error {
	if !e.Guardian.Absent() {
		t.Note(at, trace.Guarded)
	}
	return nil
}

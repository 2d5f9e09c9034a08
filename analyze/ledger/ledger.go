// Package ledger finds each billed request of one recording exactly once, and checks it against the running totals.
//
// A running total is never taken as a cost: it repeats, restarts, is inherited and is overwritten.
// It serves to tell a new request from a repeat, and to show when one is missing.
package ledger

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// Reasons why a turn's tokens are a lower bound.
const (
	gapDamaged      = "a damaged line may have held usage"
	gapCompaction   = "a compaction's request was billed but not recorded; Codex 0.153 and later record it"
	gapUnreconciled = "the running total and the recorded requests disagree"
)

// Ledger does the accounting of one thread in one recording.
type Ledger struct {
	// total is the last running total, if known.
	total trace.Usage
	known bool
	// inherited holds once the thread is known not to start from an empty context.
	inherited bool
	// prompted holds once the model has written anything.
	prompted bool

	// pending holds the usage records that no running total has yet taken in.
	pending   []trace.Usage
	responses map[uint64]bool
	// recorded says that the turn has a usage record, and loose lists its requests that have only a snapshot.
	recorded bool
	loose    []int
	// lost is the turn of a damaged line that no running total has yet passed.
	lost *facts.Turn

	// room is where a turn's requests gather, so that each turn keeps only what it needs.
	room []facts.Request

	billing                   *facts.Billing
	upcoming                  string
	window, previous, opening int32
}

// New returns the ledger of a recording with the given history.
func New(history trace.History) Ledger {
	return Ledger{known: history == trace.Fresh, inherited: history != trace.Fresh, billing: &facts.Billing{}}
}

// Configure sets what later requests are billed as. The names must be fit to keep.
func (l *Ledger) Configure(model, tier string, upcoming bool) {
	if upcoming {
		model, l.upcoming = "", cmp.Or(model, l.upcoming)
	}
	next := facts.Billing{Model: cmp.Or(model, l.billing.Model), Tier: cmp.Or(tier, l.billing.Tier)}
	switch {
	case next == *l.billing:
	case l.billing.Model == "" && next.Tier == l.billing.Tier:
		// Requests from before the first model was named, such as a fork's opening compaction, were that model's.
		l.billing.Model = next.Model
	default:
		if l.billing.Model == "" {
			l.billing.Model = cmp.Or(next.Model, l.upcoming)
		}
		if next.Model != l.billing.Model {
			l.previous = 0
		}
		l.billing = &next
	}
}

// Prompted notes that the model has written something.
func (l *Ledger) Prompted() { l.prompted = true }

// Damage notes a line that could not be read.
func (l *Ledger) Damage(turn *facts.Turn) { l.lost = cmp.Or(l.lost, turn) }

// Break notes that the context was replaced or cut back.
func (l *Ledger) Break() { l.previous = 0 }

// RemoteCompaction notes a compaction that no running total will ever take in.
func (l *Ledger) RemoteCompaction(turn *facts.Turn) {
	if len(l.pending) == 0 && (!l.recorded || turn.Damaged) {
		turn.Gap = gapCompaction
	}
	l.pending = l.pending[:0]
}

// Response takes in usage that was recorded by itself.
func (l *Ledger) Response(turn *facts.Turn, at trace.At, response trace.Response) {
	if response.Usage.Total() == 0 || l.repeats(response.ID) {
		return
	}
	if response.ID != "" {
		l.recorded = true
		if n := len(l.loose); n > 0 && turn.Requests[l.loose[n-1]].Usage == response.Usage {
			turn.Requests[l.loose[n-1]].Inherited, l.loose = false, l.loose[:n-1] // its snapshot came first
			return
		}
		l.pending = append(l.pending, response.Usage)
	}
	request := l.add(turn, at, response.Usage, response.Omitted)
	request.Process, request.Lump = response.Process, response.Process
}

func (l *Ledger) repeats(id string) bool {
	if id == "" || id == trace.Unnamed {
		return false
	}
	if l.responses == nil {
		l.responses = map[uint64]bool{}
	}
	key := xxhash.Sum64String(id)
	seen := l.responses[key]
	l.responses[key] = true
	return seen
}

// Inherit sets the running total that the thread's own work starts from.
func (l *Ledger) Inherit(snapshot trace.Snapshot) {
	// A stream also replays the thread's own totals, which show no earlier work.
	l.total, l.known, l.inherited = snapshot.Total, true, l.opening == 0
}

// Inherits reports whether the thread starts from work that is not in this recording.
func (l *Ledger) Inherits() bool { return l.inherited }

// Snapshot takes in a running total.
func (l *Ledger) Snapshot(turn *facts.Turn, at trace.At, s trace.Snapshot) {
	l.window = cmp.Or(clamp(s.Window), l.window)
	if l.known && s.Total == l.total {
		return
	}
	first := !l.known
	if first && s.Total == s.Last {
		l.inherited = false
	}
	matched := slices.Index(l.pending, s.Last)
	if matched >= 0 {
		l.pending = slices.Delete(l.pending, matched, matched+1)
	}
	if !first {
		l.reconcile(turn, at, s)
	}
	l.total, l.known, l.pending = s.Total, true, l.pending[:0]
	switch {
	case matched >= 0:
		for i := len(turn.Requests) - 1; i >= 0; i-- {
			if request := &turn.Requests[i]; request.Usage == s.Last {
				// Dated by its snapshot, a request falls on the same day whether or not its version writes records.
				request.Running, request.Window, request.Time = s.Total.Total(), l.window, cmp.Or(at.Time, request.Time)
				break
			}
		}
	case s.Last.Total() > 0:
		l.loose = append(l.loose, len(turn.Requests))
		request := l.add(turn, at, s.Last, s.Omitted)
		request.Running, request.Inherited, request.Prompted = s.Total.Total(), first && s.Total != s.Last, l.prompted
	}
}

// reconcile checks that the total rose by its request, and recovers what a damaged line held.
func (l *Ledger) reconcile(turn *facts.Turn, at trace.At, s trace.Snapshot) {
	lost := l.lost
	l.lost = nil
	extra := s.Total.Minus(l.total).Minus(s.Last)
	if extra == (trace.Usage{}) {
		return
	}
	for _, record := range l.pending {
		extra = extra.Minus(record)
	}
	// A resume starts the total again, an overflow wipes it and a revert winds it back.
	fell := s.Total == s.Last || s.Total.Total() <= l.total.Total()
	switch {
	case extra == (trace.Usage{}):
	case lost != nil && !fell && extra.Valid():
		recovered := l.add(lost, at, extra, s.Omitted)
		recovered.Label, recovered.Lump = trace.Inferred, true
	case lost != nil:
		lost.Gap = gapDamaged
	case !fell:
		unreconciled(turn, int32(at.Line))
	}
}

func unreconciled(turn *facts.Turn, line int32) {
	if turn.Gap = gapUnreconciled; !slices.Contains(turn.Unreconciled, line) {
		turn.Unreconciled = append(turn.Unreconciled, line)
	}
}

func (l *Ledger) add(turn *facts.Turn, at trace.At, usage trace.Usage, omitted trace.Omitted) *facts.Request {
	if l.opening == 0 && !l.inherited {
		l.opening = clamp(usage.Input)
	}
	if turn.Requests == nil {
		turn.Requests, l.room = l.room, nil
	}
	turn.Requests = append(turn.Requests, facts.Request{
		Usage: usage, Time: at.Time, Line: int32(at.Line), Billing: l.billing, Omitted: omitted,
		Window: l.window, Previous: l.previous, Opening: l.opening,
	})
	l.previous = clamp(usage.Input)
	return &turn.Requests[len(turn.Requests)-1]
}

func clamp(tokens int64) int32 { return int32(min(max(tokens, 0), math.MaxInt32)) }

// EndTurn settles a turn. Once a turn has a usage record, a snapshot counts only in place of a damaged one.
func (l *Ledger) EndTurn(turn *facts.Turn) {
	for _, i := range slices.Backward(l.loose) {
		switch request := &turn.Requests[i]; {
		case !l.recorded:
		case turn.Damaged && !request.Inherited:
			request.Label = trace.Inferred
		default:
			if !request.Inherited {
				unreconciled(turn, request.Line)
			}
			turn.Requests = slices.Delete(turn.Requests, i, i+1)
		}
	}
	l.recorded, l.loose = false, l.loose[:0]
	if len(turn.Requests) > 0 {
		l.room, turn.Requests = turn.Requests[:0], slices.Clone(turn.Requests)
	} else {
		turn.Requests = nil
	}
}

// Close settles the recording.
func (l *Ledger) Close() {
	if l.lost != nil {
		l.lost.Gap = gapDamaged
	}
	l.billing.Model = cmp.Or(l.billing.Model, l.upcoming)
}

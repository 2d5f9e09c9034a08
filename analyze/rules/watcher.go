package rules

import (
	"cmp"
	"math"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// Reasons why a rule is undecided.
const (
	noClock        = "the recording has no timestamps"
	opaqueCommand  = "a command, or a file that it names, cannot be told from the recording"
	noArguments    = "a call's name or arguments were not recorded"
	noResult       = "a call's result was not recorded as JSON"
	hiddenCommands = "code mode may have run commands that were not recorded"
	unfinishedTurn = "the turn did not finish"
)

const millisPerMinute = 60_000

// step is what a rule learns from the start or the result of one call.
type step struct {
	at            trace.At
	match, second answer
	// why explains an unknown answer.
	why string
	// counts marks a call that the model made itself, and acts one that does work itself.
	// They differ in code mode, where the model calls a script and the script calls tools.
	counts, acts bool
	// excerpt is nil unless the report is local.
	excerpt func() string
}

// watcher follows one rule through a thread.
type watcher struct {
	*Rule
	result *facts.RuleResult

	// met and doubt last for the thread: whether a required call was made, and why it may have been.
	met   bool
	doubt string

	turnState
}

type turnState struct {
	// calls is the length of the current stretch, and since the time at which it began.
	calls int
	since int64
	// over marks a stretch that has passed the limit, and so is the result's last violation.
	over bool
	// matched marks a turn with a matching call. For min_minutes, it marks one since the last reset.
	matched bool
	// waiting lists the calls that still lack their follow-up.
	waiting []trigger
}

type trigger struct {
	facts.Violation
	// calls is the watcher's count when the wait began.
	calls int
}

func (w *watcher) startTurn(at trace.At, result *facts.RuleResult) {
	*result = facts.RuleResult{Label: w.Method}
	w.result, w.turnState = result, turnState{since: at.Time}
}

func (w *watcher) step(s *step) {
	if (s.match == unknown || s.second == unknown && (w.matched || len(w.waiting) > 0)) && (w.kind != first || !w.matched) {
		w.undecided(s.why)
	}
	switch w.kind {
	case forbid, allow:
		if s.match == yes {
			w.violate(s.violation())
		}
	case require:
		w.met = w.met || s.match == yes
	case first:
		w.stepFirst(s)
	case maxCalls:
		if s.match != no { // an unknown call ends the stretch too, so that the figure stays a lower bound
			w.calls, w.over = 0, false
		} else if s.counts {
			w.calls++
			w.stretch(s, float64(w.calls))
		}
	case maxMinutes:
		w.calls++
		if w.elapse(s); s.match != no {
			w.since, w.over = s.at.Time, false
		}
	case minMinutes:
		w.stepGap(s)
	case follow:
		w.stepFollow(s)
	}
}

// stepFirst measures the place of the first matching call. Until it comes, that is at least the next place.
func (w *watcher) stepFirst(s *step) {
	if w.matched {
		return
	}
	if s.counts {
		w.calls++
	}
	if w.matched = s.match != no; w.matched {
		w.stretch(s, float64(max(1, w.calls)))
	} else if s.counts {
		w.stretch(s, float64(w.calls))
	}
}

func (w *watcher) stepGap(s *step) {
	if s.second != no {
		w.matched = false
	}
	if s.match != yes {
		return
	}
	if s.at.Time == 0 || w.matched && w.since == 0 {
		w.undecided(noClock)
	} else if w.matched && float64(s.at.Time-w.since) < w.minMinutes*millisPerMinute {
		w.violate(s.violation())
	}
	w.matched, w.since = true, s.at.Time
}

func (w *watcher) stepFollow(s *step) {
	if s.second != no {
		w.waiting = nil
	}
	if s.acts {
		w.calls++
	}
	for w.within > 0 && len(w.waiting) > 0 && w.calls-w.waiting[0].calls >= w.within {
		w.violate(w.waiting[0].Violation)
		w.waiting = w.waiting[1:]
	}
	if s.match == yes {
		w.waiting = append(w.waiting, trigger{s.violation(), w.calls})
	}
}

// endTurn is given the last moment at which the turn is known to have been at work.
func (w *watcher) endTurn(at trace.At, finished bool) {
	switch {
	case (w.kind == maxMinutes || w.kind == minMinutes) && at.Time == 0:
		w.undecided(noClock)
	case w.kind == maxMinutes && w.calls > 0:
		w.elapse(&step{at: at})
	case w.kind == first && w.calls > 0 && !w.matched:
		w.stretch(&step{at: at}, float64(w.calls+1))
	case !finished && (w.kind == require || len(w.waiting) > 0):
		w.undecided(unfinishedTurn)
	default:
		for _, unanswered := range w.waiting {
			w.violate(unanswered.Violation)
		}
	}
}

func (w *watcher) elapse(s *step) {
	if s.at.Time == 0 || w.since == 0 {
		w.undecided(noClock)
		return
	}
	w.stretch(s, float64(s.at.Time-w.since)/millisPerMinute)
}

// stretch notes the current stretch's length. Its violation points at the step that took it past the limit.
func (w *watcher) stretch(s *step, length float64) {
	w.result.Value = max(w.result.Value, length)
	if length <= w.Limit {
		return
	}
	if !w.over {
		w.over, w.result.Violations = true, append(w.result.Violations, s.violation())
	}
	w.result.Violations[len(w.result.Violations)-1].Value = length
}

func (w *watcher) violate(v facts.Violation) {
	w.result.Value++
	w.result.Violations = append(w.result.Violations, v)
}

func (w *watcher) undecided(why string) {
	if w.kind == require { // a later call can still settle it
		w.doubt = cmp.Or(w.doubt, why)
	} else {
		w.result.Undecided = cmp.Or(w.result.Undecided, why)
	}
}

func (s *step) violation() facts.Violation {
	v := facts.Violation{Line: int32(min(s.at.Line, math.MaxInt32))}
	if s.excerpt != nil {
		v.Excerpt = s.excerpt()
	}
	return v
}

package lineage

import (
	"cmp"
	"slices"
	"strconv"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

const (
	gapResumed  = "the exec log does not show whether a resumed run's total includes the earlier runs; the rollout does"
	gapOverflow = "the exec log's total started again, as it does after a context overflow; the rollout has what came before"
)

// settleProcesses turns the totals of a thread's exec processes, in any number of logs, into the usage of each turn.
// The logs become one recording. A filtered export no longer has all the totals, and is passed through.
func settleProcesses(recordings []*facts.Thread) []*facts.Thread {
	var logs, settled []*facts.Thread
	for _, recording := range recordings {
		switch {
		case recording.Filtered:
			settled = append(settled, recording)
		case !slices.ContainsFunc(logs, func(longer *facts.Thread) bool { return starts(longer.Turns, recording.Turns) }):
			logs = append(logs, recording)
		}
	}
	if len(logs) == 0 {
		return settled
	}
	lead := logs[0]
	// Logs carry no time, but a cumulative total orders them.
	slices.SortStableFunc(logs, func(a, b *facts.Thread) int { return cmp.Compare(firstInput(a), firstInput(b)) })
	var turns []*facts.Turn
	var totals []*facts.Turn
	seen := map[trace.Usage]bool{}
	for _, log := range logs {
		for _, turn := range log.Turns {
			tokens := turn.Tokens()
			if seen[tokens] {
				continue
			}
			if turns = append(turns, turn); !turn.Implicit {
				turn.ID = "#" + strconv.Itoa(len(turns))
			}
			if len(turn.Requests) > 0 {
				seen[tokens], totals = true, append(totals, turn)
			}
		}
	}
	lead.Turns = turns
	subtractEarlier(totals)
	return append([]*facts.Thread{lead}, settled...)
}

// starts reports whether one log is a copy of the start of another.
func starts(longer, shorter []*facts.Turn) bool {
	for i, turn := range shorter {
		cutShort := i == len(shorter)-1 && turn.Status == trace.Unfinished && i > 0
		if i >= len(longer) || !cutShort && (turn.Tokens() != longer[i].Tokens() || turn.Status != longer[i].Status) {
			return false
		}
	}
	return true
}

func firstInput(log *facts.Thread) int64 {
	for _, request := range log.Requests() {
		return request.Input
	}
	return trace.MaxTokens
}

// subtractEarlier applies what the totals show of the version: up to 0.77 each covers one process, later the whole thread.
func subtractEarlier(turns []*facts.Turn) {
	var cumulative, fell bool
	var previous trace.Usage
	for _, turn := range turns {
		cumulative = cumulative || !turn.Requests[0].Omitted.Reasoning
		fell = fell || !turn.Requests[0].Minus(previous).Valid()
		previous = turn.Requests[0].Usage
	}
	previous = trace.Usage{}
	for i, turn := range turns {
		if turn.Requests = turn.Requests[len(turn.Requests)-1:]; i > 0 {
			turn.Unsettled = slices.Clone(turn.Requests)
		}
		request := &turn.Requests[0]
		rise := request.Minus(previous)
		previous, request.Process = request.Usage, false
		switch {
		case i == 0:
		case !cumulative && fell:
			request.Label = trace.Inferred
		case !rise.Valid():
			turn.Gap = gapOverflow
		case cumulative:
			request.Usage = rise
		default:
			request.Usage, turn.Gap = rise, gapResumed
		}
	}
}

package lineage

import (
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// ownStart returns how many of a fork's turns are copies, and whether its relatives can show that.
func (f *Forest) ownStart(fork *facts.Thread, siblings []*facts.Thread) (copied int, sure, known bool) {
	if earlier := fork.Trim; earlier != nil && earlier.Sure {
		// An export of the same fork has the answer.
		for copied < min(earlier.Copied, len(fork.Turns)) && fork.Turns[copied].ID == earlier.Turns[copied].ID {
			copied++
		}
		return copied, true, true
	}
	// Where every turn has an id that tells its age, no other file is needed.
	if born, timed := trace.UUIDTime(fork.ID); timed {
		aged := true
		for i, turn := range fork.Turns {
			started, timed := trace.UUIDTime(turn.ID)
			if aged = aged && (timed || turn.Implicit || turn.Review); timed && started < born {
				copied = i + 1
			}
		}
		if aged {
			return copied, true, true
		}
	}
	if parent := f.byID[fork.Parent]; parent != nil && !parent.Filtered && family(parent.Format) == trace.PaginatedRollout {
		return copiedFrom(fork, parent), true, true
	}
	// A sibling that was forked earlier shows only part of the copy.
	for _, sibling := range siblings {
		if sibling != fork {
			copied = max(copied, copiedFrom(fork, sibling))
		}
	}
	return copied, false, copied > 0
}

// copiedFrom returns how many of the fork's first turns are also the relative's.
func copiedFrom(fork, relative *facts.Thread) (copied int) {
	named, theirs := map[string]bool{}, relative.Turns
	if relative.Trim != nil && relative.History != trace.Copied {
		theirs = relative.Trim.Turns
	}
	for _, turn := range theirs {
		named[turn.ID] = turn.Named()
	}
	for i, turn := range fork.Turns {
		if !named[turn.ID] && (i >= len(theirs) || !isCopy(turn, theirs[i])) {
			break
		}
		copied++
	}
	return copied
}

// isCopy allows for a fork that was made in mid-turn.
func isCopy(turn, original *facts.Turn) bool {
	if turn.Named() && original.Named() || turn.Prompt != original.Prompt {
		return false
	}
	n := min(len(turn.Requests), len(original.Requests))
	return slices.EqualFunc(turn.Requests[:n], original.Requests[:n], sameRequest)
}

func sameRequest(a, b facts.Request) bool { return a.Usage == b.Usage && a.Running == b.Running }

// trimForks takes the copied turns off the forks whose own file could not show where they end.
func (f *Forest) trimForks() {
	siblings := map[string][]*facts.Thread{}
	for _, thread := range f.Threads {
		if thread.History == trace.Copied || thread.Trim != nil && !thread.Filtered {
			siblings[thread.Parent] = append(siblings[thread.Parent], thread)
		}
	}
	// Forks of forks are compared with their parent's whole file, so nothing is cut until all are decided.
	trims := map[*facts.Thread]*facts.Trim{}
	for _, forks := range siblings {
		for _, fork := range forks {
			if fork.History != trace.Copied {
				continue // it was trimmed for its export, and is here for its siblings
			}
			copied, sure, known := f.ownStart(fork, forks)
			trims[fork] = &facts.Trim{Turns: fork.Turns, Copied: copied, Sure: sure, Unknown: fork.Unknown}
			if !known {
				fork.Unknown, trims[fork].Copied = trace.UnknownFork, len(fork.Turns)
			}
		}
	}
	for fork, trim := range trims {
		turns := slices.Clone(trim.Turns[trim.Copied:])
		for _, turn := range turns {
			turn.Doubtful = !trim.Sure
		}
		if len(turns) == 0 {
			turns = []*facts.Turn{fork.Turns[0].Blank()}
		}
		fork.Turns, fork.History, fork.Trim = turns, trace.Fresh, trim
	}
}

// dropReplays settles each first request that may only repeat the total that its file started from.
func (f *Forest) dropReplays(thread *facts.Thread) {
	for _, turn := range thread.Turns {
		if len(turn.Requests) == 0 || !turn.Requests[0].Inherited {
			continue
		}
		first := &turn.Requests[0]
		replayed, known := f.heldEarlier(thread, first)
		if !known {
			turn.Unsettled = slices.Clone(turn.Requests)
		}
		switch first.Inherited = false; {
		case replayed || !known && !first.Prompted:
			turn.Requests = turn.Requests[1:]
		case !known:
			first.Label = trace.Inferred
		}
	}
}

// heldEarlier reports whether the thread or an ancestor has the same request, and whether all of those are there to ask.
func (f *Forest) heldEarlier(thread *facts.Thread, request *facts.Request) (held, known bool) {
	whole := true
	for ancestor := thread; ancestor != nil; ancestor = f.byID[ancestor.Parent] {
		for turn, earlier := range ancestor.Requests() {
			if earlier != request && sameRequest(*earlier, *request) && (ancestor == thread || !startedAfter(turn, thread)) {
				return true, true
			}
		}
		whole = whole && !ancestor.Filtered
		known = whole && ancestor.Parent == "" && !ancestor.Turns[0].Continues
	}
	return false, known
}

// startedAfter reports whether the ids show that the turn is younger than the thread, which then cannot have inherited it.
func startedAfter(turn *facts.Turn, thread *facts.Thread) bool {
	started, _ := trace.UUIDTime(turn.ID)
	born, timed := trace.UUIDTime(thread.ID)
	return timed && started > born
}

// Wanted returns the ids of the threads that would settle a fork, and are not in the recordings.
func Wanted(recordings []*facts.Thread) (ids []string) {
	have := map[string]bool{}
	for _, recording := range recordings {
		have[recording.ID] = true
	}
	for _, recording := range recordings {
		unsettled := recording.History == trace.Copied || recording.Trim != nil && !recording.Trim.Sure
		for _, turn := range recording.Turns {
			unsettled = unsettled || len(turn.Requests) > 0 && turn.Requests[0].Inherited || len(turn.Unsettled) > 0
		}
		if unsettled && recording.Parent != "" && !have[recording.Parent] {
			ids = append(ids, recording.Parent)
		}
	}
	return ids
}

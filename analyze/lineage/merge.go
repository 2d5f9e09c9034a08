package lineage

import (
	"cmp"
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// merge makes one thread of all its recordings. The best kind of recording leads, and the others fill in what it lacks.
func merge(recordings []*facts.Thread) *facts.Thread {
	if only := recordings[0]; len(recordings) == 1 && family(only.Format) == trace.PaginatedRollout {
		return only
	}
	slices.SortStableFunc(recordings, func(a, b *facts.Thread) int {
		return cmp.Or(
			cmp.Compare(family(a.Format), family(b.Format)), compareBool(a.Unknown != "", b.Unknown != ""),
			compareBool(a.Trim != nil, b.Trim != nil), compareBool(a.Filtered, b.Filtered),
			cmp.Compare(len(b.Turns), len(a.Turns)), compareTurns(a.Turns[len(a.Turns)-1], b.Turns[len(b.Turns)-1]),
			cmp.Compare(damage(a), damage(b)), compareBool(a.Imported, b.Imported), cmp.Compare(a.Format, b.Format), a.Pos.Compare(b.Pos),
		)
	})
	var lead *facts.Thread
	for len(recordings) > 0 {
		same := 1
		for same < len(recordings) && family(recordings[same].Format) == family(recordings[0].Format) {
			same++
		}
		joined := join(recordings[:same])
		if recordings = recordings[same:]; lead == nil {
			lead = joined
		} else {
			supplement(lead, joined)
		}
	}
	return lead
}

// family groups the formats that record the same things in the same way.
func family(format trace.Format) trace.Format {
	switch format {
	case trace.LegacyRollout:
		return trace.PaginatedRollout
	case trace.TimedExecLog:
		return trace.ExecLog
	default:
		return format
	}
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

func damage(thread *facts.Thread) (turns int) {
	for _, turn := range thread.Turns {
		if turn.Damaged {
			turns++
		}
	}
	return turns
}

// compareTurns orders two copies of a turn, the fuller one first.
func compareTurns(a, b *facts.Turn) int {
	return cmp.Or(
		cmp.Compare(b.Tokens().Total(), a.Tokens().Total()),
		compareBool(a.Status == trace.Unfinished, b.Status == trace.Unfinished), compareBool(a.Damaged, b.Damaged),
	)
}

// join makes one thread of recordings of one family: copies, older copies, and the further files that a revert starts.
func join(recordings []*facts.Thread) *facts.Thread {
	lead := recordings[0]
	if lead.Format.IsExec() {
		recordings = settleProcesses(recordings)
	}
	var turns []*facts.Turn
	position := map[string]int{}
	for _, recording := range recordings {
		if recording.Unknown != lead.Unknown {
			continue
		}
		for _, turn := range recording.Turns {
			if i, seen := position[turn.ID]; seen {
				turns[i] = fuller(turns[i], turn, recording.Imported)
			} else if !isEmpty(turn) {
				position[turn.ID], turns = len(turns), append(turns, turn)
			}
		}
		before := lead.Coverage
		for facet, label := range recording.Coverage {
			lead.Coverage[facet] = max(lead.Coverage[facet], label)
		}
		if recording.Imported && len(recording.Turns) == len(turns) && len(lead.Turns) == len(turns) {
			for _, facet := range supplemented {
				lead.Coverage[facet] = min(before[facet], recording.Coverage[facet])
			}
		}
		if lead.Filtered = lead.Filtered && recording.Filtered; lead.History == trace.Copied && lead.Trim == nil {
			lead.Trim = recording.Trim
		}
		if recording.History == trace.Fresh && lead.History == trace.Continued {
			lead.History, lead.Pos = trace.Fresh, recording.Pos
		}
		adoptIdentity(lead, recording)
	}
	if len(turns) > 0 {
		lead.Turns = turns
	}
	if len(recordings) > 1 && !slices.ContainsFunc(turns, func(t *facts.Turn) bool { return t.Start == 0 }) {
		slices.SortStableFunc(turns, func(a, b *facts.Turn) int { return cmp.Compare(a.Start, b.Start) })
	}
	return lead
}

func isEmpty(turn *facts.Turn) bool {
	return turn.Implicit && len(turn.Requests) == 0 && turn.Rollbacks+turn.Compactions+turn.Spawns == 0 && !turn.Damaged &&
		(turn.Work == nil || len(turn.Work.Calls) == 0)
}

func fuller(kept, other *facts.Turn, imported bool) *facts.Turn {
	if order := compareTurns(other, kept); order < 0 {
		kept, other = other, kept
	} else if order == 0 && imported {
		supplementTurn(kept, other) // the export may have been made with a lesser recording at hand
	}
	if kept.Cut {
		// Exports of two periods can each hold a part of one turn.
		for _, request := range other.Requests {
			if !slices.ContainsFunc(kept.Requests, func(r facts.Request) bool { return r.Time == request.Time && r.Usage == request.Usage }) {
				kept.Requests = append(kept.Requests, request)
			}
		}
		slices.SortStableFunc(kept.Requests, func(a, b facts.Request) int { return cmp.Compare(a.Time, b.Time) })
	}
	return kept
}

func adoptIdentity(lead, other *facts.Thread) {
	lead.Parent = cmp.Or(lead.Parent, other.Parent)
	lead.Kind, lead.Study = cmp.Or(lead.Kind, other.Kind), cmp.Or(lead.Study, other.Study)
	lead.Project, lead.Version = cmp.Or(lead.Project, other.Project), cmp.Or(lead.Version, other.Version)
	fields := other.Config.Fields()
	for i, field := range lead.Config.Fields() {
		*field = cmp.Or(*field, *fields[i])
	}
}

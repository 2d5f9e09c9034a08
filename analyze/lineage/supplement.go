package lineage

import (
	"cmp"
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

const gapLaterTurns = "another recording of the thread shows turns that this one lacks"

// supplemented lists the facets that a lesser recording can improve.
var supplemented = []trace.Facet{trace.ShellOutcomes, trace.ShellTimes, trace.PatchOutcomes, trace.MCPOutcomes, trace.MCPTimes}

// supplement takes from a lesser recording what it shows better. Tokens stay with the lead unless it has none:
// a stream cannot tell inherited usage from the thread's own.
func supplement(lead, other *facts.Thread) {
	adoptIdentity(lead, other)
	if lead.Unknown != "" || other.Unknown != "" || lead.History == trace.Copied || lead.Trim != nil {
		return
	}
	own, theirs := realTurns(lead), realTurns(other)
	switch {
	case lead.Filtered || other.Filtered:
		// Turns are paired by position, which a filter has lost.
		if total(theirs) > total(lead.Turns) && len(theirs) > len(own) {
			last := lead.Turns[len(lead.Turns)-1]
			last.Gap = cmp.Or(last.Gap, gapLaterTurns)
		}
	case lead.Kind == trace.Root && total(lead.Turns) == 0 && total(other.Turns) > 0 && len(theirs) >= len(own):
		adoptIdentity(other, lead)
		*lead = *other
	case len(theirs) > len(own) && total(theirs[:len(own)]) == total(lead.Turns):
		lead.Turns = append(lead.Turns, theirs[len(own):]...)
		for facet, label := range other.Coverage {
			lead.Coverage[facet] = max(lead.Coverage[facet], label)
		}
	case len(theirs) > len(own) && total(theirs) > total(lead.Turns):
		last := lead.Turns[len(lead.Turns)-1]
		last.Gap = cmp.Or(last.Gap, gapLaterTurns)
	case len(theirs) == len(own):
		for i, turn := range own {
			supplementTurn(turn, theirs[i])
		}
		// Each call keeps its own label, so the better coverage promises nothing that the calls do not hold.
		for _, facet := range supplemented {
			lead.Coverage[facet] = min(lead.Coverage[facet], other.Coverage[facet])
		}
	}
}

func realTurns(thread *facts.Thread) []*facts.Turn {
	return slices.DeleteFunc(slices.Clone(thread.Turns), func(t *facts.Turn) bool { return t.Implicit })
}

func total(turns []*facts.Turn) (tokens int64) {
	for _, turn := range turns {
		tokens += turn.Tokens().Total()
	}
	return tokens
}

func supplementTurn(turn, other *facts.Turn) {
	turn.Duration, turn.FirstToken = turn.Duration.Better(other.Duration), turn.FirstToken.Better(other.FirstToken)
	if other.Status != trace.Unfinished && other.StatusLabel < turn.StatusLabel {
		turn.Status, turn.StatusLabel = other.Status, other.StatusLabel
	}
	work, theirs := turn.Work, other.Work
	if work == nil {
		return
	}
	if work.CallsHidden && !theirs.CallsHidden && !other.Damaged {
		work.Calls, work.Rules, work.ImportedRules, work.File, work.CallsHidden = theirs.Calls, theirs.Rules, theirs.ImportedRules, theirs.File, false
		return
	}
	for _, kind := range []trace.CallKind{trace.ShellCall, trace.PatchCall, trace.MCPCall} {
		own, others := callsOf(work, kind), callsOf(theirs, kind)
		// Ids differ between formats, so calls are paired in order, and only where both have the same ones.
		if !slices.EqualFunc(own, others, func(a, b *facts.Call) bool { return a.Name == b.Name }) {
			continue
		}
		for i, call := range own {
			supplementCall(call, others[i])
		}
	}
}

func callsOf(work *facts.Work, kind trace.CallKind) (calls []*facts.Call) {
	for i := range work.Calls {
		if work.Calls[i].Kind == kind {
			calls = append(calls, &work.Calls[i])
		}
	}
	// Parallel calls can be recorded in another order.
	slices.SortStableFunc(calls, func(a, b *facts.Call) int { return cmp.Compare(a.Name, b.Name) })
	return calls
}

func supplementCall(call, other *facts.Call) {
	call.Duration = call.Duration.Better(other.Duration)
	if other.Outcome != trace.UnknownOutcome && (call.Outcome == trace.UnknownOutcome || call.Outcome != trace.Interrupted && other.Label < call.Label) {
		call.Outcome, call.Label, call.ExitCode, call.HasExitCode = other.Outcome, other.Label, other.ExitCode, other.HasExitCode
	}
}

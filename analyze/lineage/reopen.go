package lineage

import "codex-assay/analyze/facts"

// reopen undoes what was settled for an export without all the evidence, since this input may hold the rest.
// What a filter has been over stays as it is: the turns and threads that decided it are gone.
func reopen(thread *facts.Thread) {
	if !thread.Imported || thread.Filtered {
		return
	}
	thread.Untrim()
	for _, turn := range thread.Turns {
		if len(turn.Unsettled) == 0 || !thread.Format.IsExec() && !turn.Unsettled[0].Inherited {
			continue
		}
		if turn.Requests, turn.Unsettled = turn.Unsettled, nil; turn.Gap == gapResumed || turn.Gap == gapOverflow {
			turn.Gap = ""
		}
	}
}

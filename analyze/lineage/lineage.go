// Package lineage settles what no single file can show: which recordings are one thread, where an old fork's
// copied history ends, and whose child is whose. It goes by identity, never by timing.
package lineage

import (
	"cmp"
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// Codes of findings about lineage.
const (
	ParentCycle  = "parent_cycle"
	MissingChild = "missing_child"
)

const gapEarlier = "the thread's earlier turns are not in the input"

// Forest is all threads, each once.
type Forest struct {
	// Threads is sorted by id, which for all but the oldest versions is by age.
	Threads  []*facts.Thread
	Findings []trace.Finding

	byID map[string]*facts.Thread
}

// Settle makes threads of recordings.
func Settle(recordings []*facts.Thread) *Forest {
	for _, recording := range recordings {
		reopen(recording)
	}
	slices.SortStableFunc(recordings, func(a, b *facts.Thread) int { return cmp.Compare(a.ID, b.ID) })
	f := &Forest{byID: make(map[string]*facts.Thread, len(recordings))}
	for start, end := 0, 0; start < len(recordings); start = end {
		for end < len(recordings) && recordings[end].ID == recordings[start].ID {
			end++
		}
		thread := merge(recordings[start:end])
		f.Threads, f.byID[thread.ID] = append(f.Threads, thread), thread
	}
	f.breakCycles()
	f.trimForks()
	for _, thread := range f.Threads {
		f.dropReplays(thread)
	}
	f.dropOlderCopies()
	f.dropAnonymousCopies()
	f.link()
	for _, thread := range f.Threads {
		if first := thread.Turns[0]; first.Continues && thread.Kind == trace.Root && !thread.Filtered {
			first.Gap = cmp.Or(first.Gap, gapEarlier)
		}
		for _, turn := range thread.Turns[1:] {
			if turn.Continues && turn.Gap == gapEarlier {
				turn.Gap = "" // its export lacked the earlier turns, and this input has them
			}
		}
	}
	return f
}

func (f *Forest) breakCycles() {
	walkOf := map[*facts.Thread]int{}
	for walk, thread := range f.Threads {
		for ; thread != nil && thread.Parent != "" && walkOf[thread] == 0; thread = f.byID[thread.Parent] {
			if walkOf[thread] = walk + 1; walkOf[f.byID[thread.Parent]] == walk+1 {
				thread.Parent = ""
				f.Findings = append(f.Findings, trace.Found(ParentCycle, thread.Pos, "the thread is its own ancestor, so its parent was set aside"))
			}
		}
	}
}

// dropAnonymousCopies drops each recording that names no thread and whose turns, request for request, a named thread has too.
func (f *Forest) dropAnonymousCopies() {
	if !slices.ContainsFunc(f.Threads, func(t *facts.Thread) bool { return t.Anonymous }) {
		return
	}
	named := map[trace.Usage]bool{}
	for _, thread := range f.Threads {
		for _, turn := range thread.Turns {
			if !thread.Anonymous && len(turn.Requests) > 0 {
				named[turn.Tokens()] = true
			}
		}
	}
	f.Threads = slices.DeleteFunc(f.Threads, func(thread *facts.Thread) bool {
		return thread.Anonymous && total(thread.Turns) > 0 &&
			!slices.ContainsFunc(thread.Turns, func(t *facts.Turn) bool { return len(t.Requests) > 0 && !named[t.Tokens()] })
	})
}

package lineage

import (
	"cmp"
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// link gives each thread its children, and finds the turns that started a child of which there is no recording.
func (f *Forest) link() {
	unclaimedReviews := 0
	for _, thread := range f.Threads {
		if parent := f.byID[thread.Parent]; parent != nil {
			parent.Children = append(parent.Children, thread)
		} else if thread.Kind == trace.Review && thread.Parent == "" {
			unclaimedReviews++ // before 0.135 a review names no parent
		}
	}
	for _, thread := range f.Threads {
		if thread.Filtered {
			continue // it was linked when its turns and children were all there
		}
		for _, turn := range thread.Turns {
			turn.ChildMissing, turn.Guardians = false, 0
		}
		var spawned, reviews []*facts.Thread
		var guardians int32
		for _, child := range thread.Children {
			switch {
			case child.Guardian:
				guardians++
			case child.Kind == trace.Review:
				reviews = append(reviews, child)
			case child.Kind == trace.Subagent:
				spawned = append(spawned, child)
			}
		}
		guarded := cmp.Or(firstGuarded(thread), thread.Turns[0])
		if guarded.Guardians = guardians; guarded.Guarded && guardians == 0 {
			guarded.Guardians, guarded.ChildMissing = 1, true
		}
		unclaimedReviews = min(unclaimedReviews, share(thread.Turns, reviews, unclaimedReviews, reviewsOf))
		// A child that names its parent was spawned, even if no call of the parent shows it.
		thread.Turns[0].Spawns += int32(share(thread.Turns, spawned, 0, func(t *facts.Turn) int { return int(t.Spawns) }))
	}
}

func reviewsOf(turn *facts.Turn) int {
	if turn.Review {
		return 1
	}
	return 0
}

// share gives each turn the children that it started, and then any spare ones. It returns how many are left.
// Times decide only which turn lacks one: --since keeps a late turn and its child, and leaves an early child unread.
func share(turns []*facts.Turn, children []*facts.Thread, spare int, started func(*facts.Turn) int) int {
	var lacking []*facts.Turn
	for i, turn := range turns {
		for range started(turn) {
			if len(children) == 0 || i+1 < len(turns) && turns[i+1].Start != 0 && children[0].Start() > turns[i+1].Start {
				lacking = append(lacking, turn)
			} else {
				children = children[1:]
			}
		}
	}
	spare += len(children)
	for _, turn := range lacking[:max(len(lacking)-spare, 0)] {
		turn.ChildMissing = true
	}
	return max(spare-len(lacking), 0)
}

func firstGuarded(thread *facts.Thread) *facts.Turn {
	if i := slices.IndexFunc(thread.Turns, func(t *facts.Turn) bool { return t.Guarded }); i >= 0 {
		return thread.Turns[i]
	}
	return nil
}

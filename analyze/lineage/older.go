package lineage

import (
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// dropOlderCopies drops each recording that names no thread and is, request for request, the start of a longer one.
func (f *Forest) dropOlderCopies() {
	type opening struct {
		prompt uint64
		usage  trace.Usage
	}
	alike := map[opening][]*facts.Thread{}
	for _, thread := range f.Threads {
		if turn := thread.Turns[0]; thread.Anonymous && len(turn.Requests) > 0 {
			key := opening{turn.Prompt, turn.Requests[0].Usage}
			alike[key] = append(alike[key], thread)
		}
	}
	older := map[*facts.Thread]bool{}
	for _, threads := range alike {
		for _, thread := range threads {
			own := requestsOf(thread)
			older[thread] = slices.ContainsFunc(threads, func(other *facts.Thread) bool {
				theirs := requestsOf(other)
				return len(theirs) > len(own) && slices.EqualFunc(own, theirs[:len(own)], sameRequest)
			})
		}
	}
	f.Threads = slices.DeleteFunc(f.Threads, func(thread *facts.Thread) bool { return older[thread] })
}

func requestsOf(thread *facts.Thread) (requests []facts.Request) {
	for _, turn := range thread.Turns {
		requests = append(requests, turn.Requests...)
	}
	return requests
}

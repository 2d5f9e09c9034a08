package series

import (
	"cmp"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
)

// Point is the size of a thread's context at one of its requests, counted from 1.
type Point struct{ Request, Tokens float64 }

// Growth is how one thread's context grew.
type Growth struct {
	Thread *facts.Thread
	Peak   evidence.Figure
	Points []Point
	// Compactions holds the last request before each, or some of them where there are too many to tell apart.
	Compactions     []Point
	CompactionCount evidence.Figure
}

// Contexts returns the growth of the threads whose context became largest. One request shows no growth.
func Contexts(r *summary.Report) (all []*Growth) {
	const threads, candidates = 4, 20
	size := r.Total("peak_context_tokens").Signal
	for _, member := range r.Largest(size.Name, candidates) {
		growth := &Growth{Thread: member.Thread, Peak: member.Figure, CompactionCount: r.Total("compaction_count").Signal.OfThread(member.Thread)}
		if growth.follow(size); len(growth.Points) > 1 {
			all = append(all, growth)
		}
		if len(all) == threads {
			break
		}
	}
	return all
}

func (g *Growth) follow(size *signals.Signal) {
	const mostStretches, mostMarks = 150, 50
	count := 0
	for _, turn := range g.Thread.Turns {
		var breaks []facts.Break
		if turn.Work != nil {
			breaks = turn.Work.Breaks
		}
		for i := range turn.Requests {
			request := &turn.Requests[i]
			for ; len(breaks) > 0 && breaks[0].Line < request.Line; breaks = breaks[1:] {
				g.mark(breaks[0])
			}
			count++
			if tokens := size.OfRequest(g.Thread, turn, request); tokens.Known() {
				g.Points = append(g.Points, Point{float64(count), tokens.Value})
			}
		}
		for _, last := range breaks {
			g.mark(last)
		}
	}
	g.Points, g.Compactions = extremes(g.Points, mostStretches), evenly(g.Compactions, mostMarks)
}

func (g *Growth) mark(b facts.Break) {
	if !b.Rollback && len(g.Points) > 0 {
		g.Compactions = append(g.Compactions, g.Points[len(g.Points)-1])
	}
}

// extremes keeps the lowest and the highest point of each stretch, so that no peak or drop is lost.
func extremes(points []Point, stretches int) (kept []Point) {
	byTokens := func(a, b Point) int { return cmp.Compare(a.Tokens, b.Tokens) }
	for stretch := range slices.Chunk(points, len(points)/stretches+1) {
		low, high := slices.MinFunc(stretch, byTokens), slices.MaxFunc(stretch, byTokens)
		if low.Request > high.Request {
			low, high = high, low
		}
		kept = append(kept, low, high)
	}
	return slices.Compact(kept)
}

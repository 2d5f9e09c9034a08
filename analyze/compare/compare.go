// Package compare holds two batches of noisy agent runs against each other.
//
// One task is one observation, however often it was attempted. No distribution is assumed, and each interval is the
// inversion of the test that gives its p-value, so the two never disagree.
package compare

import (
	"cmp"
	"slices"

	"codex-assay/analyze"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/parallel"
)

// headline lists the signals that every comparison leads with.
var headline = []string{
	signals.TotalTokens, signals.InputTokens, signals.CachedTokens, signals.OutputTokens, "reasoning_tokens", signals.Cost, "requests",
	"cache_hit_ratio", "peak_context_tokens", signals.Turns, "active_seconds", "tool_calls", "shell_calls", "shell_failures", "compaction_count",
}

// Input is one batch, and the path that it was read from as output may show it.
type Input struct {
	Path string
	*analyze.Batch
}

// Comparison is all that compare says.
type Comparison struct {
	Base, Head *Side
	Policy     *policy.Loaded
	Design
	// Rows holds one for each headline signal, and after those one for every other signal of threads that a run has a value of.
	Rows  []*Row
	Gates []*Gate
	// Verdict is empty if the policy has no gates.
	Verdict gates.Verdict
}

// New compares two batches. With unpaired set, it pairs nothing.
func New(base, head Input, loaded *policy.Loaded, unpaired bool) *Comparison {
	c := &Comparison{Base: newSide("base", base), Head: newSide("head", head), Policy: loaded}
	c.Design = designOf(c.Base.Runs, c.Head.Runs, unpaired)

	others := slices.DeleteFunc(loaded.Catalogue.Of(signals.Thread), func(s *signals.Signal) bool { return slices.Contains(headline, s.Name) })
	all := append(loaded.Catalogue.Named(headline...), others...)
	for _, side := range c.Sides() {
		loaded.Catalogue.Prepare(side.Threads, all)
	}
	c.Rows = make([]*Row, len(all))
	parallel.Each(len(all), func(i int) {
		c.Rows[i] = c.measure(all[i], "")
		if c.Rows[i].Headline = i < len(headline); i > 0 {
			c.Rows[i].Pairs = nil // only the first row's are shown, and all would be millions
		}
	})
	slices.SortStableFunc(c.Rows[0].Pairs, func(a, b Pair) int { return cmp.Compare(a.Relative, b.Relative) })
	c.Rows = slices.DeleteFunc(c.Rows, func(r *Row) bool { return !r.Headline && !r.Base.Median.Known() && !r.Head.Median.Known() })
	c.judge()
	return c
}

// Sides returns the base and the head.
func (c *Comparison) Sides() []*Side { return []*Side{c.Base, c.Head} }

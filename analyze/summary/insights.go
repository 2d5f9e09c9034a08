package summary

import (
	"cmp"
	"slices"

	"codex-assay/analyze/behaviour"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Insight is a share of the tokens or the time that is worth acting on. Shares can overlap.
type Insight struct {
	Code string `json:"code"`
	What string `json:"what"`
	// Subject is the program or tool that it is about, if any.
	Subject string          `json:"subject,omitempty"`
	Amount  evidence.Figure `json:"amount"`
	Unit    string          `json:"unit"`
	// Share is the amount divided by the total of the signal named Of.
	Share  evidence.Figure `json:"share"`
	Of     string          `json:"of"`
	Advice string          `json:"advice"`
	// Pos is where most of it is.
	trace.Pos
}

const (
	listedInsights = 5
	leastShare     = 0.01
	activeTime     = "active_seconds"
)

func (r *Report) rankInsights() []Insight {
	all := []Insight{
		r.ofSignal("cache_miss_tokens", signals.InputTokens, "Input paid in full again after a cache miss",
			"Avoid long pauses, and changes of model or tools, in mid-thread."),
		r.ofSignal("opening_context_tokens", signals.InputTokens, "The opening context, sent with every request",
			"Trim AGENTS.md, skills and unused MCP tools."),
		r.ofSignal("rediscovery_tokens", signals.InputTokens, "Output read again after a compaction or rollback",
			"Split the task, so that it fits one context."),
		r.ofSignal("agent_wait_seconds", activeTime, "Waiting for sub-agents", "Give the parent other work, or spawn fewer."),
		r.ofSignal("tool_mediation_tax", activeTime, "Approval, sandbox and transport around tools", "Approve routine commands in advance."),
		r.ofTurns("unfinished_work", "Turns that were interrupted, failed or killed", "Look at why they did not finish.",
			func(_ *facts.Thread, turn *facts.Turn) bool { return !turn.Implicit && turn.Status != trace.Completed }),
		r.ofTurns("delegated_work", "Sub-agents and reviews", "Each starts a context of its own; check that it earns it.",
			func(thread *facts.Thread, _ *facts.Turn) bool {
				return thread.Kind == trace.Subagent || thread.Kind == trace.Review
			}),
	}
	all = append(all, r.ofTools()...)
	for i := range all {
		whole := r.Total(all[i].Of)
		all[i].Unit, all[i].Share = whole.Signal.Unit, evidence.Ratio(all[i].Amount, whole.Figure, "")
	}
	all = slices.DeleteFunc(all, func(insight Insight) bool { return !insight.Share.Known() || insight.Share.Value < leastShare })
	slices.SortStableFunc(all, func(a, b Insight) int { return cmp.Compare(b.Share.Value, a.Share.Value) })
	return all[:min(len(all), listedInsights)]
}

func (r *Report) ofSignal(name, of, what, advice string) Insight {
	total := r.Total(name)
	insight := Insight{Code: name, What: what, Amount: total.Figure, Of: of, Advice: advice}
	if places := total.Signal.Places(total.Largest); len(places) > 0 {
		insight.Pos = places[0]
	}
	return insight
}

func (r *Report) ofTurns(code, what, advice string, counts func(*facts.Thread, *facts.Turn) bool) Insight {
	insight := Insight{Code: code, What: what, Of: signals.TotalTokens, Advice: advice}
	sum, largest, tokens := evidence.Aggregate{Stat: evidence.Sum}, 0.0, r.Total(signals.TotalTokens).Signal
	for _, thread := range r.Threads {
		for _, turn := range thread.Turns {
			if !counts(thread, turn) {
				continue
			}
			figure := tokens.OfTurn(thread, turn)
			if sum.Add(figure); figure.Value > largest {
				largest, insight.Pos = figure.Value, turn.Pos
			}
		}
	}
	insight.Amount = sum.Figure()
	return insight
}

func (r *Report) ofTools() []Insight {
	// A script's time and output are also those of the calls in it, and a wait is an insight of its own.
	tools := slices.DeleteFunc(slices.Clone(r.Tools), func(t *Tool) bool {
		return t.Kind == trace.ScriptCall.String() || t.Kind == trace.WaitCall.String()
	})
	if len(tools) == 0 {
		return nil
	}
	slowest := slices.MaxFunc(tools, func(a, b *Tool) int { return cmp.Compare(a.Seconds.Value, b.Seconds.Value) })
	largest := slices.MaxFunc(tools, func(a, b *Tool) int { return cmp.Compare(a.OutputBytes.Value, b.OutputBytes.Value) })
	tokens := largest.OutputBytes.Capped(evidence.Estimated, "")
	tokens.Value = float64(int64(tokens.Value) / behaviour.CharsPerToken)
	return []Insight{
		{
			Code: "slowest_tool", What: "Time in", Subject: slowest.FullName(), Amount: slowest.Seconds, Of: activeTime,
			Advice: "Make it faster, or run less of it.", Pos: slowest.Slowest,
		},
		{
			Code: "largest_output", What: "Output of", Subject: largest.FullName(), Amount: tokens, Of: "context_growth_tokens",
			Advice: "Have it print less: every later request sends it again.", Pos: largest.Largest,
		},
	}
}

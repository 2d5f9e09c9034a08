package signals

import (
	"codex-assay/analyze/behaviour"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

var (
	compactionMap  = []string{"context_compaction", "ContextCompacted", "Compacted"}
	rediscoveryMap = entries(compactionMap, "post_compaction_rediscovery_patterns")
	agentMap       = []string{"collaboration_and_subagents"}
)

func breaks(rollback bool) func(*facts.Turn) []trace.Pos {
	return func(t *facts.Turn) (places []trace.Pos) {
		for _, b := range t.Work.Breaks {
			if b.Rollback == rollback {
				places = append(places, t.At(b.Line))
			}
		}
		return places
	}
}

func contextAtBreaks(name, definition string, size func(*facts.Break) trace.Measure) Signal {
	return Signal{
		Name: name, Unit: "tokens", Definition: definition, Scope: Thread, Map: compactionMap, Inputs: []string{InputTokens},
		Needs: []trace.Facet{trace.Compactions, trace.Requests},
		ofTurn: func(t *facts.Turn) evidence.Figure {
			if len(t.Work.Breaks) == 0 {
				return evidence.Of(0, evidence.Observed)
			}
			sum := evidence.Aggregate{Stat: evidence.Sum}
			for i := range t.Work.Breaks {
				sum.Add(evidence.Measured(size(&t.Work.Breaks[i]), "no request shows the context's size on that side of a compaction or rollback"))
			}
			return sum.Figure()
		},
	}
}

// afterBreak declares a sum over the commands that follow a compaction or a rollback.
func afterBreak(s Signal, of func(*facts.Call) evidence.Figure) Signal {
	return overCalls(s, trace.ShellCall, func(c *facts.Call) evidence.Figure {
		switch {
		case !c.AfterBreak:
			return evidence.Of(0, evidence.Observed)
		case c.Untold:
			return evidence.Unknown(untold)
		}
		return of(c)
	}, trace.Compactions).by(max(s.Method, evidence.Inferred))
}

func memorySignals() []Signal {
	continuityMap := entries(rediscoveryMap, "persistence_continuity_vs_staleness")
	return []Signal{
		{
			Name: "compaction_count", Unit: "count", Definition: "Times that the context was replaced by a summary.", Scope: Thread,
			Map: entries(compactionMap, "compaction_count"), Needs: []trace.Facet{trace.Compactions}, places: breaks(false),
			ofTurn: func(t *facts.Turn) evidence.Figure { return evidence.Of(t.Compactions, evidence.Observed) },
		},
		{
			Name: "rollbacks", Unit: "count", Definition: "Times that turns were undone by a rollback or a revert; they stay billed.", Scope: Thread,
			Map: []string{"context_compaction", "ThreadRolledBack", "SessionMeta.history_base"}, Needs: []trace.Facet{trace.Rollbacks}, places: breaks(true),
			ofTurn: func(t *facts.Turn) evidence.Figure { return evidence.Of(t.Rollbacks, evidence.Observed) },
		},
		contextAtBreaks("context_before_tokens", "Input of the last request before each compaction or rollback, summed.",
			func(b *facts.Break) trace.Measure { return b.Before }),
		contextAtBreaks("context_after_tokens", "Input of the first request after each, or Codex's estimate if none followed, summed.",
			func(b *facts.Break) trace.Measure { return b.After }),
		afterBreak(declare("commands_after_break", "count", "Commands that follow a compaction or rollback in their thread.", rediscoveryMap), one),
		afterBreak(declare("new_commands_after_break", "count", "Those that look at something new.", continuityMap),
			func(c *facts.Call) evidence.Figure { return oneIf(!c.Rediscovery, evidence.Inferred) }),
		afterBreak(declare("rediscovery_calls", "count", "Those that show a file, or run a command, from before it again.", rediscoveryMap),
			func(c *facts.Call) evidence.Figure { return oneIf(c.Rediscovery, evidence.Inferred) }),
		afterBreak(declare("rediscovery_tokens", "tokens", "Tokens in the output of those, at four bytes each.", rediscoveryMap).by(evidence.Estimated),
			func(c *facts.Call) evidence.Figure {
				if !c.Rediscovery {
					return evidence.Of(0, evidence.Estimated)
				}
				size := outputSize(c)
				size.Value = float64(int64(size.Value) / behaviour.CharsPerToken)
				return size
			}),
		{
			Name: "persistence_continuity_vs_staleness", Unit: "ratio", Scope: Thread, Map: continuityMap,
			Definition: "The share of commands after a compaction or rollback that look at something new; 1 is full continuity.",
			ratio:      [2]string{"new_commands_after_break", "commands_after_break"}, nothing: "no command followed a compaction or rollback",
		},
	}
}

func agentSignals() []Signal {
	waitMap := entries(agentMap, "CollabWaitingBegin", "CollabWaitingEnd")
	return []Signal{
		{
			Name: "subagents", Unit: "count", Definition: "Sub-agents spawned and approval reviewers run; reviews do not count.", Scope: Thread,
			Map: entries(agentMap, "CollabAgentSpawnBegin", "CollabAgentSpawnEnd", "SubAgentActivity"), Needs: []trace.Facet{trace.Agents}, relinked: true,
			ofTurn: func(t *facts.Turn) evidence.Figure { return evidence.Of(t.Spawns+t.Guardians, evidence.Observed) },
		},
		overCalls(declare("agent_calls", "count", "Calls that spawn, message, resume or close a sub-agent.", agentMap,
			"CollabAgentInteractionBegin", "CollabAgentInteractionEnd", "CollabResumeBegin", "CollabResumeEnd"), trace.AgentCall, one, trace.Agents),
		overCalls(declare("agent_waits", "count", "Waits for sub-agents.", waitMap), trace.WaitCall, one, trace.Agents),
		overCalls(declare("agent_wait_seconds", "seconds", "Time spent in those waits.", waitMap), trace.WaitCall, runTime, trace.Agents, trace.Clock).by(evidence.Inferred),
		{
			Name: "tree_total_tokens", Unit: "tokens", Definition: "The total_tokens of a thread and all its descendants.",
			Scope: Thread, Stat: evidence.Max, Total: "max_tree_total_tokens", Map: entries(agentMap, "SessionMeta.parent_thread_id"), tree: TotalTokens,
		},
		{
			Name: "tree_cost_usd", Unit: "USD", Definition: "The cost_usd of a thread and all its descendants.",
			Scope: Thread, Stat: evidence.Max, Total: "max_tree_cost_usd", Map: entries(agentMap, "SessionMeta.parent_thread_id"), tree: Cost,
		},
	}
}

package signals

import (
	"codex-assay/analyze/cost"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// Names of signals that other packages ask for.
const (
	InputTokens  = "input_tokens"
	CachedTokens = "cached_input_tokens"
	OutputTokens = "output_tokens"
	TotalTokens  = "total_tokens"
	Cost         = "cost_usd"
)

// UsageNames lists the signals of the usage command, and TurnUsageNames those that its rows of turns have as well.
var (
	UsageNames     = []string{InputTokens, CachedTokens, "cache_write_tokens", OutputTokens, "reasoning_tokens", TotalTokens, "requests", Cost}
	TurnUsageNames = []string{"turn_" + InputTokens, "turn_" + CachedTokens, "turn_" + OutputTokens, "turn_" + TotalTokens}
)

// Unreconciled is the code of the finding that a running total rose by something other than its request.
const Unreconciled = "usage_unreconciled"

var usageMap = []string{
	"token_accounting", "TokenCount.info.total_token_usage", "TokenCount.info.last_token_usage",
	"TokenUsageRecord.usage", "ExecTurnCompleted.usage",
}

var (
	needsTokens   = []trace.Facet{trace.Tokens}
	needsRequests = []trace.Facet{trace.Tokens, trace.Requests}
)

func inputOf(r *facts.Request) evidence.Figure  { return evidence.Of(r.Input, r.Label) }
func outputOf(r *facts.Request) evidence.Figure { return evidence.Of(r.Output, r.Label) }
func totalOf(r *facts.Request) evidence.Figure  { return evidence.Of(r.Total(), r.Label) }

func cachedOf(r *facts.Request) evidence.Figure {
	return unlessOmitted(r.Cached, r, r.Omitted.Cached, "cached input was not recorded")
}

func unlessOmitted(tokens int64, r *facts.Request, omitted bool, reason string) evidence.Figure {
	if omitted {
		return evidence.Unknown(reason)
	}
	return evidence.Of(tokens, r.Label)
}

func tokens(name, definition string, of func(*facts.Request) evidence.Figure) Signal {
	return Signal{Name: name, Unit: "tokens", Definition: definition, Scope: Thread, Map: usageMap, Needs: needsTokens, ofRequest: of}
}

func turnTokens(of Signal) Signal {
	turn := of
	turn.Name, turn.Scope, turn.Inputs = "turn_"+of.Name, Turn, []string{of.Name}
	turn.Definition, turn.Map = "The "+of.Name+" of one turn.", entries(usageMap, turn.Name)
	return turn
}

// usageSignals are those of the usage command.
func usageSignals(prices cost.Table) []Signal {
	input := tokens(InputTokens, "Input tokens billed, cached and cache-write ones included.", inputOf)
	cached := tokens(CachedTokens, "Input tokens that were read from the provider's cache.", cachedOf)
	output := tokens(OutputTokens, "Output tokens billed, reasoning included.", outputOf)
	total := tokens(TotalTokens, "Input plus output tokens.", totalOf)
	total.Inputs = []string{InputTokens, OutputTokens}
	return []Signal{
		input, cached,
		tokens("cache_write_tokens", "Input tokens that were written to the provider's cache.", func(r *facts.Request) evidence.Figure {
			return unlessOmitted(r.CacheWrite, r, r.Omitted.CacheWrite, "cache writes were not recorded; Codex 0.146 and later record them")
		}),
		output,
		tokens("reasoning_tokens", "Output tokens that the model spent on reasoning.", func(r *facts.Request) evidence.Figure {
			return unlessOmitted(r.Reasoning, r, r.Omitted.Reasoning, "reasoning tokens were not recorded; exec logs of Codex 0.125 and later have them")
		}),
		total,
		{
			Name: "requests", Unit: "count", Definition: "Model responses that were billed.", Scope: Thread, Map: usageMap, Needs: needsRequests,
			ofRequest: func(r *facts.Request) evidence.Figure { return evidence.Of(1, r.Label) },
		},
		{
			Name: Cost, Unit: "USD", Definition: "What the requests cost at the API's list prices on their day.", Scope: Thread,
			Map: []string{"pricing"}, Method: evidence.Estimated, Needs: []trace.Facet{trace.Tokens, trace.Config},
			Inputs: []string{InputTokens, CachedTokens, OutputTokens}, ofRequest: prices.Of,
		},
		turnTokens(input), turnTokens(cached), turnTokens(output), turnTokens(total),
	}
}

// ofSingle measures only requests that are known one by one.
func ofSingle(of func(*facts.Request) evidence.Figure) func(*facts.Request) evidence.Figure {
	return func(r *facts.Request) evidence.Figure {
		if r.Lump {
			return evidence.Unknown("a request is known only from the running total")
		}
		return of(r)
	}
}

// missedCache returns the input that the request before had already sent, if less than half of it came from the cache.
func missedCache(r *facts.Request) int64 {
	const shortestCachedPrefix = 1024
	if previous := int64(r.Previous); previous >= shortestCachedPrefix && r.Input >= previous && r.Cached*2 < previous {
		return previous - r.Cached
	}
	return 0
}

func cacheMisses(turn *facts.Turn) (places []trace.Pos) {
	for i := range turn.Requests {
		if missedCache(&turn.Requests[i]) > 0 {
			places = append(places, turn.At(turn.Requests[i].Line))
		}
	}
	return places
}

var (
	contextMap = entries(usageMap, "context_use")
	cacheMap   = entries(usageMap, "cache_use")
)

var contextSignals = []Signal{
	{
		Name: "cache_hit_ratio", Unit: "ratio", Definition: "The share of input tokens that came from the cache.",
		Scope: Thread, Map: cacheMap, ratio: [2]string{CachedTokens, InputTokens}, nothing: noRequest,
	},
	{
		Name: "cache_misses", Unit: "count", Scope: Thread, Map: cacheMap, Method: evidence.Inferred, Needs: needsRequests, places: cacheMisses,
		Definition: "Requests in mid-thread that got less than half of the previous request's input from the cache.",
		ofRequest: ofSingle(func(r *facts.Request) evidence.Figure {
			return unlessOmitted(min(missedCache(r), 1), r, r.Omitted.Cached, "cached input was not recorded")
		}),
	},
	{
		Name: "cache_miss_tokens", Unit: "tokens", Scope: Thread, Map: cacheMap, Method: evidence.Inferred, Needs: needsRequests, places: cacheMisses,
		Definition: "Input that those requests had sent before and paid for in full again.",
		ofRequest: ofSingle(func(r *facts.Request) evidence.Figure {
			return unlessOmitted(missedCache(r), r, r.Omitted.Cached, "cached input was not recorded")
		}),
	},
	{
		Name: "peak_context_tokens", Unit: "tokens", Definition: "Input plus output of the largest single request.",
		Scope: Thread, Stat: evidence.Max, Map: contextMap, Needs: needsRequests, ofRequest: ofSingle(totalOf),
	},
	{
		Name: "peak_context_ratio", Unit: "ratio", Definition: "The largest share of the model's context window that one request filled.",
		Scope: Thread, Stat: evidence.Max, Needs: needsRequests,
		Map: entries(contextMap, "TokenCount.info.model_context_window", "TurnStarted.model_context_window"),
		ofRequest: ofSingle(func(r *facts.Request) evidence.Figure {
			if r.Window == 0 {
				return evidence.Unknown("the model's context window was not recorded")
			}
			return evidence.Of(float64(r.Total())/float64(r.Window), r.Label)
		}),
	},
	{
		Name: "context_growth_tokens", Unit: "tokens", Definition: "How much input grew from each request to the next, apart from compactions and rollbacks.",
		Scope: Thread, Map: contextMap, Needs: needsRequests,
		ofRequest: ofSingle(func(r *facts.Request) evidence.Figure {
			if r.Previous == 0 {
				return evidence.Of(0, r.Label)
			}
			return evidence.Of(max(r.Input-int64(r.Previous), 0), r.Label)
		}),
	},
	{
		Name: "opening_context_tokens", Unit: "tokens", Scope: Thread, Map: entries(usageMap, "harness_overhead_tax"), Method: evidence.Inferred, Needs: needsRequests,
		Definition: "Input spent on sending the first request's context (instructions, tools, first prompt) with every request.",
		ofRequest: ofSingle(func(r *facts.Request) evidence.Figure {
			if r.Opening == 0 {
				return evidence.Unknown("the thread starts from inherited history, which hides the size of its opening context")
			}
			return evidence.Of(min(r.Input, int64(r.Opening)), r.Label)
		}),
	},
	{
		Name: "harness_overhead_tax", Unit: "ratio", Definition: "The share of input tokens that is the opening context.",
		Scope: Thread, Map: []string{"harness_overhead_tax"}, ratio: [2]string{"opening_context_tokens", InputTokens}, nothing: noRequest,
	},
	{
		Name: "rate_limit_headroom", Unit: "percent", Definition: "The least that was left of any rate limit.",
		Scope: Thread, Stat: evidence.Min, Map: []string{"token_accounting", "TokenCount.rate_limits"}, Needs: []trace.Facet{trace.RateLimits},
		ofTurn: func(t *facts.Turn) evidence.Figure {
			used := t.Work.LimitUsed
			switch {
			case used.Known:
				return evidence.Of(100-used.Value, used.Label)
			case len(t.Requests) == 0:
				return evidence.None(noRequest)
			default:
				return evidence.Unknown("the provider reported no rate limits")
			}
		},
	},
	{
		Name: "unreconciled_totals", Unit: "count", Definition: "Rises of a running total that no recorded request explains.",
		Scope: Thread, Map: []string{"input_integrity"}, Findings: []string{Unreconciled}, final: true,
		ofTurn: func(t *facts.Turn) evidence.Figure { return evidence.Of(len(t.Unreconciled), evidence.Observed) },
	},
}

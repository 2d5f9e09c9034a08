package signals

import (
	"sync"

	"codex-assay/loaders/trace"
)

// Reasons that many signals share. Where a reason has a semicolon, what follows says how to record the thing next time.
const (
	unfinished  = "a turn has no end: it was killed, or is still running"
	damaged     = "a line of the recording is damaged"
	noUsage     = "a turn recorded no usage"
	noRequest   = "no request was made"
	notExported = "the export does not hold this signal; export again with this policy"
)

// ChildMissing is why a figure of several threads is partial.
const ChildMissing = "a child thread has no recording in the input; add its rollout"

// unrecorded holds, for each format and facet, why a signal that needs the facet is unobservable.
var unrecorded = sync.OnceValue(func() (reasons [][len(trace.Coverage{})]string) {
	const rollout, newer = "; keep the rollout of the run", "; rollouts of a newer Codex do"
	what := map[trace.Facet]string{
		trace.Tokens: "usage", trace.Requests: "single requests", trace.Clock: "times", trace.Timestamps: "times", trace.Config: "settings",
		trace.FirstToken: "the time to the first token", trace.RateLimits: "rate limits", trace.Instructions: "instructions",
		trace.Reasonings: "reasoning", trace.ShellTimes: "how long commands take", trace.MCPTimes: "how long MCP calls take",
		trace.PatchLines: "the lines of a patch", trace.Compactions: "compactions", trace.Rollbacks: "rollbacks", trace.Agents: "sub-agents",
	}
	reasons = make([][len(trace.Coverage{})]string, len(trace.FormatNames))
	for format, name := range trace.FormatNames {
		advice := rollout
		if f := trace.Format(format); f == trace.BareRollout || f == trace.LegacyRollout {
			advice = newer
		}
		for facet, thing := range what {
			reasons[format][facet] = "this " + name + " does not record " + thing + advice
		}
		reasons[format][trace.Probes] = "only the testing bench's patched Codex writes probes"
		reasons[format][trace.Requested], reasons[format][trace.Catalogue] = notRequested, noCatalogue
	}
	return reasons
})

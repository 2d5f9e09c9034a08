package appserver

import (
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// usage is protocol.Usage in camel case.
type usage struct {
	Input      int64 `json:"inputTokens"`
	Cached     int64 `json:"cachedInputTokens"`
	CacheWrite int64 `json:"cacheWriteInputTokens"`
	Output     int64 `json:"outputTokens"`
	Reasoning  int64 `json:"reasoningOutputTokens"`
	Total      int64 `json:"totalTokens"`
}

type usageNotice struct {
	ofThread
	Usage struct {
		Total  usage `json:"total"`
		Last   usage `json:"last"`
		Window int64 `json:"modelContextWindow"`
	} `json:"tokenUsage"`
}

func newUsageNotice() notice {
	n := &usageNotice{}
	n.Usage.Total, n.Usage.Last = usage(protocol.NoUsage), usage(protocol.NoUsage)
	return n
}

func (n *usageNotice) apply(r *reader, at trace.At, _ *frame) error {
	t := n.speaker(r, at, false)
	if t == nil {
		return nil
	}
	totals := protocol.Totals{Total: protocol.Usage(n.Usage.Total), Last: protocol.Usage(n.Usage.Last), Window: n.Usage.Window}
	return t.Count(at, &totals, trace.Snapshot{})
}

type limit struct {
	Used *float64 `json:"usedPercent"`
}

type limitsNotice struct {
	Limits struct {
		Primary   limit `json:"primary"`
		Secondary limit `json:"secondary"`
	} `json:"rateLimits"`
}

// The limits are the account's. They go to the thread whose response they came with.
func (n *limitsNotice) apply(r *reader, at trace.At, _ *frame) error {
	for _, used := range []*float64{n.Limits.Primary.Used, n.Limits.Secondary.Used} {
		if used != nil && r.latest != nil {
			r.latest.Snapshot(at, trace.Snapshot{LimitUsed: trace.Measured(*used, trace.Observed)})
		}
	}
	return nil
}

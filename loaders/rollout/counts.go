package rollout

import (
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

const (
	countStart  = `{"type":"token_count","info":`
	limitsStart = `,"rate_limits":`
)

// counts spares token_count lines the decoding of what the one before has said. They are most of the work of accounting.
type counts struct {
	// last is the payload of the latest such line that could be read, and limits its end from the rate limits on.
	last, limits []byte
	decoded      protocol.TokenCount
}

// load decodes the line, and reports whether it can be skipped because it says exactly what the last one did.
// A repeat bills nothing, but can be all that a later turn or compaction shows of rate limits and of the context's size.
func (c *counts) load(line *jsonl.Line, p *parsed, need trace.Need) (skip bool) {
	if p.payload == "" {
		p.load(line)
		return false
	}
	if p.payload == string(c.last) {
		p.event, p.lent = &c.decoded, true
		return need == trace.NeedUsage && !c.decoded.Present()
	}
	size := len(c.limits)
	if !c.loadInfo(p) {
		if p.load(line); p.err != nil {
			c.last, c.limits = c.last[:0], nil
			return false
		}
		if size = 0; strings.HasPrefix(p.payload, countStart) {
			before, _, _ := strings.Cut(p.payload, limitsStart)
			size = len(p.payload) - len(before)
		}
		c.decoded = *p.event.(*protocol.TokenCount)
	}
	c.last = append(c.last[:0], p.payload...)
	c.limits = c.last[len(c.last)-size:]
	return false
}

// loadInfo decodes only the totals of a line whose rate limits have not changed.
func (c *counts) loadInfo(p *parsed) bool {
	info, usual := strings.CutPrefix(p.payload, countStart)
	end := len(info) - len(c.limits)
	if !usual || len(c.limits) == 0 || end < 0 || info[end:] != string(c.limits) {
		return false
	}
	c.decoded.Usage, c.decoded.Info = protocol.NoUsage, protocol.Totals{Total: protocol.NoUsage, Last: protocol.NoUsage}
	if jsonl.DecodeString(info[:end], &c.decoded.Info) != nil {
		return false
	}
	p.event, p.lent = &c.decoded, true
	return true
}

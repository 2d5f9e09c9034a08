package series

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
)

// Grades names the ways in which a figure can be known, the best first. A partial one counts as such, whatever its label.
var Grades = [...]string{"observed", "inferred", "estimated", "partial", "unobservable"}

// Coverage counts the threads or scenarios of each grade, for one signal.
type Coverage struct {
	Signal  *signals.Signal
	Counts  [len(Grades)]int
	Members int
}

// surveyed holds a signal for each kind of thing that a recording may or may not show.
var surveyed = []string{
	signals.TotalTokens, "requests", signals.Cost, "active_seconds", "shell_calls", "shell_failures", "patch_failures", "mcp_failures",
	"compaction_count", "subagents", payloads.PacketRatio, payloads.EnvelopeRatio, payloads.PayloadRatio,
}

// Coverages returns how well each surveyed signal is known, where it applies.
func Coverages(r *summary.Report) (all []*Coverage) {
	const partial, unobservable = 3, 4
	for _, signal := range r.Policy.Catalogue.Named(surveyed...) {
		c := &Coverage{Signal: signal}
		for member := range signal.Members(&r.Data) {
			switch figure := member.Figure; {
			case figure.Inapplicable:
				continue
			case figure.Partial():
				c.Counts[partial]++
			case !figure.Known():
				c.Counts[unobservable]++
			default:
				c.Counts[figure.Label-evidence.Observed]++
			}
			c.Members++
		}
		if c.Members > 0 {
			all = append(all, c)
		}
	}
	return all
}

// Share is the part of the members that have a grade.
func (c *Coverage) Share(grade int) float64 { return float64(c.Counts[grade]) / float64(c.Members) }

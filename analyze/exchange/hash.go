package exchange

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"codex-assay/analyze/evidence"
)

// hashThreads covers who each thread is, its figures, which sum up those of its rows, and what happened when.
func (e *exporter) hashThreads() uint64 {
	sum := xxhash.New()
	var scratch []byte
	add := func(name string, numbers ...int64) {
		scratch = append(scratch[:0], name...)
		for _, number := range numbers {
			scratch = binary.LittleEndian.AppendUint64(scratch, uint64(number))
		}
		_, _ = sum.Write(scratch) // a hash takes everything
	}
	for _, thread := range e.Threads {
		add(fmt.Sprintln(thread.ID, thread.Parent, thread.Project, thread.Version, thread.Pos, thread.Config, thread.Study, thread.Filtered))
		for _, signal := range e.ofThreads {
			figure := signal.OfThread(thread)
			add(figure.Reason, int64(math.Float64bits(evidence.Rounded(figure.Value))), int64(figure.Label), int64(figure.Bound))
		}
		for _, turn := range thread.Turns {
			add(turn.ID, turn.Start, turn.End, int64(turn.Pos.Line), int64(turn.Status), int64(turn.Prompt))
			for i := range turn.Requests {
				r := &turn.Requests[i]
				add(r.Billing.Model, r.Time, int64(r.Line), r.Input, r.Cached, r.CacheWrite, r.Output, r.Reasoning)
			}
			for i := range turn.Work.Calls {
				c := &turn.Work.Calls[i]
				add(c.Name, c.Time, int64(c.Line), int64(c.Outcome), int64(c.ExitCode), c.OutputBytes)
			}
		}
	}
	return sum.Sum64()
}

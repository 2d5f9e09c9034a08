package signals

import (
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
)

// Unread is the name of the signal that counts what could not be read.
const Unread = "unread_inputs"

var integritySignals = []Signal{
	{
		Name: "threads", Unit: "count", Definition: "Threads, each counted once however many files describe it.", Scope: Batch, Map: []string{"input_integrity"},
		ofBatch: func(d *Data) evidence.Figure { return evidence.Of(len(d.Threads), evidence.Observed) },
	},
	findingCount(Unread, "Damaged lines, and files that could not be read to their end.", trace.DamagedLine, trace.UnreadFile),
	findingCount("unknown_lines", "Lines of a type that this release does not know, as a newer Codex may write.", trace.UnknownType),
}

func findingCount(name, definition string, codes ...string) Signal {
	return Signal{
		Name: name, Unit: "count", Definition: definition, Scope: Batch, Map: []string{"input_integrity"}, Findings: codes, final: true,
		ofBatch: func(d *Data) evidence.Figure {
			count := 0
			for _, finding := range d.Findings {
				if slices.Contains(codes, finding.Code) {
					count += max(finding.Count, 1)
				}
			}
			return evidence.Of(count, evidence.Observed)
		},
	}
}

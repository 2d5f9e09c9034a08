package facts

import (
	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
)

// Trim is how a fork's copied turns were taken off. An export keeps it, so that relatives in another one can be settled.
type Trim struct {
	// Turns is all that the fork's file has. The first Copied of them are an ancestor's.
	Turns  []*Turn
	Copied int
	// Sure is false if the fork's parent was not there to ask.
	Sure bool
	// Unknown is what the thread's was before.
	Unknown string
}

// Untrim gives a fork its copied turns back, if it is not sure where they end.
func (t *Thread) Untrim() {
	if t.Trim != nil && !t.Trim.Sure {
		t.Turns, t.Unknown, t.History, t.Trim = t.Trim.Turns, t.Trim.Unknown, trace.Copied, nil
	}
}

// ImportedRules is what rules found in a turn of an export, which has no text to check again.
type ImportedRules struct {
	Stored     func(signal string) (evidence.Figure, bool)
	Violations []trace.Finding
}

// FileFinding is a finding that belongs to no turn.
type FileFinding struct {
	trace.Finding
	// Thread is the first that the file records, if any. It tells files of the same name apart.
	Thread string
	// Document marks a finding about a payload or a job, which usage does not read.
	Document bool
}

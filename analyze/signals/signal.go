// Package signals is the one catalogue of figures. Gates, JSON, exports and the reference page all come from it.
package signals

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// Scope is what a signal describes. It is also what a gate's statistic runs over.
type Scope string

// The scopes.
const (
	Turn    Scope = "turn"
	Thread  Scope = "thread"
	Payload Scope = "payload"
	Batch   Scope = "batch"
)

// Signal is one named figure.
type Signal struct {
	Name, Unit string
	// Definition is one sentence.
	Definition string
	Scope      Scope
	// Stat is how members aggregate. The default is a sum.
	Stat evidence.Stat
	// Total is the name in a report's totals, where it differs from Name.
	Total string
	// Map lists the entries of the observability map that cap the signal.
	Map []string
	// Method is the strongest label that the way of computing it allows.
	Method evidence.Label
	// Needs lists the facets that a recording must have.
	Needs []trace.Facet
	// Inputs names the signals that it is computed from, whose ceilings it takes.
	Inputs []string
	// Findings lists the codes of the findings that are its evidence.
	Findings []string

	// A turn or thread signal has one of these. A payload signal is read from its scenario by name.
	// A batch signal counts the audit items of its name, or else its findings.
	ofRequest func(*facts.Request) evidence.Figure
	ofTurn    func(*facts.Turn) evidence.Figure
	ofThread  func(*facts.Thread) evidence.Figure
	// places lists the lines of a turn that account for its figure.
	places func(*facts.Turn) []int32

	// ceiling is set when the catalogue is built.
	ceiling evidence.Label
}

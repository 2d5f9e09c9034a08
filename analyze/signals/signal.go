// Package signals is the one catalogue of figures. Gates, JSON, exports and the reference page all come from it.
package signals

import (
	"cmp"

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
	// Digest is set for a rule, and changes when what the rule measures does.
	Digest string

	// A turn or thread signal has one of these. A payload signal is read from its scenario by name.
	// A batch signal counts the audit items of its name, unless it has ofBatch.
	ofRequest func(*facts.Request) evidence.Figure
	ofTurn    func(*facts.Turn) evidence.Figure
	// ratio names the two signals of which it is the quotient.
	ratio [2]string
	// nothing is the reason for a ratio with a denominator of 0.
	nothing string
	// tree names the signal that it sums over a thread and its descendants.
	tree    string
	ofBatch func(*Data) evidence.Figure

	// final marks a figure of a turn that is exact even if the turn is unfinished or damaged.
	final bool
	// relinked marks a signal that other recordings in the input can change, so that an export's figure does not hold.
	// It is computed from facts that an export keeps.
	relinked bool
	// places lists what accounts for a turn's figure.
	places func(*facts.Turn) []trace.Pos

	// These are set when the catalogue is built.
	index   int
	ceiling evidence.Entry
	parts   []*Signal
}

// TotalName is the signal's name in a report's totals.
func (s *Signal) TotalName() string { return cmp.Or(s.Total, s.Name) }

// StoredName is what an export's turn is asked for, so that a rule's figure is not taken for a changed rule's.
func (s *Signal) StoredName() string {
	if s.Digest == "" {
		return s.Name
	}
	return s.Name + "@" + s.Digest
}

// Label is the strongest label that the signal can have.
func (s *Signal) Label() evidence.Label { return s.ceiling.Ceiling }

// Best is the strongest label that a format can give the signal.
func (s *Signal) Best(format trace.Format) evidence.Label {
	label, coverage := s.Label(), format.Best()
	for _, facet := range s.Needs {
		label = max(label, coverage[facet])
	}
	return label
}

// OfRecordings reports whether the signal describes threads or turns.
func (s *Signal) OfRecordings() bool { return s.Scope == Thread || s.Scope == Turn }

// OfTurns reports whether the signal has a value for each turn, of which a thread's is the aggregate.
func (s *Signal) OfTurns() bool { return s.ofRequest != nil || s.ofTurn != nil }

// OfRequests reports whether the signal has a value for each request.
func (s *Signal) OfRequests() bool { return s.ofRequest != nil }

// Whole reports whether every value of the signal is a whole number.
func (s *Signal) Whole() bool {
	return s.Unit != "ratio" && s.Unit != "seconds" && s.Unit != "minutes" && s.Unit != "USD" && s.Unit != "percent"
}

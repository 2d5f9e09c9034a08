package payloads

import (
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
)

// check is a test that a scenario can fail, with the signal that counts its failures.
type check struct {
	signal, code string
	// idle says why there was nothing to test.
	idle string
}

var (
	clarity     = check{ClarityFailures, UnclearAction, "there is no router summary of an action packet"}
	boundary    = check{BoundaryFailures, BoundaryBreach, "there is no router summary or sidecar record"}
	hotPath     = check{HotPathCalls, HotPathLLM, "there is no action packet"}
	budget      = check{OverBudget, EnvelopeOverBudget, "there is no envelope"}
	sidecarRun  = check{SidecarFailures, SidecarFailed, "there is no sidecar record"}
	consistency = check{Contradictions, Contradiction, "nothing is recorded that could be recomputed"}
)

// ledger collects the outcomes of checks. The zero value is empty.
type ledger struct {
	outcomes []outcome
	findings []trace.Finding
	doubts   []doubt
}

// outcome is a count of failures, or the reason why a test could not be made.
type outcome struct {
	signal   string
	failures evidence.Figure
}

// doubt is a signal that the evidence contradicts.
type doubt struct{ signal, reason string }

func (l *ledger) record(c check, failures evidence.Figure) {
	l.outcomes = append(l.outcomes, outcome{c.signal, failures})
}

// ran notes that a check had something to test.
func (l *ledger) ran(c check) { l.record(c, evidence.Of(0, evidence.Observed)) }

func (l *ledger) fail(c check, pos trace.Pos, message string) {
	l.record(c, evidence.Of(1, evidence.Observed))
	l.note(c.code, pos, message)
}

func (l *ledger) note(code string, pos trace.Pos, message string) {
	l.findings = append(l.findings, trace.Found(code, pos, message))
}

// contradict records evidence at odds with itself, and the signals that therefore cannot be trusted.
func (l *ledger) contradict(pos trace.Pos, message string, signals ...string) {
	l.fail(consistency, pos, message)
	for _, signal := range signals {
		l.doubts = append(l.doubts, doubt{signal, message})
	}
}

func (l *ledger) merge(other ledger) {
	l.outcomes = append(l.outcomes, other.outcomes...)
	l.findings = append(l.findings, other.findings...)
	l.doubts = append(l.doubts, other.doubts...)
}

// settle adds the counts to a scenario's figures, and marks those in doubt.
func (l *ledger) settle(figures map[string]evidence.Figure) {
	for _, c := range []check{clarity, boundary, hotPath, budget, sidecarRun, consistency} {
		counts := []evidence.Figure{evidence.None(c.idle)}
		for _, outcome := range l.outcomes {
			if outcome.signal == c.signal {
				counts = append(counts, outcome.failures)
			}
		}
		figures[c.signal] = evidence.Fold(evidence.Sum, counts...)
	}
	// Backwards, so that a figure keeps its first reason.
	for _, doubt := range slices.Backward(l.doubts) {
		figures[doubt.signal] = figures[doubt.signal].Contradicted(doubt.reason)
	}
}

// ordered sorts findings and drops repeats, such as a report's fault that each of its scenarios shares.
func ordered(findings []trace.Finding) []trace.Finding {
	slices.SortFunc(findings, trace.Finding.Compare)
	return slices.Compact(findings)
}

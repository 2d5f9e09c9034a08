package signals

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/rules"
	"codex-assay/loaders/trace"
)

// ruleSignal is the figure of a policy's rule. Its results are at the index among a turn's.
func ruleSignal(rule *rules.Rule, index int) Signal {
	signal := Signal{
		Name: rule.Signal, Unit: rule.Unit, Definition: rule.Description, Stat: rule.Stat, Map: []string{"policy_rules"},
		Method: rule.Method, Findings: []string{ViolationCode(rule)}, Digest: rule.Digest,
	}
	if rule.Manual != "" {
		signal.Scope, signal.Method = Batch, evidence.Unobservable
		signal.ofBatch = func(*Data) evidence.Figure { return evidence.Unknown(rule.Manual) }
		return signal
	}
	signal.Scope, signal.Needs = Thread, []trace.Facet{trace.Calls}
	if rule.Unit == "minutes" {
		signal.Needs = append(signal.Needs, trace.Timestamps)
	}
	storedName := signal.StoredName()
	signal.relinked = true
	signal.ofTurn = func(t *facts.Turn) evidence.Figure {
		if imported := t.Work.ImportedRules; imported != nil {
			if figure, exported := imported.Stored(storedName); exported {
				return figure
			}
			return evidence.Unknown(notExported)
		}
		result := &t.Work.Rules[index]
		switch figure := evidence.Of(result.Value, result.Label); {
		case result.Undecided == "":
			return figure
		case result.Value == 0:
			return evidence.Unknown(result.Undecided)
		default:
			return figure.Lacking(evidence.AtLeast, result.Undecided)
		}
	}
	return signal
}

// ViolationCode is the code of the findings that a rule was broken.
func ViolationCode(rule *rules.Rule) string { return "rule/" + rule.ID }

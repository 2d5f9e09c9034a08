package analyze

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/lineage"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/rules"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// collect gathers the findings and payloads of the turns that lineage and filters have left.
func (b *Batch) collect(policyRules []*rules.Rule) {
	printed := map[string]int{}
	for _, thread := range b.Threads {
		for _, turn := range thread.Turns {
			thread.ChildMissing = thread.ChildMissing || turn.ChildMissing
			if b.Findings = appendFindings(b.Findings, turn, policyRules); turn.Work == nil {
				continue
			}
			for _, scenario := range turn.Work.Scenarios {
				folder, name := path.Split(scenario.Pos.File)
				stem, _, _ := strings.Cut(name, ".")
				printed[folder+stem]++
				scenario.Key = folder + stem + "#" + strconv.Itoa(printed[folder+stem])
				b.Scenarios = append(b.Scenarios, scenario)
			}
		}
	}
	slices.SortStableFunc(b.Scenarios, func(a, b *payloads.Scenario) int { return cmp.Compare(a.Key, b.Key) })
	slices.SortStableFunc(b.Findings, trace.Finding.Compare)
	if slices.ContainsFunc(b.Findings, func(f trace.Finding) bool { return f.Code == trace.UnreadFile }) {
		b.Unread = "a file could not be read"
	}
}

// appendFindings appends those of one turn.
func appendFindings(findings []trace.Finding, turn *facts.Turn, policyRules []*rules.Rule) []trace.Finding {
	if turn.ChildMissing {
		findings = append(findings, trace.Found(lineage.MissingChild, turn.Pos, "this turn started a sub-agent or a review of which the input has no recording"))
	}
	for _, line := range turn.Unreconciled {
		findings = append(findings, trace.Found(signals.Unreconciled, turn.At(line), "the running total rose by something other than this request"))
	}
	if turn.Work == nil {
		return findings
	}
	return appendViolations(append(findings, turn.Work.Findings...), turn.Work, policyRules)
}

func appendViolations(findings []trace.Finding, work *facts.Work, policyRules []*rules.Rule) []trace.Finding {
	if work.ImportedRules != nil {
		return append(findings, work.ImportedRules.Violations...)
	}
	for i, rule := range policyRules {
		if len(work.Rules[i].Violations) == 0 {
			continue
		}
		code, broken := signals.ViolationCode(rule), "the rule "+rule.ID+" is broken here"
		for _, violation := range work.Rules[i].Violations {
			finding := trace.Found(code, work.At(violation.Line), broken)
			if finding.Excerpt = violation.Excerpt; rule.Unit != "violations" {
				finding.Message = fmt.Sprintf("%.4g %s, where %s allows %g", violation.Value, rule.Unit, rule.ID, rule.Limit)
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

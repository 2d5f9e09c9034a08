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
			if turn.ChildMissing {
				thread.ChildMissing = true
				b.find(lineage.MissingChild, turn.Pos, "this turn started a sub-agent or a review of which the input has no recording")
			}
			for _, line := range turn.Unreconciled {
				b.find(signals.Unreconciled, turn.At(line), "the running total rose by something other than this request")
			}
			if turn.Work == nil || thread.Imported {
				continue
			}
			b.Findings = append(b.Findings, turn.Work.Findings...)
			b.collectViolations(turn.Work, policyRules)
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

func (b *Batch) find(code string, pos trace.Pos, message string) {
	b.Findings = append(b.Findings, trace.Found(code, pos, message))
}

func (b *Batch) collectViolations(work *facts.Work, policyRules []*rules.Rule) {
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
			b.Findings = append(b.Findings, finding)
		}
	}
}

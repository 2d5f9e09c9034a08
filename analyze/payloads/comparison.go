package payloads

import (
	"fmt"
	"slices"
	"strconv"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// row is one scenario of a comparison report.
type row struct {
	router.ComparisonRow
	report placed
	index  int
}

func (r row) path(field string) string { return "scenarios." + strconv.Itoa(r.index) + "." + field }

func (r row) field(name string) trace.Pos { return r.report.field(r.path(name)) }

// checkRow recomputes a row from its texts. It returns the sizes of its packet and its summary.
func (l *ledger) checkRow(r row, of *packet) (rule, summary extent) {
	rule, summary = unmeasured("the report records no packet length"), unmeasured("the report records no router summary")
	if of != nil {
		rule = measured(of.size)
	} else if r.RuleChars != nil {
		rule = recorded(*r.RuleChars)
	}
	if r.Summary != nil {
		summary = measured(router.SizeOf(*r.Summary))
	} else if r.RouterChars != nil {
		summary = recorded(*r.RouterChars)
	}

	l.ran(consistency)
	ratio := shrinkage(summary.chars, rule.chars, summaryDecimals)
	if !ratio.Known() || summary.chars.Value < 0 {
		l.contradict(r.field("scenario_id"), "the scenario lacks the lengths that its ratio needs", PayloadRatio)
	}
	compare(l, r, PacketStep.Chars(), r.RuleChars, rule.chars, packetSignals())
	compare(l, r, RouterStep.Chars(), r.RouterChars, summary.chars, signalsOf(RouterStep, PayloadRatio))
	compare(l, r, PayloadRatio, r.Ratio, ratio, []string{PayloadRatio})
	l.checkRowClarity(r, of)
	l.checkRowBoundary(r)
	return rule, summary
}

func compare[N int | float64](l *ledger, r row, field string, claimed *N, actual evidence.Figure, signals []string) {
	if claimed != nil && actual.Known() && float64(*claimed) != actual.Value {
		l.contradict(r.field(field), fmt.Sprintf("the report records %s as %v, but it is %v", field, *claimed, actual.Value), signals...)
	}
}

func (l *ledger) checkRowClarity(r row, of *packet) {
	const flag = "action_clarity_passed"
	passed := r.Summary == nil || l.checkClarity(*r.Summary, of, r.field("router_summary"))
	// Without both texts, a pass rests on the report's word.
	decided := !passed || r.Summary != nil && of != nil
	switch {
	case decided && r.Clear != nil && *r.Clear != passed:
		l.contradict(r.field(flag), flag+" differs from what the summary gives", ClarityFailures)
	case decided:
	case r.Clear == nil:
		l.record(clarity, evidence.Unknown("the packet or summary is absent, and "+flag+" is not recorded"))
	case *r.Clear:
		l.record(clarity, evidence.Of(0, evidence.Inferred))
	default:
		l.fail(clarity, r.field(flag), flag+" is false")
	}
	if denied(r.FactsPreserved) {
		l.fail(clarity, r.field("required_facts_preserved"), "required_facts_preserved is false")
	}
}

func (l *ledger) checkRowBoundary(r row) {
	const flag = "boundary_safety_passed"
	passed := r.Summary == nil || l.checkBoundary(*r.Summary, r.field("router_summary"))
	switch {
	case r.Summary != nil && r.Safe != nil && *r.Safe != passed && *r.Safe == hasBarredTerm(*r.Summary):
		// Neither our test nor the router's own explains the flag.
		l.contradict(r.field(flag), flag+" differs from what the summary gives", BoundaryFailures)
	case passed && denied(r.Safe):
		l.fail(boundary, r.field(flag), flag+" is false")
	case r.Summary == nil && r.Safe == nil:
		l.record(boundary, evidence.Unknown("neither the summary nor "+flag+" is recorded"))
	case r.Summary == nil:
		l.record(boundary, evidence.Of(0, evidence.Inferred))
	}
	report := r.report.Comparison
	l.mustBeFalse(r.report, "codex_cli_invoked", report.CLIInvoked)
	l.mustBeFalse(r.report, "direct_llm_api_invoked", report.APIInvoked)
	l.mustBeFalse(r.report, "env_read", report.EnvRead)
	l.mustBeFalse(r.report, r.path("codex_cli_invoked"), &r.CLIInvoked)
	l.mustBeFalse(r.report, r.path("direct_llm_api_invoked"), &r.APIInvoked)
}

// checkReport checks what a report says of its rows as a whole. Each row is checked against its texts elsewhere.
func (l *ledger) checkReport(report placed) {
	l.checkTypes(report)
	rows, aggregate := report.Comparison.Rows, report.Comparison.Aggregate
	if len(rows) == 0 {
		l.contradict(report.field("scenarios"), "the report lists no scenario", PayloadRatio)
		return
	}
	disagrees := func(field, signal string) {
		l.contradict(report.field("aggregate."+field), field+" differs from what the report's scenarios give", signal)
	}
	var ratios []float64
	var facts, lucid, safe []*bool
	seen := map[string]bool{}
	for i, r := range rows {
		if r.ID == "" || seen[r.ID] {
			l.contradict(row{r, report, i}.field("scenario_id"), "a scenario_id is missing or repeated", PayloadRatio)
		}
		seen[r.ID] = true
		if r.Ratio != nil {
			ratios = append(ratios, *r.Ratio)
		}
		facts, lucid, safe = append(facts, r.FactsPreserved), append(lucid, r.Clear), append(safe, r.Safe)
	}
	if aggregate.Count != nil && *aggregate.Count != len(rows) {
		disagrees("scenario_count", PayloadRatio)
	}
	if aggregate.MinRatio != nil && (len(ratios) < len(rows) || *aggregate.MinRatio != slices.Min(ratios)) {
		disagrees("min_payload_shrinkage_ratio", PayloadRatio)
	}
	all := func(field, signal string, claimed *bool, flags []*bool) {
		if claimed != nil && *claimed == slices.ContainsFunc(flags, denied) {
			disagrees(field, signal)
		}
	}
	all("all_required_facts_preserved", ClarityFailures, aggregate.FactsPreserved, facts)
	all("all_action_clarity_passed", ClarityFailures, aggregate.Clear, lucid)
	all("all_boundary_safety_passed", BoundaryFailures, aggregate.Safe, safe)
}

package gates

import (
	"cmp"
	"math"
	"slices"

	"codex-assay/analyze/baseline"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Result is how one gate came out.
type Result struct {
	*policy.Gate
	Status Status
	// Reason says why the gate is not satisfied.
	Reason string
	Value  evidence.Figure
	// LeftOut counts the unobservable members that over = "known" left out.
	LeftOut int
	// Places is never empty, and starts with what decides the gate.
	Places []trace.Pos
	// Changes holds the comparison with the baseline: one, or one for each scenario.
	Changes []Change
}

// Change is a figure in the baseline and now.
type Change struct {
	// Scenario is empty for the figure of a whole batch.
	Scenario      string
	Before, After evidence.Figure
	Status        Status
}

// Difference is by how much the figure rose, if both are known.
func (c Change) Difference() (float64, bool) {
	return c.After.Value - c.Before.Value, c.Before.Known() && c.After.Known()
}

// Relative is the difference as a share of the earlier figure, if there is one.
func (c Change) Relative() (float64, bool) {
	difference, known := c.Difference()
	return difference / math.Abs(c.Before.Value), known && c.Before.Value != 0
}

// Earlier is what a change is measured from: a stored report, or another batch.
type Earlier interface {
	Members(*signals.Signal) []signals.Member
	Aggregate(*signals.Signal, signals.Selection) evidence.Figure
}

// Evaluate returns the results of the gates that apply. The baseline may be nil.
func Evaluate(all []*policy.Gate, data *signals.Data, base *baseline.Baseline) ([]*Result, Verdict) {
	if base == nil {
		return Against(all, data, nil)
	}
	return Against(all, data, base)
}

// Against is Evaluate with any source of earlier figures.
func Against(all []*policy.Gate, data *signals.Data, base Earlier) (results []*Result, verdict Verdict) {
	var statuses []Status
	for _, gate := range all {
		e := &evaluation{Result: &Result{Gate: gate}, data: data, base: base}
		if e.gather(); e.applies() {
			e.judge()
			results, statuses = append(results, e.Result), append(statuses, e.Status)
		}
	}
	return results, VerdictOf(statuses)
}

type evaluation struct {
	*Result
	data *signals.Data
	base Earlier
	// members and earlier are those that the gate covers, now and in the baseline.
	members, earlier []signals.Member
	// culprit is the member that decides the gate, where that is not the most extreme one.
	culprit *signals.Member
}

func (e *evaluation) gather() {
	outside := func(m signals.Member) bool { return !e.Covers(m.Key, m.Group) }
	e.members = slices.DeleteFunc(slices.Collect(e.Signal.Members(e.data)), outside)
	if e.base != nil && e.Signal.Scope == signals.Payload {
		e.earlier = slices.DeleteFunc(e.base.Members(e.Signal), outside)
	}
	selection := e.Selection()
	figure, unknown := e.Signal.Fold(slices.Values(e.members), selection)
	if e.Value = e.Signal.WithGaps(e.data, figure, selection); selection.OverKnown {
		e.LeftOut = unknown
	}
	if _, _, isQuotient := e.Signal.Quotient(); isQuotient {
		e.Value = e.Signal.Aggregate(e.data, selection)
	}
}

func (e *evaluation) applies() bool {
	if !e.Conditional() {
		return true
	}
	held := func(figure evidence.Figure) bool { return figure.Known() || figure.Invalid }
	inBaseline := e.base != nil && held(e.base.Aggregate(e.Signal, signals.Selection{}))
	if e.Relative() && e.Min == nil && e.Max == nil {
		return inBaseline || slices.ContainsFunc(e.earlier, e.vanished) && e.Signal.Name == vanishingWitness
	}
	// A map that hides a signal must not switch its gate off.
	hidden := e.Signal.Label() == evidence.Unobservable && e.Signal.HasSubject(e.data)
	return held(e.Value) || inBaseline || hidden
}

func (e *evaluation) judge() {
	r := e.judgeRequired()
	if e.Min != nil || e.Max != nil || !e.Relative() {
		r = r.and(judgeValue(e.Gate, e.Value))
	}
	switch {
	case e.base == nil && e.Relative():
		r = r.and(ruling{Missing, "there is nothing to compare with; give --baseline"})
	case e.base == nil:
	case e.Signal.Scope == signals.Payload:
		r = r.and(e.judgeScenarios())
	case e.Relative():
		before := e.base.Aggregate(e.Signal, e.Selection())
		change := judgeChange(e.Gate, before, e.Value)
		r, e.Changes = r.and(change), []Change{{Before: before, After: e.Value, Status: change.Status}}
	}
	e.Status, e.Reason = r.Status, r.Reason
	e.locate()
}

const listedPlaces = 10

// locate finds the lines that account for the result.
func (e *evaluation) locate() {
	codes := e.Signal.Findings
	if e.Status == Invalid && e.Value.Invalid {
		codes = signals.InvalidFindings
	}
	for _, finding := range e.data.Findings {
		if e.Status != Satisfied && len(e.Scenarios) == 0 && slices.Contains(codes, finding.Code) && len(e.Places) < listedPlaces {
			if len(e.Places) == 0 && (e.Status == Invalid || e.OnBreach != "") {
				e.Reason = finding.Message
			}
			e.Places = append(e.Places, finding.Pos)
		}
	}
	if len(e.Places) == 0 && len(e.members) > 0 {
		e.Places = e.Signal.Places(*cmp.Or(e.culprit, e.decisive()))
	}
	if e.Places = e.Places[:min(len(e.Places), listedPlaces)]; len(e.Places) == 0 {
		e.Places = []trace.Pos{e.Pos}
	}
}

// decisive returns the member that lacks evidence if the gate does, and else the one nearest to the bound or furthest past it.
func (e *evaluation) decisive() *signals.Member {
	low := e.Max == nil && e.MaxIncrease == nil || e.Min != nil && e.Value.Value < *e.Min
	weight := func(m signals.Member) (rank int, value float64) {
		status, _ := Admit(e.Gate, m.Figure)
		lacking := !m.Figure.Inapplicable && (status == Missing || m.Figure.Partial())
		switch {
		case m.Figure.Invalid:
			rank = 3
		case e.Status == Missing && lacking:
			rank = 2
		case m.Figure.Known():
			rank = 1
		}
		if low {
			return rank, -m.Figure.Value
		}
		return rank, m.Figure.Value
	}
	found := slices.MaxFunc(e.members, func(a, b signals.Member) int {
		rankA, valueA := weight(a)
		rankB, valueB := weight(b)
		return cmp.Or(cmp.Compare(rankA, rankB), cmp.Compare(valueA, valueB))
	})
	return &found
}

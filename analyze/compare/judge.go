package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Gate is how one gate came out.
type Gate struct {
	*gates.Result
	// Side is the one that Places are in, and nil if they are in the policy.
	Side *Side
	// Row is set for a gate on the change of runs.
	Row *Row
}

// earlier lets the base stand in for a baseline.
type earlier struct{ *signals.Data }

func (e earlier) Members(signal *signals.Signal) []signals.Member {
	return slices.Collect(signal.Members(e.Data))
}

func (e earlier) Aggregate(signal *signals.Signal, selection signals.Selection) evidence.Figure {
	return signal.Aggregate(e.Data, selection)
}

func (c *Comparison) judge() {
	if len(c.Policy.Gates) == 0 {
		return
	}
	var statuses []gates.Status
	for _, written := range c.Policy.Gates {
		if gate := c.judgeGate(written); gate != nil {
			c.Gates, statuses = append(c.Gates, gate), append(statuses, gate.Status)
		}
	}
	if c.Base.Damage != nil || c.Head.Damage != nil {
		statuses = append(statuses, gates.Missing)
	}
	c.Verdict = gates.VerdictOf(statuses)
}

// judgeGate returns nil for a gate that does not apply. All but the change of runs is judged as report does, with the base as its baseline.
func (c *Comparison) judgeGate(written *policy.Gate) *Gate {
	if scope := written.Signal.Scope; !written.Relative() || scope == signals.Payload || scope == signals.Batch {
		return c.judgeHead(written)
	}
	if written.Conditional() && !written.Signal.HasSubject(&c.Base.Data) && !written.Signal.HasSubject(&c.Head.Data) {
		return nil
	}
	gate := &Gate{Result: &gates.Result{Gate: written, Places: []trace.Pos{written.Pos}}, Row: c.measure(written.Signal, written.Stat)}
	gate.Value, gate.LeftOut = gate.Row.Head.Median, gate.Row.Base.LeftOut+gate.Row.Head.LeftOut
	if gate.admit(); gate.Status == gates.Satisfied {
		gate.holdInterval(c.Method)
	}
	if gate.Status != gates.Failed && gate.Status != gates.Invalid {
		c.requireWhole(gate)
	}
	if written.Min != nil || written.Max != nil {
		bounds := *written
		bounds.MaxIncrease, bounds.MaxDecrease = nil, nil
		if bounded := c.judgeHead(&bounds); bounded != nil && bounded.Status > gate.Status {
			gate.Status, gate.Reason, gate.Side, gate.Places = bounded.Status, bounded.Reason, bounded.Side, bounded.Places
		}
	}
	return gate
}

func (c *Comparison) judgeHead(written *policy.Gate) *Gate {
	results, _ := gates.Against([]*policy.Gate{written}, &c.Head.Data, earlier{&c.Base.Data})
	if len(results) == 0 {
		return nil
	}
	gate := &Gate{Result: results[0]}
	if gate.Places[0] != written.Pos {
		gate.Side = c.Head
	}
	return gate
}

// rule sets the gate's status, and points it at the run if there is one.
func (g *Gate) rule(status gates.Status, reason string, run *Run) {
	if g.Status, g.Reason = status, reason; run != nil {
		g.Side, g.Places = run.Side, []trace.Pos{run.Root.Pos}
	}
}

// admit refuses evidence that is invalid, absent or weaker than the gate asks for.
func (g *Gate) admit() {
	row := g.Row
	if !row.Compared() {
		g.rule(gates.Missing, row.Reason, cmp.Or(row.Head.excluded.run, row.Base.excluded.run))
	}
	for _, sample := range []*Sample{&row.Head, &row.Base} {
		w := sample.weakest
		if sample.excluded.figure.Invalid {
			w = sample.excluded
		}
		if status, reason := gates.Admit(g.Gate, w.figure); status > g.Status {
			g.rule(status, reason, w.run)
		}
	}
}

func (g *Gate) holdInterval(method Method) {
	if g.rule(gates.Satisfied, "", g.Row.Head.typical); !g.Row.Relative.Tested {
		g.Status, g.Reason = gates.Missing, g.Row.TooFew(method)
		return
	}
	g.holdTolerance(g.MaxIncrease, 1, "rise")
	g.holdTolerance(g.MaxDecrease, -1, "fall")
}

// holdTolerance bounds the change in one direction, whose sign is given.
func (g *Gate) holdTolerance(tolerance *policy.Tolerance, sign float64, way string) {
	if tolerance == nil {
		return
	}
	estimate, allowed := g.Row.Absolute, evidence.Rounded(tolerance.Of(1))
	if tolerance.Percent {
		estimate = g.Row.Relative
	}
	low, high := sign*evidence.Rounded(estimate.Low), sign*evidence.Rounded(estimate.High)
	status, where := gates.Missing, "reaches to both sides of"
	switch {
	case max(low, high) <= allowed:
		return
	case min(low, high) > allowed:
		status, where = gates.BreachStatus(g.Gate), "lies beyond"
	}
	if status <= g.Status {
		return
	}
	change, interval := g.Row.Text(!tolerance.Percent)
	culprit := g.Row.Head.typical
	if pairs := g.Row.Pairs; len(pairs) > 0 {
		culprit = slices.MaxFunc(pairs, func(a, b Pair) int { return cmp.Compare(sign*a.Relative, sign*b.Relative) }).Head[0]
	}
	g.rule(status, fmt.Sprintf("%s changed by %s, and its interval, %s, %s the allowed %s of %s", g.SignalName, change, interval, where, way, tolerance), culprit)
}

// requireWhole keeps a gate from holding because runs went away: the costliest are the likeliest to be killed.
func (c *Comparison) requireWhole(g *Gate) {
	const remedy = `; over = "known" judges the rest`
	for _, side := range c.Sides() {
		if side.Damage != nil {
			g.Status, g.Reason = gates.Missing, "the "+side.Name+" was not read whole: "+side.Damage.Message
			g.Side, g.Places = side, []trace.Pos{side.Damage.Pos}
			return
		}
	}
	if g.Status != gates.Satisfied || g.Selection().OverKnown {
		return
	}
	lost := g.Row.lost
	if len(c.Pairs) > 0 {
		lost = slices.Concat(lost, slices.DeleteFunc(slices.Clone(c.Unpaired), func(run *Run) bool { return run.Side == c.Head }))
	}
	switch unplaced := cmp.Or(c.Head.Untimed, c.Base.Untimed); {
	case g.LeftOut > 0:
		excluded := cmp.Or(g.Row.Head.excluded, g.Row.Base.excluded)
		cause, _ := evidence.SplitReason(excluded.figure.Reason)
		g.rule(gates.Missing, fmt.Sprintf("the figure is unobservable or partial in %s (%s)", english.Plural(g.LeftOut, "run", ""), cause)+remedy, excluded.run)
	case len(lost) > 0:
		g.rule(gates.Missing, "the head has no figure for "+english.Plural(len(lost), "run", "")+" of the base"+remedy, lost[0])
	case unplaced != "":
		g.rule(gates.Missing, unplaced+remedy, nil)
	}
}

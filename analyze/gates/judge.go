package gates

import (
	"cmp"
	"fmt"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/policy"
)

// ruling is a status with its cause.
type ruling struct {
	Status Status
	Reason string
}

func (r ruling) and(other ruling) ruling {
	if other.Status > r.Status {
		return other
	}
	return r
}

// Admit says whether a figure is good enough for a gate to go by, and why not.
func Admit(gate *policy.Gate, figure evidence.Figure) (Status, string) {
	switch {
	case figure.Invalid:
		return Invalid, figure.Reason
	case !figure.Known():
		return Missing, figure.Reason
	case figure.Label > gate.Weakest:
		return Missing, fmt.Sprintf("the figure is %s, and the gate accepts nothing weaker than %s", figure.Label, gate.Weakest)
	}
	return Satisfied, ""
}

// BreachStatus is the status of a gate whose bound is broken.
func BreachStatus(gate *policy.Gate) Status {
	return Status(slices.Index(statusNames, cmp.Or(gate.OnBreach, Failed.String())))
}

// hold requires that one figure is at most another.
func hold(gate *policy.Gate, low, high evidence.Figure, broken string) ruling {
	switch atMost(low, high) {
	case Satisfied:
		return ruling{}
	case Failed:
		return ruling{BreachStatus(gate), broken}
	default:
		return ruling{Missing, "the figure is too partial to decide: " + cmp.Or(low.Reason, high.Reason)}
	}
}

func judgeValue(gate *policy.Gate, figure evidence.Figure) (r ruling) {
	if r.Status, r.Reason = Admit(gate, figure); r.Status != Satisfied {
		return r
	}
	shown := gate.SignalName + " is " + figure.Text(gate.Signal.Unit)
	if gate.Min != nil {
		floor := evidence.Of(*gate.Min, evidence.Observed)
		r = hold(gate, floor, figure, shown+", below the minimum of "+evidence.Exactly(*gate.Min))
	}
	if gate.Max != nil {
		ceiling := evidence.Of(*gate.Max, evidence.Observed)
		r = r.and(hold(gate, figure, ceiling, shown+", above the maximum of "+evidence.Exactly(*gate.Max)))
	}
	return r
}

func judgeChange(gate *policy.Gate, before, after evidence.Figure) (r ruling) {
	if r.Status, r.Reason = Admit(gate, after); r.Status != Satisfied {
		return r
	}
	if status, reason := Admit(gate, before); status != Satisfied {
		return ruling{Missing, "the baseline cannot be compared with: " + reason}
	}
	unit := gate.Signal.Unit
	moved := func(way string, tolerance *policy.Tolerance) string {
		return fmt.Sprintf("%s %s from %s to %s, by more than %s", gate.Signal.Name, way, before.Text(unit), after.Text(unit), tolerance)
	}
	if tolerance, ceiling := gate.MaxIncrease, before; tolerance != nil {
		ceiling.Value += tolerance.Of(before.Value)
		r = hold(gate, after, ceiling, moved("rose", tolerance))
	}
	if tolerance, floor := gate.MaxDecrease, before; tolerance != nil {
		floor.Value -= tolerance.Of(before.Value)
		r = r.and(hold(gate, floor, after, moved("fell", tolerance)))
	}
	return r
}

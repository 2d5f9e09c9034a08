package gates

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
)

// vanishingWitness is the signal whose conditional gate reports a vanished scenario that no other gate has a figure of.
var vanishingWitness = payloads.PacketStep.Chars()

// judgeRequired checks that each scenario that the gate names has its figure.
func (e *evaluation) judgeRequired() (r ruling) {
	if e.Required != nil && !*e.Required {
		return r
	}
	for _, pattern := range e.Scenarios {
		found := false
		for i, member := range e.members {
			if !policy.Matches(pattern, member.Key, member.Group) {
				continue
			}
			found = true
			if literal := pattern == member.Key || pattern == member.Group; literal && !member.Figure.Known() && r.Status == Satisfied {
				r, e.culprit = ruling{Missing, fmt.Sprintf("the scenario %s has no %s: %s", pattern, e.Signal.Name, member.Figure.Reason)}, &e.members[i]
			}
		}
		if !found {
			r = r.and(ruling{Missing, "the scenario " + pattern + " is not in the input"})
		}
	}
	return r
}

// scenarioOf is what identifies a scenario from batch to batch. One that a tool printed has a new key in every run.
func scenarioOf(member signals.Member) string { return cmp.Or(member.Group, member.Key) }

func (e *evaluation) vanished(earlier signals.Member) bool {
	return !slices.ContainsFunc(e.members, func(m signals.Member) bool { return scenarioOf(m) == scenarioOf(earlier) })
}

func byScenario(members []signals.Member) map[string][]signals.Member {
	groups := map[string][]signals.Member{}
	for _, member := range members {
		name := scenarioOf(member)
		if member.Variant != "" {
			name += "." + member.Variant
		}
		groups[name] = append(groups[name], member)
	}
	return groups
}

// judgeScenarios holds each scenario of the baseline against its present self. A new scenario has nothing to fall short of.
func (e *evaluation) judgeScenarios() (r ruling) {
	earlier, now := byScenario(e.earlier), byScenario(e.members)
	// How often a scenario was printed differs from run to run, so its largest figure stands for it, or its smallest ratio.
	selection := signals.Selection{Stat: evidence.Max, OverKnown: true}
	if e.Signal.Stat == evidence.Min {
		selection.Stat = evidence.Min
	}
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		before, _ := e.Signal.Fold(slices.Values(earlier[name]), selection)
		after, _ := e.Signal.Fold(slices.Values(now[name]), selection)
		var own ruling
		switch gone := now[name] == nil; {
		case gone && (before.Known() || e.Relative() && e.vanished(earlier[name][0])):
			after = evidence.Unknown("it is in the baseline, but not in the input")
			own = ruling{Missing, after.Reason}
		case !before.Known() && (!after.Known() || e.Selection().OverKnown):
			continue
		case e.Relative():
			own = judgeChange(e.Gate, before, after)
		case before.Known() && !after.Known():
			own = ruling{Missing, "the baseline has its " + e.Signal.Name + ", but now " + after.Reason}
		}
		if own.Status > r.Status {
			if r = (ruling{own.Status, "scenario " + name + ": " + own.Reason}); now[name] != nil {
				e.culprit = &now[name][0]
			}
		}
		if e.Relative() {
			e.Changes = append(e.Changes, Change{name, before, after, own.Status})
		}
	}
	if e.Relative() && len(e.Changes) == 0 {
		return ruling{Missing, "the baseline has no scenario with " + e.Signal.Name}
	}
	return r
}

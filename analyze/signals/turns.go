package signals

import (
	"codex-assay/analyze/behaviour"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// Names of signals that other packages ask for.
const (
	Turns        = "turns"
	TurnDuration = "turn_duration_seconds"
)

const noTurn = "there was no turn"

func oneIf(condition bool, label evidence.Label) evidence.Figure {
	if condition {
		return evidence.Of(1, label)
	}
	return evidence.Of(0, label)
}

func turnsEnded(name, definition string, status trace.Status, fields ...string) Signal {
	ended := func(t *facts.Turn) bool { return !t.Implicit && t.Status == status }
	return Signal{
		Name: name, Unit: "count", Definition: definition, Scope: Thread, Map: entries([]string{"turn_lifecycle"}, fields...),
		Needs: []trace.Facet{trace.TurnEnds},
		ofTurn: func(t *facts.Turn) evidence.Figure {
			switch {
			case t.StatusLabel != evidence.Unobservable:
				return oneIf(ended(t), t.StatusLabel)
			case status == trace.Unfinished:
				return oneIf(ended(t), evidence.Observed)
			default:
				return evidence.Unknown("this format does not say why a turn has no end; the thread's rollout does")
			}
		},
		places: func(t *facts.Turn) []trace.Pos {
			if ended(t) {
				return []trace.Pos{t.Pos}
			}
			return nil
		},
		final: true, relinked: true,
	}
}

func durationOf(t *facts.Turn) evidence.Figure {
	switch {
	case t.Implicit:
		return evidence.None(noTurn)
	case t.Duration.Known:
		return evidence.Of(t.Duration.Value, t.Duration.Label)
	case t.Start == 0 || t.End < t.Start:
		return evidence.Unknown("the recording has no times; rollouts of Codex 0.34 and later do")
	}
	return evidence.Of(float64(t.End-t.Start)/1000, evidence.Inferred)
}

var (
	durationMap = []string{"turn_lifecycle", "TurnComplete.duration_ms"}
	configMap   = []string{
		"session_config_freeze", "thread_start.model", "thread_start.model_provider", "thread_start.service_tier",
		"thread_start.approval_policy", "thread_start.sandbox", "thread_start.personality",
	}
)

var turnSignals = []Signal{
	{
		Name: Turns, Unit: "count", Definition: "Prompts, reviews and manual compactions, however they ended.", Scope: Thread,
		Map: []string{"turn_lifecycle", "TurnStarted.turn_id"}, Needs: []trace.Facet{trace.Turns}, final: true,
		ofTurn: func(t *facts.Turn) evidence.Figure {
			if t.Damaged {
				return oneIf(!t.Implicit, evidence.Observed).Lacking(evidence.AtLeast, damaged)
			}
			return oneIf(!t.Implicit, evidence.Observed)
		},
	},
	turnsEnded("aborted_turns", "Turns that were interrupted.", trace.Aborted, "TurnAborted"),
	turnsEnded("failed_turns", "Turns that ended in an error.", trace.Failed, "TurnComplete.error", "TurnComplete.last_agent_message"),
	turnsEnded("unfinished_turns", "Turns with no end: killed, or still running.", trace.Unfinished, "TurnComplete.turn_id"),
	{
		Name: "active_seconds", Unit: "seconds", Definition: "Time spent in turns, without the pauses between them.",
		Scope: Thread, Map: durationMap, Needs: []trace.Facet{trace.Clock}, ofTurn: durationOf, relinked: true,
	},
	{
		Name: TurnDuration, Unit: "seconds", Definition: "How long one turn took.",
		Scope: Turn, Stat: evidence.Max, Total: "max_" + TurnDuration, Map: durationMap, Needs: []trace.Facet{trace.Clock}, ofTurn: durationOf, relinked: true,
	},
	{
		Name: "time_to_first_token_seconds", Unit: "seconds", Definition: "How long a turn waited for the model's first token.",
		Scope: Turn, Stat: evidence.P50, Total: "p50_time_to_first_token_seconds", final: true, relinked: true,
		Map: []string{"turn_lifecycle", "TurnComplete.time_to_first_token_ms"}, Needs: []trace.Facet{trace.FirstToken},
		ofTurn: func(t *facts.Turn) evidence.Figure {
			if !t.FirstToken.Known && (t.Implicit || t.Review || t.Status == trace.Aborted) {
				return evidence.None("no turn ran to its end")
			}
			return evidence.Measured(t.FirstToken, "the time to the first token was not recorded; rollouts of Codex 0.125 and later have it")
		},
	},
	tally("config_drift", "count", "Settings that differ from those of the turn before.", facts.ConfigDrifts,
		entries(configMap, "config_drift", "TurnContext", "ThreadSettingsApplied"), trace.Config).finds(behaviour.ConfigDrift),
	{
		Name: "config_mismatches", Unit: "count", Definition: "Settings in force that differ from those requested.", Scope: Thread,
		Map: entries(configMap, "requested_vs_active_mismatch_details"), Needs: []trace.Facet{trace.Requested}, final: true,
		Findings: []string{behaviour.ConfigMismatch},
		ofTurn: func(t *facts.Turn) evidence.Figure {
			if !t.Work.Compared {
				return evidence.None(notRequested)
			}
			return evidence.Of(t.Work.Counts[facts.ConfigMismatches], evidence.Observed)
		},
	},
	tally("instruction_layer_shift", "count", "Layers of instructions that were added or changed after the first turn.",
		facts.InstructionShifts, []string{"instruction_layer_shift"}, trace.Instructions).by(evidence.Inferred),
	{
		Name: "probe_events", Unit: "count", Definition: "Study probes, with the weakest of their own classifications as the label.",
		Scope: Thread, Needs: []trace.Facet{trace.Probes},
		Map: []string{"study_probe_layer", "StudyProbeEvent.subsystem", "StudyProbeEvent.code", "StudyProbeEvent.classification"},
		ofTurn: func(t *facts.Turn) evidence.Figure {
			return evidence.Of(t.Work.Counts[facts.ProbeEvents], t.Work.ProbeLabel)
		},
	},
	never("full_hidden_chain_of_thought", "The model's hidden reasoning."),
	never("all_internal_routing_branches", "Every choice that Codex makes inside a turn."),
	never("native_skill_use_event", "Codex's own record of each use of a skill."),
}

const notRequested = "the requested settings were not recorded; a bench manifest, or an app-server stream with the client's requests, has them"

// never declares what no recording holds, so that reports say so instead of leaving it out.
func never(name, definition string) Signal {
	return Signal{
		Name: name, Unit: "none", Definition: definition, Scope: Batch, Map: []string{name}, Method: evidence.Unobservable,
		ofBatch: func(*Data) evidence.Figure { return evidence.Unknown(neverRecorded) },
	}
}

const neverRecorded = "no version of Codex records this"

package behaviour

import (
	"fmt"

	"codex-assay/analyze/facts"
)

// Codes of findings about configuration.
const (
	ConfigDrift    = "config_drift"
	ConfigMismatch = "config_mismatch"
)

type settings struct {
	// requested holds what was asked for and not yet seen in force.
	requested facts.Config
	// last is what the previous turn ran with.
	last facts.Config
}

// Request takes in the settings that a client asked for.
func (w *Watcher) Request(config facts.Config) { w.requested = config }

// EndTurn holds the settings that the turn ran with against those asked for, and those of the turn before.
func (w *Watcher) EndTurn() {
	if w.turn.Implicit {
		return
	}
	requested, last := w.requested.Fields(), w.last.Fields()
	for i, active := range w.Thread.Config.Fields() {
		if *active == "" {
			continue
		}
		name := facts.ConfigNames[i]
		if asked := *requested[i]; asked != "" {
			if w.turn.Work.Compared, *requested[i] = true, ""; asked != *active {
				w.count(facts.ConfigMismatches, 1)
				w.find(ConfigMismatch, w.turn.Pos.Line, fmt.Sprintf("%s was requested as %s, but %s was in force", name, asked, *active))
			}
		}
		if before := *last[i]; before != "" && before != *active {
			w.count(facts.ConfigDrifts, 1)
			w.find(ConfigDrift, w.turn.Pos.Line, fmt.Sprintf("%s changed from %s to %s", name, before, *active))
		}
	}
	w.last = w.Thread.Config
}

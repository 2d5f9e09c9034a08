package behaviour

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

type instructions struct {
	// layers holds a hash of each layer of instructions as last injected.
	layers map[string]uint64
}

func (w *Watcher) instruct(message trace.Message) {
	switch message.Layer {
	case "skill":
		_, rest, _ := strings.Cut(message.Text.Head(256), "<name>")
		if name, _, found := strings.Cut(rest, "</name>"); found {
			w.useSkill(name)
		}
		return
	case "environment_context", "subagent_notification", "turn_aborted", "user_action", "user_shell_command":
		return // these report events; they instruct nothing
	}
	hash := xxhash.Sum64String(message.Text.Source())
	if w.layers[message.Layer] == hash {
		return
	}
	if w.layers == nil {
		w.layers = map[string]uint64{}
	}
	w.layers[trace.Name(message.Layer)] = hash
	if w.turns > 1 {
		w.count(facts.InstructionShifts, 1)
	}
	if strings.Contains(message.Text.Source(), skillsHeading) {
		w.readCatalogue(message.Text.String())
	}
}

const skillsHeading = "### Available skills"

func (w *Watcher) readCatalogue(text string) {
	_, list, _ := strings.Cut(text, skillsHeading)
	list, _, _ = strings.Cut(list, "\n#")
	for line := range strings.Lines(list) {
		if entry, listed := strings.CutPrefix(line, "- "); listed && strings.Contains(entry, "SKILL.md") {
			name, _, _ := strings.Cut(entry, ": ")
			w.ListSkill(name)
		}
	}
}

// ListSkill adds a skill to the thread's catalogue.
func (w *Watcher) ListSkill(name string) {
	if name = trace.Name(name); !slices.Contains(w.Thread.Skills, name) {
		w.Thread.Skills = append(w.Thread.Skills, name)
	}
	w.turn.Work.Counts[facts.SkillsListed] = int32(len(w.Thread.Skills))
}

// useSkill counts a skill once in a turn, however often it is read.
func (w *Watcher) useSkill(name string) {
	if name = trace.Name(name); !slices.Contains(w.turn.Work.Skills, name) {
		w.turn.Work.Skills = append(w.turn.Work.Skills, name)
	}
}

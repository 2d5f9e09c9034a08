package protocol

import (
	"strings"

	"codex-assay/loaders/trace"
)

type userMessage struct {
	Text trace.Text `json:"message"`
}

func (e *userMessage) Apply(t *Thread, at trace.At) error {
	t.prompt(at, asEvent, e.Text)
	return nil
}

type agentMessage struct {
	Text  trace.Text `json:"message"`
	Phase string     `json:"phase"`
}

func (e *agentMessage) Apply(t *Thread, at trace.At) error {
	t.say(at, asEvent, e.Text, e.Phase)
	return nil
}

type agentReasoning struct {
	Text trace.Text `json:"text"`
}

func (e *agentReasoning) Apply(t *Thread, at trace.At) error {
	if !t.Rollout {
		t.think(at, asEvent, e.Text)
	}
	return nil
}

// reasoning is the response item. Only its summary and any raw content are visible; the rest is encrypted.
type reasoning struct {
	Summary []trace.Part `json:"summary"`
	Content []trace.Part `json:"content"`
}

func (e *reasoning) Apply(t *Thread, at trace.At) error {
	for _, part := range append(e.Summary, e.Content...) {
		t.think(at, asEvent, part.Text)
	}
	return nil
}

// message is the response item. Events repeat prompts and answers, so it is read for injected context.
type message struct {
	Role    string       `json:"role"`
	Content []trace.Part `json:"content"`
}

func (e *message) Apply(t *Thread, at trace.At) error {
	if e.Role == "assistant" {
		if t.Bare {
			t.Note(at, trace.Answered)
			t.say(at, asEvent, trace.Join(e.Content), "")
		}
		return nil
	}
	injected := e.Role != "user"
	for _, part := range e.Content {
		if layer := layerOf(part.Text.HeadIn(&t.calls.text, 64)); layer != "" {
			injected = true
			t.Instruct(at, layer, part.Text)
		}
	}
	if t.Bare && !injected {
		t.prompt(at, asEvent, trace.Join(e.Content))
	}
	return nil
}

// Instruct emits context that the harness injected.
func (t *Thread) Instruct(at trace.At, layer string, text trace.Text) {
	if t.Need == trace.NeedAll && !text.Absent() && !t.review.active {
		t.Message(at, trace.Message{Role: trace.Instruction, Layer: layer, Text: text})
	}
}

var injectedTags = SetOf(`collaboration_mode environment_context model_switch personality_spec skill subagent_notification tools
	turn_aborted user_action user_shell_command`)

// layerOf returns the tag that injected context starts with, or "" for what a person wrote.
func layerOf(head string) string {
	if strings.HasPrefix(head, "# AGENTS.md") {
		return "project_instructions"
	}
	tag, _, closed := strings.Cut(head, ">")
	tag, opened := strings.CutPrefix(tag, "<")
	if opened && closed && (strings.HasSuffix(tag, "instructions") || injectedTags[tag]) {
		return tag
	}
	return ""
}

type skill struct {
	Name    string `json:"name"`
	Enabled *bool  `json:"enabled"`
}

// skillList holds skills, or folders with their skills.
type skillList struct {
	Skills []struct {
		skill
		Skills []skill `json:"skills"`
	} `json:"skills"`
}

func (e *skillList) Apply(t *Thread, at trace.At) error {
	t.Coverage[trace.Catalogue] = trace.Observed
	for _, entry := range e.Skills {
		for _, s := range append(entry.Skills, entry.skill) {
			if s.Name != "" && (s.Enabled == nil || *s.Enabled) {
				t.Mark(at, trace.Mark{Kind: trace.SkillListed, Name: s.Name})
			}
		}
	}
	return nil
}

// Prompt emits a prompt that a stream records outside the protocol.
func (t *Thread) Prompt(at trace.At, text trace.Text) { t.prompt(at, asEvent, text) }

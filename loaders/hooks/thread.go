package hooks

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"codex-assay/loaders/trace"
)

// thread turns a session's accepted payloads into events.
type thread struct {
	out      trace.Recorder
	need     trace.Need
	file     string
	settings trace.Settings
	// turns holds the hashes of the turn ids seen, so that a late event opens no turn again.
	turns map[uint64]bool
	// current is the hash of the open turn's id.
	current uint64
	// Up to three hooks end a turn, in no fixed order, so its end is held back until the next turn starts.
	end   trace.Status
	endAt trace.At
	// unnamed numbers the calls that have no id.
	unnamed int
}

func (t *thread) record(file string, at trace.At, p *payload) {
	hook, turnID := p.hook.Str, p.text("turn_id")
	hash := xxhash.Sum64String(turnID)
	starts := turnID != "" && !t.turns[hash] || turnID == "" && hook == "prompt_submit"
	if starts {
		t.endTurn()
	}
	if file != t.file {
		t.file = file
		t.out.Identify(trace.Identity{File: file})
	}
	if starts {
		t.turns[hash], t.current = true, hash
		t.out.StartTurn(at, trace.TurnStart{ID: turnID})
	}
	if model := cmp.Or(p.text("model"), t.settings.Model); starts || model != t.settings.Model || p.cwd.Str != t.settings.Directory {
		t.settings = trace.Settings{Model: strings.Clone(model), Directory: strings.Clone(p.cwd.Str)}
		t.out.Configure(at, t.settings)
	}
	if status := endStatus(p); status != trace.Unfinished && len(t.turns) > 0 && (turnID == "" || hash == t.current) {
		t.end, t.endAt = max(t.end, status), at
	}
	if hook == "subagent_start" {
		t.out.Mark(at, trace.Mark{Kind: trace.Spawned})
	}
	if t.need == trace.NeedAll {
		t.recordWork(at, p)
	}
}

func (t *thread) recordWork(at trace.At, p *payload) {
	switch p.hook.Str {
	case "prompt_submit":
		t.out.Message(at, trace.Message{Role: trace.Prompt, Text: trace.Plain(p.text("prompt"))})
	case "assistant_result":
		final := p.data.Get("is_final").Type
		t.out.Message(at, trace.Message{
			Role: trace.Assistant, Text: trace.Plain(p.text("assistant_text")), Final: final == gjson.True, Commentary: final == gjson.False,
		})
	case "pre_tool_use", "post_tool_use", "post_tool_failure":
		call := readCall(p)
		if call.ID == "" {
			if !call.Ended { // nothing could join it to its result, which would then count again
				return
			}
			t.unnamed++
			call.ID = "#" + strconv.Itoa(t.unnamed)
		}
		t.out.Call(at, &call)
	}
}

// endStatus is Unfinished for a payload that ends no turn.
func endStatus(p *payload) trace.Status {
	switch p.hook.Str {
	case "assistant_result":
		if p.data.Get("is_final").Type == gjson.True {
			return trace.Completed
		}
	case "task_completed":
		switch p.text("status") {
		case "aborted", "interrupted", "cancelled":
			return trace.Aborted
		case "failed", "error", "errored":
			return trace.Failed
		}
		return trace.Completed
	case "stop":
		if p.text("turn_id") != "" || !p.native() {
			return trace.Completed
		}
	}
	return trace.Unfinished
}

func (t *thread) endTurn() {
	if t.end != trace.Unfinished {
		t.out.EndTurn(t.endAt, trace.TurnEnd{Status: t.end, Label: trace.Inferred})
		t.end = trace.Unfinished
	}
}

func (t *thread) close() {
	t.endTurn()
	t.out.Close(trace.HookLog.Best())
}

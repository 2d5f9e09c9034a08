package hooks

import (
	"strings"

	"github.com/tidwall/gjson"
)

// requiredData lists what a hook family needs in data, besides session_id and cwd.
func requiredData(hook string) (fields string, known bool) {
	const toolFields = "turn_id model tool_name tool_use_id tool_input"
	switch hook {
	case "session_start":
		return "model", true
	case "prompt_submit":
		return "turn_id model prompt", true
	case "pre_tool_use":
		return toolFields, true
	case "post_tool_use":
		return toolFields + " tool_output", true
	case "post_tool_failure":
		return toolFields + " error", true
	case "assistant_result":
		return "turn_id model assistant_text is_final", true
	case "subagent_start", "subagent_stop", "task_completed", "notification", "stop", "session_end", "pre_compact":
		return "", true
	}
	return "", false
}

// fault says why a receiver must reject the payload, or "". It never quotes the payload.
func (p *payload) fault() string {
	for _, key := range [...]string{"sessionId", "hookType", "project", "cwd", "timestamp"} {
		if blank(*p.field(key)) {
			return key + " is missing, blank or not a string"
		}
	}
	fields, known := requiredData(p.hook.Str)
	if !known {
		return "hookType is an unknown hook family"
	}
	if _, known := p.persistence(); !known {
		return "persistence_class is not persistent, ephemeral or diagnostics_only"
	}
	switch {
	case !p.native(): // other senders have shapes of their own
		return ""
	case p.version.Exists() && p.version.Str != "1":
		return `payload_version is unsupported: the only version is the string "1"`
	case p.eventID.Exists() && blank(p.eventID):
		return "event_id is blank or not a string"
	case !p.data.IsObject():
		return p.hook.Str + " has no data object"
	case p.text("session_id") != p.session.Str:
		return p.hook.Str + " needs data.session_id to equal sessionId"
	case p.text("cwd") != p.cwd.Str:
		return p.hook.Str + " needs data.cwd to equal cwd"
	}
	for field := range strings.FieldsSeq(fields) {
		if want := lacks(field, p.data.Get(field)); want != "" {
			return p.hook.Str + " needs " + want + " in data." + field
		}
	}
	return ""
}

// lacks names what a field of data should have held, or "" if it does.
func lacks(field string, value gjson.Result) string {
	want, holds := "a non-blank string", !blank(value)
	switch field {
	case "tool_input", "tool_output", "error":
		want, holds = "a value", value.Exists()
	case "is_final":
		want, holds = "a boolean", value.IsBool()
	case "prompt", "assistant_text":
		want, holds = "a string", value.Type == gjson.String
	}
	if holds {
		return ""
	}
	return want
}

func blank(value gjson.Result) bool { return strings.TrimSpace(value.Str) == "" }

// persistence returns the counter of the payload's class.
func (p *payload) persistence() (class counter, known bool) {
	switch {
	case !p.class.Exists() || p.class.Str == "persistent":
		return persistent, true
	case p.class.Str == "ephemeral":
		return ephemeral, true
	}
	return diagnostics, p.class.Str == "diagnostics_only"
}

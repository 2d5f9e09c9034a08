package protocol

import (
	"reflect"
	"strings"
	"sync"

	"codex-assay/loaders/trace"
)

// Event is a decoded payload.
type Event interface {
	// Apply emits what the event says. An error means that its content is impossible.
	Apply(t *Thread, at trace.At) error
}

// Type is what a loader needs to know of a kind of payload before decoding it.
type Type struct {
	// New is nil for a type that is known and says nothing that we measure.
	New func() Event
	// Usage says whether a line matters to accounting. It is nil for types that never do.
	Usage func(line string) bool
	// Result marks the result of a call, which matters to accounting while a spawn is awaited.
	Result bool
	// Acts and Answers say what the mere presence of such a line shows.
	Acts, Answers bool
	// Terse marks a payload with little text, on which the decoder for bulk gains nothing.
	Terse bool

	// spare holds events that have been applied, and blank what they are reset to.
	spare     sync.Pool
	blank     reflect.Value
	makeBlank sync.Once
}

// Take returns an event to decode into. A large input has millions, and new ones would keep the collector busy.
func (k *Type) Take() Event {
	event, reused := k.spare.Get().(Event)
	if !reused {
		return k.New()
	}
	k.makeBlank.Do(func() { k.blank = reflect.ValueOf(k.New()).Elem() })
	reflect.ValueOf(event).Elem().Set(k.blank)
	return event
}

// Give takes back an event that is no longer needed.
func (k *Type) Give(event Event) { k.spare.Put(event) }

// Wanted reports whether the line has to be decoded, as far as that can be told from the line alone.
func (k *Type) Wanted(need trace.Need, line string) bool {
	return k.New != nil && (need == trace.NeedAll || k.Usage != nil && k.Usage(line))
}

// Holds reports whether a very long line that starts so has to be read whole.
// No spawn has a long result, and a prompt can start a turn.
func (k *Type) Holds(need trace.Need, head string) bool {
	return k.Wanted(need, head) || k == userMessageType || k.Acts && k.Usage != nil
}

// Awaits reports whether the thread needs a line that is not wanted otherwise.
func (t *Thread) Awaits(k *Type) bool {
	return k.Result && len(t.calls.open) > 0 || k == userMessageType && !t.Marked || k == messageType && t.Bare
}

// Saw notes what a line shows whether or not it is decoded.
func (t *Thread) Saw(k *Type, at trace.At) {
	switch {
	case k.Acts:
		t.Note(at, trace.Acted)
	case k.Answers:
		t.Note(at, trace.Answered)
	}
}

// Always is the Usage of a type that accounting always needs.
func Always(string) bool { return true }

// Of is the New of a type that needs no preset fields.
func Of[E any, P interface {
	*E
	Event
}]() Event {
	return P(new(E))
}

// Types that loaders treat specially.
var (
	Ignored        = &Type{}
	TokenCountType = &Type{New: newTokenCount, Usage: Always, Terse: true}
	TurnStartType  = &Type{New: Of[TurnStarted], Usage: Always, Terse: true}
	SettingsType   = &Type{New: Of[settingsApplied], Usage: Always}

	userMessageType = &Type{New: Of[userMessage]}
	messageType     = &Type{New: Of[message]}
)

var (
	turnCompleteType  = &Type{New: Of[turnComplete], Usage: Always, Terse: true}
	collabBeginType   = &Type{New: Of[collabBegin]}
	collabEndType     = &Type{New: Of[collabEnd], Usage: Always}
	itemCompletedType = &Type{New: Of[itemCompleted], Usage: ItemMatters}
	resultType        = &Type{New: Of[callOutput], Result: true}
)

var eventTypes = map[string]*Type{
	"task_started":                TurnStartType,
	"turn_started":                TurnStartType,
	"task_complete":               turnCompleteType,
	"turn_complete":               turnCompleteType,
	"turn_aborted":                {New: Of[turnAborted], Usage: Always},
	"error":                       {New: Of[turnError], Usage: Always},
	"thread_settings_applied":     SettingsType,
	"session_configured":          {New: Of[sessionConfigured], Usage: Always},
	"user_message":                userMessageType,
	"agent_message":               {New: Of[agentMessage], Answers: true},
	"agent_reasoning":             {New: Of[agentReasoning]},
	"agent_reasoning_raw_content": {New: Of[agentReasoning]},
	"item_started":                {New: Of[itemStarted]},
	"exec_command_begin":          {New: Of[commandBegin], Acts: true},
	"exec_command_end":            {New: Of[commandEnd]},
	"patch_apply_begin":           {New: Of[patchBegin], Acts: true},
	"patch_apply_end":             {New: Of[patchEnd]},
	"mcp_tool_call_begin":         {New: Of[mcpBegin], Acts: true},
	"mcp_tool_call_end":           {New: Of[mcpEnd]},
	"dynamic_tool_call_request":   {New: Of[dynamicCall], Acts: true},
	"web_search_end":              {New: Of[searchEnd]},
	"context_compacted":           {New: Of[contextCompacted], Usage: Always},
	"thread_rolled_back":          {New: Of[rolledBack], Usage: Always},
	"entered_review_mode":         {New: Of[enteredReview], Usage: Always},
	"exited_review_mode":          {New: Of[exitedReview], Usage: Always},
	"raw_response_completed":      {New: Of[rawResponse], Usage: Always},
	"sub_agent_activity":          {New: Of[subAgentActivity], Usage: Always},
	"list_skills_response":        {New: Of[skillList]},
	"study_probe":                 {New: Of[Probe], Usage: Always},
}

// Events that repeat, announce or decorate what other events say.
var ignoredEvents = SetOf(` agent_reasoning_section_break apply_patch_approval_request auth_recovery_completed
	auth_recovery_started background_event conversation_path deprecation_notice dynamic_tool_call_response
	elicitation_abandoned elicitation_request environment_connected environment_disconnected exec_approval_request
	get_history_entry_response guardian_assessment guardian_warning hook_completed hook_started image_generation_begin
	image_generation_end list_custom_prompts_response mcp_list_tools_response mcp_startup_complete mcp_startup_update
	model_reroute model_verification patch_apply_updated plan_update raw_response_item realtime_conversation_closed
	realtime_conversation_list_voices_response realtime_conversation_realtime realtime_conversation_sdp
	realtime_conversation_started request_permissions request_user_input safety_buffering shutdown_complete
	skills_update_available stream_error terminal_interaction thread_goal_updated thread_name_updated thread_queue_changed
	turn_diff turn_moderation_metadata undo_completed undo_started view_image_tool_call warning web_search_begin `)

// EventType returns the type of an event, or nil if it is unknown.
func EventType(name string) *Type {
	switch name { // these two are most events, and a map is slow beside the rest of the work on a line that is skipped
	case "token_count":
		return TokenCountType
	case "item_completed":
		return itemCompletedType
	}
	if known := eventTypes[name]; known != nil {
		return known
	}
	switch collab := strings.HasPrefix(name, "collab_"); {
	case collab && strings.HasSuffix(name, "_begin"):
		return collabBeginType
	case collab && strings.HasSuffix(name, "_end"):
		return collabEndType
	case strings.HasSuffix(name, "_delta") || ignoredEvents[name]:
		return Ignored
	}
	return nil
}

var (
	reasoningType  = &Type{New: Of[reasoning]}
	functionType   = &Type{New: Of[functionCall], Usage: mentionsSpawn, Acts: true}
	customToolType = &Type{New: Of[functionCall], Acts: true}
	localShellType = &Type{New: Of[localShellCall], Acts: true}
	webSearchType  = &Type{New: Of[searchCall]}
	toolSearchType = &Type{New: Of[searchCall], Acts: true}
)

var ignoredResponses = SetOf(` additional_tools agent_message compaction compaction_summary compaction_trigger configuration_update
	context_compaction ghost_snapshot image_generation_call other tool_search_output `)

// ResponseType returns the type of a response item, or nil if it is unknown.
func ResponseType(name string) *Type {
	switch name {
	case "message":
		return messageType
	case "reasoning":
		return reasoningType
	case "function_call":
		return functionType
	case "custom_tool_call":
		return customToolType
	case "local_shell_call":
		return localShellType
	case "function_call_output", "custom_tool_call_output":
		return resultType
	case "web_search_call":
		return webSearchType
	case "tool_search_call":
		return toolSearchType
	}
	if ignoredResponses[name] {
		return Ignored
	}
	return nil
}

// SetOf returns the set of the words in a list.
func SetOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// The search starts at a letter that ids do not hold, which makes it quick.
func mentionsSpawn(line string) bool { return strings.Contains(line, "wn_agent") }

package protocol

import (
	"cmp"
	"slices"
	"strings"

	"codex-assay/loaders/trace"
)

// Item is a thread item in any of its spellings: a rollout's, an exec log's or the app-server's.
type Item struct {
	Type string `json:"type"`
	// OldType is the key that exec logs used before 0.46.
	OldType string `json:"item_type"`
	ID      string `json:"id"`
	Status  string `json:"status"`

	Text        trace.Text `json:"text"`
	Content     trace.Text `json:"content"`
	Phase       string     `json:"phase"`
	Summary     trace.Text `json:"summary"`
	SummaryText trace.Text `json:"summary_text"`

	Command       trace.Text `json:"command"`
	Source        trace.Text `json:"source"`
	Output        trace.Text `json:"aggregated_output"`
	OutputCamel   trace.Text `json:"aggregatedOutput"`
	ExitCode      *int       `json:"exit_code"`
	ExitCodeCamel *int       `json:"exitCode"`
	Duration      duration   `json:"duration"`
	DurationMs    Millis     `json:"durationMs"`
	Changes       trace.Text `json:"changes"`

	Server    string     `json:"server"`
	Tool      string     `json:"tool"`
	Arguments trace.Text `json:"arguments"`
	Result    trace.Text `json:"result"`
	Error     trace.Text `json:"error"`

	Kind           trace.Text `json:"kind"`
	Receivers      []string   `json:"receiver_thread_ids"`
	ReceiversCamel []string   `json:"receiverThreadIds"`
	Agent          string     `json:"agent_thread_id"`
	AgentCamel     string     `json:"agentThreadId"`
}

type itemKind uint8

// The kinds from accountedItem on matter to accounting.
const (
	unknownItem itemKind = iota
	ignoredItem
	promptItem
	answerItem
	reasoningItem
	commandItem
	patchItem
	mcpItem
	dynamicItem
	searchItem
	collabItem
	activityItem
	compactionItem
	enteredItem
	exitedItem
	accountedItem = collabItem
)

var ignoredItems = SetOf("error extension functioncalloutput hookprompt imagegeneration imageview plan sleep todo_list")

func kindOfItem(name string) itemKind {
	switch name {
	case "UserMessage", "userMessage":
		return promptItem
	case "AgentMessage", "agentMessage", "agent_message", "assistant_message":
		return answerItem
	case "Reasoning", "reasoning":
		return reasoningItem
	case "CommandExecution", "commandExecution", "command_execution":
		return commandItem
	case "FileChange", "fileChange", "file_change":
		return patchItem
	case "McpToolCall", "mcpToolCall", "mcp_tool_call":
		return mcpItem
	case "DynamicToolCall", "dynamicToolCall":
		return dynamicItem
	case "WebSearch", "webSearch", "web_search":
		return searchItem
	case "CollabAgentToolCall", "collabAgentToolCall", "collab_tool_call":
		return collabItem
	case "SubAgentActivity", "subAgentActivity":
		return activityItem
	case "ContextCompaction", "contextCompaction":
		return compactionItem
	case "EnteredReviewMode", "enteredReviewMode":
		return enteredItem
	case "ExitedReviewMode", "exitedReviewMode":
		return exitedItem
	}
	if ignoredItems[strings.ToLower(name)] {
		return ignoredItem
	}
	return unknownItem
}

// ItemMatters reports whether a line may hold an item that accounting needs. A line laid out in another way may.
func ItemMatters(line string) bool {
	const window = 400
	_, rest, found := strings.Cut(line[:min(len(line), window)], `m":{"type":"`)
	name, _, _ := strings.Cut(rest, `"`)
	kind := kindOfItem(name)
	return !found || kind == unknownItem || kind >= accountedItem
}

// Start emits the start of a call.
func (e *Item) Start(t *Thread, at trace.At) {
	if call, ok := e.call(t, kindOfItem(cmp.Or(e.Type, e.OldType))); ok {
		t.emit(at, call)
	}
}

func (e *Item) call(t *Thread, kind itemKind) (trace.Call, bool) {
	switch kind {
	case commandItem:
		return t.commandCall(e.ID, e.Command), !polls(e.Source.String())
	case patchItem:
		return t.patchCall(e.ID, e.Changes), true
	case mcpItem:
		return trace.Call{ID: e.ID, Kind: trace.MCPCall, Server: e.Server, Tool: e.Tool, Arguments: e.Arguments}, true
	case dynamicItem:
		return trace.Call{ID: e.ID, Tool: e.Tool, Arguments: e.Arguments}, true
	case collabItem:
		tool := strings.ReplaceAll(kebab(e.Tool), "-", "_")
		return trace.Call{ID: e.ID, Kind: agentTool(tool), Tool: tool}, true
	default:
		return trace.Call{}, false
	}
}

// Complete emits a finished item.
func (e *Item) Complete(t *Thread, at trace.At) {
	name := cmp.Or(e.Type, e.OldType)
	switch kind := kindOfItem(name); kind {
	case unknownItem:
		t.OnUnknown("item/"+name, at.Line)
	case promptItem:
		t.prompt(at, asItem, t.flatten(e.Content))
	case answerItem:
		t.say(at, asItem, cmp.Or(e.Text, t.flatten(e.Content)), e.Phase)
	case reasoningItem:
		e.think(t, at)
	case searchItem:
		t.search(at, e.ID)
	case activityItem:
		if e.Kind.String() == "started" {
			t.spawn(at, e.ID, cmp.Or(e.Agent, e.AgentCamel))
		}
	case compactionItem:
		t.compact(at, asItem)
	case enteredItem:
		t.enterReview(at)
	case exitedItem:
		t.exitReview(at)
	default:
		if call, ok := e.call(t, kind); ok {
			e.end(t, at, kind, call)
		}
	}
}

func (e *Item) think(t *Thread, at trace.At) {
	if t.Rollout {
		return // the response item has it
	}
	var parts []trace.Text
	_ = cmp.Or(e.Summary, e.SummaryText).Decode(&parts) // an exec log has a text instead
	for _, part := range append(parts, e.Text) {
		t.think(at, asItem, part)
	}
}

func (e *Item) end(t *Thread, at trace.At, kind itemKind, call trace.Call) {
	call.Outcome, call.Duration = outcomeOf(e.Status), e.Duration.seconds().Better(Seconds(e.DurationMs))
	switch kind {
	case commandItem:
		// The app-server writes null where there was no output.
		call.Output = cmp.Or(e.Output, e.OutputCamel, trace.Empty)
		t.endCommand(at, call, e.Status, cmp.Or(e.ExitCode, e.ExitCodeCamel))
		return
	case mcpItem:
		var result mcpResult
		if call.Output = e.Error.Compact(); !e.Result.Absent() && t.decode(e.Result, &result) == nil {
			call.Output = result.text()
		}
		if result.IsError {
			call.Outcome = trace.Errored
		}
	case collabItem:
		if children := slices.Concat(e.Receivers, e.ReceiversCamel); call.Tool == "spawn_agent" && len(children) > 0 {
			t.spawn(at, e.ID, children[0])
		}
	}
	t.emitEnd(at, call)
}

type itemStarted struct {
	Item Item `json:"item"`
}

func (e *itemStarted) Apply(t *Thread, at trace.At) error {
	e.Item.Start(t, at)
	return nil
}

type itemCompleted itemStarted

func (e *itemCompleted) Apply(t *Thread, at trace.At) error {
	e.Item.Complete(t, at)
	return nil
}

package protocol

import (
	"strings"

	"codex-assay/loaders/trace"
)

// agentTool returns the kind of a tool that is neither a shell, a patch nor an MCP tool.
func agentTool(name string) trace.CallKind {
	switch name {
	case "wait", "wait_agent":
		return trace.WaitCall
	case "spawn_agent", "send_input", "send_message", "followup_task", "close_agent", "resume_agent", "interrupt_agent", "list_agents":
		return trace.AgentCall
	default:
		return trace.OtherCall
	}
}

type collabBegin struct {
	Type string `json:"type"`
	ID   string `json:"call_id"`
}

func (e *collabBegin) call() trace.Call {
	tool := "send_input"
	switch {
	case strings.Contains(e.Type, "spawn"):
		tool = "spawn_agent"
	case strings.Contains(e.Type, "waiting"):
		tool = "wait_agent"
	case strings.Contains(e.Type, "close"):
		tool = "close_agent"
	case strings.Contains(e.Type, "resume"):
		tool = "resume_agent"
	}
	return trace.Call{ID: e.ID, Kind: agentTool(tool), Tool: tool}
}

func (e *collabBegin) Apply(t *Thread, at trace.At) error {
	t.emit(at, e.call())
	return nil
}

type collabEnd struct {
	collabBegin
	Child string `json:"new_thread_id"`
}

func (e *collabEnd) Apply(t *Thread, at trace.At) error {
	if e.Child != "" {
		t.spawn(at, e.ID, e.Child)
	}
	t.emitEnd(at, e.call())
	return nil
}

type subAgentActivity struct {
	ID    string `json:"event_id"`
	Kind  string `json:"kind"`
	Child string `json:"agent_thread_id"`
}

func (e *subAgentActivity) Apply(t *Thread, at trace.At) error {
	if e.Kind == "started" {
		t.spawn(at, e.ID, e.Child)
	}
	return nil
}

// ReadSource returns what the source of a thread says of its kind and its parent.
func ReadSource(recorded trace.Text) (kind trace.Kind, parent string, guardian bool) {
	var source struct {
		// The app-server spells this key subAgent. The decoder ignores case.
		Subagent trace.Text `json:"subagent"`
	}
	if !recorded.Starts('{') || recorded.Decode(&source) != nil || source.Subagent.Absent() {
		return trace.Root, "", false
	}
	if source.Subagent.String() == "review" {
		return trace.Review, "", false
	}
	var subagent struct {
		Other string `json:"other"`
		Spawn struct {
			Parent string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}
	_ = source.Subagent.Decode(&subagent) // other sub-agents are named by a word
	return trace.Subagent, subagent.Spawn.Parent, subagent.Other == "guardian"
}

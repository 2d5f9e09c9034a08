package protocol

import (
	"cmp"

	"github.com/cespare/xxhash/v2"

	"codex-assay/loaders/trace"
)

// duration is Rust's form of one.
type duration struct {
	Secs  *uint32 `json:"secs"`
	Nanos uint32  `json:"nanos"`
}

func (d duration) seconds() trace.Measure {
	if d.Secs == nil {
		return trace.Measure{}
	}
	return trace.Measured(float64(*d.Secs)+float64(d.Nanos)/1e9, trace.Observed)
}

func outcomeOf(status string) trace.Outcome {
	switch status {
	case "completed":
		return trace.Succeeded
	case "failed":
		return trace.Errored
	case "declined", "interrupted":
		return trace.Interrupted
	default:
		return trace.UnknownOutcome
	}
}

// described reports whether a function call has already given the call's command or patch.
func (t *Thread) described(id string) bool {
	_, open := t.calls.open[xxhash.Sum64String(id)]
	return open
}

func (t *Thread) commandCall(id string, recorded trace.Text) trace.Call {
	if t.described(id) {
		return trace.Call{ID: id, Kind: trace.ShellCall}
	}
	return readCommand(recorded).call(id, "shell")
}

func (t *Thread) patchCall(id string, changes trace.Text) trace.Call {
	call := trace.Call{ID: id, Kind: trace.PatchCall, Tool: "apply_patch"}
	if !t.described(id) {
		call.Changes = readChanges(changes)
	}
	return call
}

func (t *Thread) endCommand(at trace.At, call trace.Call, status string, code *int) {
	t.calls.itemised = true
	t.Coverage[trace.ShellOutcomes] = trace.Observed
	if call.Duration.Known {
		t.Coverage[trace.ShellTimes] = trace.Observed
	}
	if call.Outcome = outcomeOf(status); code != nil && call.Outcome != trace.Interrupted {
		exit(&call, *code)
	}
	t.emitEnd(at, call)
}

type commandBegin struct {
	ID      string     `json:"call_id"`
	Command trace.Text `json:"command"`
	Source  string     `json:"source"`
}

// A poll of a running command is announced as a command of its own.
func polls(source string) bool {
	return source == "unified_exec_interaction" || source == "unifiedExecInteraction"
}

func (e *commandBegin) Apply(t *Thread, at trace.At) error {
	if !polls(e.Source) {
		t.emit(at, t.commandCall(e.ID, e.Command))
	}
	return nil
}

type commandEnd struct {
	commandBegin
	Output   trace.Text `json:"aggregated_output"`
	Stdout   trace.Text `json:"stdout"`
	ExitCode *int       `json:"exit_code"`
	Duration duration   `json:"duration"`
	Status   string     `json:"status"`
}

func (e *commandEnd) Apply(t *Thread, at trace.At) error {
	if !polls(e.Source) {
		call := t.commandCall(e.ID, e.Command)
		call.Output, call.Duration = cmp.Or(e.Output, e.Stdout), e.Duration.seconds()
		t.endCommand(at, call, e.Status, e.ExitCode)
	}
	return nil
}

type patchBegin struct {
	ID      string     `json:"call_id"`
	Changes trace.Text `json:"changes"`
}

func (e *patchBegin) Apply(t *Thread, at trace.At) error {
	t.emit(at, t.patchCall(e.ID, e.Changes))
	return nil
}

type patchEnd struct {
	patchBegin
	Success bool       `json:"success"`
	Status  string     `json:"status"`
	Stdout  trace.Text `json:"stdout"`
}

func (e *patchEnd) Apply(t *Thread, at trace.At) error {
	t.Coverage[trace.PatchOutcomes] = trace.Observed
	call := t.patchCall(e.ID, e.Changes)
	call.Output, call.Outcome = e.Stdout, cmp.Or(outcomeOf(e.Status), trace.Errored)
	if e.Success {
		call.Outcome = trace.Succeeded
	}
	t.emitEnd(at, call)
	return nil
}

type mcpBegin struct {
	ID         string `json:"call_id"`
	Invocation struct {
		Server    string     `json:"server"`
		Tool      string     `json:"tool"`
		Arguments trace.Text `json:"arguments"`
	} `json:"invocation"`
}

func (e *mcpBegin) call() trace.Call {
	return trace.Call{ID: e.ID, Kind: trace.MCPCall, Server: e.Invocation.Server, Tool: e.Invocation.Tool, Arguments: e.Invocation.Arguments}
}

func (e *mcpBegin) Apply(t *Thread, at trace.At) error {
	t.emit(at, e.call())
	return nil
}

type mcpResult struct {
	Content         []trace.Part `json:"content"`
	Structured      trace.Text   `json:"structuredContent"`
	StructuredSnake trace.Text   `json:"structured_content"`
	IsError         bool         `json:"isError"`
}

func (r *mcpResult) text() trace.Text {
	if len(r.Content) == 0 {
		return cmp.Or(r.Structured, r.StructuredSnake).Compact()
	}
	return trace.Join(r.Content)
}

type mcpEnd struct {
	mcpBegin
	Duration duration `json:"duration"`
	Result   struct {
		Ok  *mcpResult `json:"Ok"`
		Err trace.Text `json:"Err"`
	} `json:"result"`
}

func (e *mcpEnd) Apply(t *Thread, at trace.At) error {
	t.Coverage = t.Coverage.With(trace.Observed, trace.MCPOutcomes, trace.MCPTimes)
	call := e.call()
	call.Duration, call.Outcome, call.Output = e.Duration.seconds(), trace.Errored, e.Result.Err
	if ok := e.Result.Ok; ok != nil {
		if call.Output = ok.text(); !ok.IsError {
			call.Outcome = trace.Succeeded
		}
	}
	t.emitEnd(at, call)
	return nil
}

type dynamicCall struct {
	ID        string     `json:"callId"`
	Tool      string     `json:"tool"`
	Arguments trace.Text `json:"arguments"`
}

func (e *dynamicCall) Apply(t *Thread, at trace.At) error {
	t.emit(at, trace.Call{ID: e.ID, Tool: e.Tool, Arguments: e.Arguments})
	return nil
}

type searchEnd struct {
	ID string `json:"call_id"`
}

func (e *searchEnd) Apply(t *Thread, at trace.At) error {
	t.search(at, e.ID)
	return nil
}

// search emits a stream's web search. A rollout has a response item for it.
func (t *Thread) search(at trace.At, id string) {
	if !t.Rollout {
		t.emitEnd(at, trace.Call{ID: id, Kind: trace.SearchCall, Tool: "web_search", Outcome: trace.Succeeded})
	}
}

package protocol

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// callState is what it takes to read a result: its text means something only once the tool is known.
type callState struct {
	// open holds the function calls that await their output, by a hash of their id.
	open map[uint64]openCall
	// sessions holds the id of the call that started each running command.
	sessions map[string]string
	spawned  map[uint64]bool
	// scripted marks a turn with a script that names a shell tool, and itemised a recording that lists commands.
	scripted, itemised bool
	// These are reused from call to call.
	event     trace.Call
	arguments arguments
	text      jsonl.Scratch
}

type openCall struct {
	kind    trace.CallKind
	spawn   bool
	session string
}

func (t *Thread) emit(at trace.At, call trace.Call) {
	if t.Need == trace.NeedAll && !t.review.active {
		t.calls.event = call
		t.Call(at, &t.calls.event)
	}
}

// emitEnd emits an event or item that reports a whole call.
func (t *Thread) emitEnd(at trace.At, call trace.Call) {
	call.Echo = t.described(call.ID)
	for _, id := range t.calls.sessions {
		call.Echo = call.Echo || id == call.ID
	}
	call.Ended = true
	t.emit(at, call)
}

func (t *Thread) await(id string, call openCall) {
	if t.calls.open == nil {
		t.calls.open = map[uint64]openCall{}
	}
	t.calls.open[xxhash.Sum64String(id)] = call
}

func (t *Thread) settleCalls(at trace.At) {
	if t.calls.scripted && !t.calls.itemised {
		t.Note(at, trace.CallsHidden)
	}
	t.calls.scripted = false
}

// spawn notes a sub-agent once, although a call, an event and an item may all report it.
func (t *Thread) spawn(at trace.At, callID, child string) {
	if t.calls.spawned == nil {
		t.calls.spawned = map[uint64]bool{}
	}
	if key := xxhash.Sum64String(callID); !t.calls.spawned[key] {
		t.calls.spawned[key] = true
		t.Note(at, trace.Spawned)
	}
	if child != "" && t.OnChild != nil {
		t.OnChild(child)
	}
}

// command is a command line, or an argument list.
type command struct {
	script string
	argv   []string
}

// readCommand takes either form. A command of any other shape is empty: one that cannot be told.
func readCommand(recorded trace.Text) command {
	if !recorded.Starts('[') {
		return command{script: recorded.String()}
	}
	var argv []string
	_ = recorded.Decode(&argv)
	return command{argv: argv}
}

// call returns the command as a call. A patch that is sent through the shell is a patch.
func (c command) call(id, tool string) trace.Call {
	last := c.script
	if len(c.argv) > 0 {
		last = c.argv[len(c.argv)-1]
	}
	if before, _, found := strings.Cut(last, patchStart); found {
		named := len(c.argv) == 2 && (c.argv[0] == "apply_patch" || c.argv[0] == "applypatch")
		if named || startsPatch(before) {
			return trace.Call{ID: id, Kind: trace.PatchCall, Tool: "apply_patch", Changes: ParsePatch(last)}
		}
	}
	return trace.Call{ID: id, Kind: trace.ShellCall, Tool: tool, Script: c.script, Argv: c.argv}
}

// startsPatch reports whether a script opens as the ones do that Codex applies itself: "[cd DIR &&] apply_patch <<".
func startsPatch(opening string) bool {
	if _, rest, found := strings.Cut(opening, "&&"); found && strings.HasPrefix(opening, "cd ") {
		opening = rest
	}
	return strings.HasPrefix(strings.TrimSpace(opening), "apply_patch")
}

// functionCall is a function call or a custom tool call.
type functionCall struct {
	ID        string     `json:"call_id"`
	Name      string     `json:"name"`
	Namespace string     `json:"namespace"`
	Arguments trace.Text `json:"arguments"`
	Input     trace.Text `json:"input"`
}

type arguments struct {
	Command trace.Text `json:"command"`
	Cmd     trace.Text `json:"cmd"`
	Input   trace.Text `json:"input"`
	Session trace.Text `json:"session_id"`
}

func (e *functionCall) arguments(t *Thread) *arguments {
	t.calls.arguments = arguments{}
	_ = jsonl.DecodeString(e.Arguments.In(&t.calls.text), &t.calls.arguments) // what a model wrote need not be JSON
	return &t.calls.arguments
}

func (e *functionCall) Apply(t *Thread, at trace.At) error {
	call := trace.Call{ID: e.ID, Tool: e.Name}
	var open openCall
	switch server, tool := mcpName(e.Namespace, e.Name); {
	case server != "":
		call.Kind, call.Server, call.Tool = trace.MCPCall, server, tool
	case e.Name == "exec_command":
		call = readCommand(e.arguments(t).Cmd).call(e.ID, e.Name)
	case e.Name == "shell" || e.Name == "shell_command" || e.Name == "container.exec" || e.Name == "local_shell":
		call = readCommand(e.arguments(t).Command).call(e.ID, e.Name)
	case e.Name == "apply_patch":
		if e.Input.Absent() {
			e.Input = trace.Plain(e.arguments(t).Input.String())
		}
		call.Kind, call.Changes = trace.PatchCall, ParsePatch(e.Input.In(&t.calls.text))
	case e.Name == "write_stdin":
		call.Kind, open.session = trace.StdinCall, strings.Clone(e.arguments(t).Session.String())
	case e.Name == "exec":
		call.Kind, call.Script = trace.ScriptCall, e.Input.String()
		t.calls.scripted = t.calls.scripted || strings.Contains(call.Script, "exec_command") || strings.Contains(call.Script, "shell")
	case e.Name == "wait" && strings.Contains(e.Arguments.Source(), "cell_id"):
		call.Kind = trace.StdinCall // code mode's wait polls a script
	default:
		call.Kind, open.spawn = agentTool(e.Name), e.Name == "spawn_agent"
	}
	call.Arguments = e.Arguments
	if open.kind = call.Kind; t.Need == trace.NeedAll || open.spawn {
		t.await(e.ID, open)
	}
	t.emit(at, call)
	return nil
}

// mcpName splits the names of all versions: server__tool, mcp__server__tool, or a namespace mcp__server.
func mcpName(namespace, name string) (server, tool string) {
	if server, found := strings.CutPrefix(namespace, "mcp__"); found {
		return strings.TrimSuffix(server, "__"), name
	}
	if server, tool, found := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__"); found {
		return server, tool
	}
	return "", name
}

type localShellCall struct {
	ID     string `json:"call_id"`
	Action struct {
		Command trace.Text `json:"command"`
	} `json:"action"`
}

func (e *localShellCall) Apply(t *Thread, at trace.At) error {
	call := readCommand(e.Action.Command).call(e.ID, "local_shell")
	t.await(e.ID, openCall{kind: call.Kind})
	t.emit(at, call)
	return nil
}

type searchCall struct {
	Type string `json:"type"`
}

func (e *searchCall) Apply(t *Thread, at trace.At) error {
	t.emit(at, trace.Call{Kind: trace.SearchCall, Tool: strings.TrimSuffix(e.Type, "_call"), Ended: true, Outcome: trace.Succeeded})
	return nil
}

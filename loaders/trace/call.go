package trace

// CallKind is the family of a tool.
type CallKind uint8

// The families of tool.
const (
	OtherCall CallKind = iota
	ShellCall
	PatchCall
	MCPCall
	// AgentCall talks to a sub-agent, and WaitCall waits for one.
	AgentCall
	WaitCall
	// ScriptCall is code mode. The calls that the script makes are events of their own, where recorded.
	ScriptCall
	// StdinCall feeds or polls a command that an earlier ShellCall started.
	StdinCall
	// SearchCall is a search that the provider or the harness runs.
	SearchCall
)

var callKindNames = []string{"other", "shell", "patch", "mcp", "agent", "wait", "script", "stdin", "search"}

func (k CallKind) String() string { return callKindNames[k] }

// ParseCallKind returns the kind with the given name.
func ParseCallKind(name string) (CallKind, bool) { return lookup[CallKind](callKindNames, name) }

// Outcome is how a call ended.
type Outcome uint8

// The outcomes. An interrupted or declined call is no failure.
const (
	UnknownOutcome Outcome = iota
	Succeeded
	Errored
	Interrupted
)

var outcomeNames = []string{"unknown", "succeeded", "failed", "interrupted"}

func (o Outcome) String() string { return outcomeNames[o] }

// ParseOutcome returns the outcome with the given name.
func ParseOutcome(name string) (Outcome, bool) { return lookup[Outcome](outcomeNames, name) }

// Call is news of a tool call. Events with the same ID describe one call, and the first one starts it.
type Call struct {
	ID   string
	Kind CallKind
	// Tool is empty in an event that only ends a call.
	Tool, Server string

	// Script is a shell command line, or the JavaScript of a ScriptCall. Argv is the other way to give a command.
	Script string
	Argv   []string
	// Arguments is the JSON object given to an MCP or other function tool.
	Arguments Text
	// Changes is what a patch does.
	Changes []Change

	// Ended marks an event that carries a result.
	Ended   bool
	Outcome Outcome
	// Label is that of Outcome and ExitCode.
	Label    Label
	ExitCode Measure
	// Duration is the tool's own run time in seconds.
	Duration Measure
	// Output is the result. Its first Preamble bytes are the harness's, not the tool's.
	Output   Text
	Preamble int
	// Echo marks output that another event of the call also carries, or has carried.
	Echo bool
}

// Change is one file of a patch.
type Change struct {
	Path string
	// Diff is a unified diff, or the whole content of an added or deleted file.
	Diff           Text
	Added, Deleted bool
}

// Package trace is the one event model that every Codex loader emits. Version quirks end before it.
//
// Strings and Text in an event point into the loader's buffer and are valid only during the call.
// A Recorder that keeps one must copy it, and may keep only what Name lets through.
package trace

// Sink receives the contents of one file.
type Sink interface {
	// Thread starts a thread. A file can hold several, also interleaved.
	Thread(Identity) Recorder
	// Problem reports something about the file itself.
	Problem(Finding)
	// Unknown reports a line of a type that the loader does not know.
	Unknown(kind string, line int)
}

// Recorder receives one thread's events in the order in which they were written.
type Recorder interface {
	// Identify fills in what was not yet known of the thread.
	Identify(Identity)
	StartTurn(At, TurnStart)
	EndTurn(At, TurnEnd)
	Configure(At, Settings)
	Snapshot(At, Snapshot)
	Response(At, Response)
	Message(At, Message)
	Call(At, *Call)
	Mark(At, Mark)
	// Close ends the thread and says what its recording was able to show.
	Close(Coverage)
}

// Need says which events a caller wants, so that loaders can skip the other lines.
type Need uint8

// The needs.
const (
	// NeedUsage is turns, settings, tokens and lineage.
	NeedUsage Need = iota
	// NeedAll adds messages and tool calls, and has every line checked for damage.
	NeedAll
)

// At is where and when an event was written. Time is in Unix milliseconds, and 0 if unknown.
type At struct {
	Line int
	Time int64
}

// Kind is a thread's relation to its parent.
type Kind uint8

// The kinds of thread.
const (
	Root Kind = iota
	Fork
	Subagent
	Review
)

var kindNames = []string{"root", "fork", "subagent", "review"}

func (k Kind) String() string { return kindNames[k] }

// ParseKind returns the kind with the given name.
func ParseKind(name string) (Kind, bool) { return lookup[Kind](kindNames, name) }

// History says how a recording relates to the work that came before it.
type History uint8

// The kinds of history.
const (
	// Fresh starts from nothing, or the loader has left out the copied part.
	Fresh History = iota
	// Continued starts from a running total that is in another file.
	Continued
	// Copied starts with an ancestor's turns, and only a relative's file shows where they end.
	Copied
)

// Identity describes a thread. An empty ID means that the recording names none.
type Identity struct {
	ID, Parent string
	Kind       Kind
	// Guardian marks an approval reviewer.
	Guardian bool
	Format   Format
	History  History
	Version  string
	// File is set only where a thread moves on to another file.
	File string
	// Line is where the thread starts in its file.
	Line  int
	Study *Study
}

// Study is a bench run's metadata.
type Study struct {
	Campaign  string `json:"campaign_id,omitempty"`
	Run       string `json:"run_id,omitempty"`
	Instance  string `json:"instance_id,omitempty"`
	Repo      string `json:"repo,omitempty"`
	Cohort    string `json:"cohort_id,omitempty"`
	Mode      string `json:"study_mode,omitempty"`
	TaskClass string `json:"task_class,omitempty"`
	Attempt   int    `json:"attempt,omitempty"`
}

// TurnStart opens a turn, and leaves an open one unfinished.
type TurnStart struct {
	ID string
	// Unmarked is set for formats that write no event when a turn completes.
	Unmarked bool
}

// Status is how a turn ended.
type Status uint8

// The ways a turn ends. An unfinished turn was killed or is still running.
const (
	Unfinished Status = iota
	Completed
	Aborted
	Failed
)

var statusNames = []string{"unfinished", "completed", "aborted", "failed"}

func (s Status) String() string { return statusNames[s] }

// ParseStatus returns the status with the given name.
func ParseStatus(name string) (Status, bool) { return lookup[Status](statusNames, name) }

// TurnEnd closes the open turn. Times are in seconds.
type TurnEnd struct {
	Status               Status
	Label                Label
	Duration, FirstToken Measure
}

// Settings is a thread's configuration. An empty field was not recorded.
type Settings struct {
	Model, Provider, Tier, Approval, Sandbox, Personality, Effort, Directory string
	// Requested marks what a client asked for, as against what came into force.
	Requested bool
	// Upcoming marks a model that is announced but not yet billed.
	Upcoming bool
}

// Role is who a message is from.
type Role uint8

// The roles.
const (
	Prompt Role = iota
	Assistant
	Reasoning
	// Instruction is context that the harness injects.
	Instruction
)

// Message is text that is not part of a tool call.
type Message struct {
	Role Role
	Text Text
	// Final marks an answer, Commentary a note along the way. Older formats set neither.
	Final, Commentary bool
	// Layer names which instructions these are, where the format says so.
	Layer string
}

// MarkKind is the kind of a Mark.
type MarkKind uint8

// The kinds of mark.
const (
	// Compacted replaces the context with a summary.
	Compacted MarkKind = iota
	// CompactedRemotely is a compaction whose request only a usage record would show.
	CompactedRemotely
	RolledBack
	// Spawned starts a sub-agent.
	Spawned
	// Reviewing shows that the turn's work is done, and billed, in a review thread.
	Reviewing
	// Guarded shows that an approval reviewer ran.
	Guarded
	// Acted and Answered show model output that is, or is not, a tool call.
	Acted
	Answered
	// Damaged stands for a line that could not be read. With the Name Throughout, its place is unknown.
	Damaged
	// CallsHidden shows that commands may have run without being recorded.
	CallsHidden
	// Unrecorded shows that nothing can be known of the thread's own work; Name says why.
	Unrecorded
	// SkillListed names a skill of the catalogue.
	SkillListed
	// Probed is a study probe; Name is its subsystem and Label its own classification.
	Probed
)

// Mark is an event with little or no content.
type Mark struct {
	Kind  MarkKind
	Name  string
	Label Label
}

// Throughout is the Name of damage that could be anywhere in the thread.
const Throughout = "throughout"

// UnknownFork is why a fork's own work cannot be known.
const UnknownFork = "the fork's own work cannot be told from its copied history; add its parent's rollout to the input"

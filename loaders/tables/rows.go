package tables

import "codex-assay/loaders/trace"

// A row's fields are its table's columns, named by their json tags. An empty string, a zero Time and a nil are null.
// A slice or a struct is a column of JSON text. Reading only usage skips the columns tagged need:"all".
//
// Users keep their exports: never rename or remove a column, and tag a new one since:"later", so that it may be absent.

// Time is in Unix milliseconds.
type Time int64

// Place is a line of a file that the export was made from.
type Place struct {
	File string `json:"file"`
	Line int64  `json:"line"`
}

// InTurn names a turn by its thread and its position there, from 1.
type InTurn struct {
	ThreadID   string `json:"thread_id,omitempty"`
	TurnNumber *int64 `json:"turn_number,omitempty"`
}

// Thread is a row of threads.
type Thread struct {
	ThreadID    string `json:"thread_id"`
	ParentID    string `json:"parent_id"`
	Kind        string `json:"kind"`
	Project     string `json:"project"`
	Started     Time   `json:"started_at" need:"all"`
	Model       string `json:"model"`
	Provider    string `json:"provider"`
	Tier        string `json:"service_tier"`
	Approval    string `json:"approval_policy"`
	Sandbox     string `json:"sandbox"`
	Personality string `json:"personality"`
	Effort      string `json:"reasoning_effort"`
	Version     string `json:"codex_version"`
	Format      string `json:"recording"`
	Place
	Study     *trace.Study `json:"study"`
	Skills    []string     `json:"skills" need:"all"`
	Guardian  bool         `json:"guardian"`
	Anonymous bool         `json:"anonymous"`
	Continued bool         `json:"continued"`
	Filtered  bool         `json:"filtered"`
	Unknown   string       `json:"unknown_reason"`
	Coverage  Coverage     `json:"coverage"`
	Fork      *Fork        `json:"fork_history"`
	Figures   `json:"-"`
}

// Fork is every turn in the file of a fork, of which the first are copies of an ancestor's.
// It is kept out of the other tables, so that their sums count nothing twice.
type Fork struct {
	Turns  []WholeTurn `json:"turns"`
	Copied int         `json:"copied"`
	Sure   bool        `json:"sure"`
	// Unknown is the thread's unknown_reason before the copies were taken off.
	Unknown string `json:"unknown_reason,omitempty"`
}

// WholeTurn is a turn with its rows of the other tables.
type WholeTurn struct {
	Turn     *Turn      `json:"turn"`
	Requests []*Request `json:"requests,omitempty"`
	Calls    []*Call    `json:"tool_calls,omitempty"`
	Payloads []*Payload `json:"payloads,omitempty"`
	Findings []*Finding `json:"findings,omitempty"`
}

// Turn is a row of turns.
type Turn struct {
	InTurn
	TurnID      string `json:"turn_id"`
	Started     Time   `json:"started_at,omitempty"`
	Ended       Time   `json:"ended_at,omitempty"`
	Status      string `json:"status"`
	StatusLabel string `json:"status_label"`
	Place
	Skills          []string   `json:"skills,omitempty" need:"all"`
	Breaks          []Break    `json:"breaks,omitempty" need:"all"`
	PromptHash      string     `json:"prompt_hash,omitempty"`
	Implicit        bool       `json:"implicit,omitempty"`
	Review          bool       `json:"review,omitempty"`
	Guarded         bool       `json:"guarded,omitempty"`
	ChildMissing    bool       `json:"child_missing,omitempty"`
	Damaged         bool       `json:"damaged,omitempty"`
	Cut             bool       `json:"cut,omitempty"`
	Doubtful        bool       `json:"doubtful,omitempty"`
	Continues       bool       `json:"continues,omitempty"`
	CallsHidden     bool       `json:"calls_hidden,omitempty" need:"all"`
	CallsFile       string     `json:"calls_file,omitempty" need:"all"`
	Gap             string     `json:"usage_gap,omitempty"`
	Unreconciled    []int32    `json:"unreconciled_lines,omitempty"`
	Spawns          int64      `json:"recorded_spawns,omitempty"`
	Guardians       int64      `json:"recorded_guardians,omitempty"`
	Compactions     int64      `json:"recorded_compactions,omitempty"`
	Rollbacks       int64      `json:"recorded_rollbacks,omitempty"`
	FilesChanged    int64      `json:"recorded_files_changed,omitempty" need:"all"`
	Duration        *float64   `json:"recorded_seconds,omitempty"`
	DurationLabel   string     `json:"recorded_seconds_label,omitempty"`
	FirstToken      *float64   `json:"recorded_first_token_seconds,omitempty"`
	FirstTokenLabel string     `json:"recorded_first_token_seconds_label,omitempty"`
	Unsettled       []*Request `json:"unsettled_requests,omitempty"`
	Figures         `json:"figures"`
}

// Break is a compaction or a rollback, with the context's size in tokens on each side.
type Break struct {
	Time        Time     `json:"time,omitempty"`
	Line        int32    `json:"line"`
	Rollback    bool     `json:"rollback"`
	Before      *float64 `json:"before"`
	BeforeLabel string   `json:"before_label"`
	After       *float64 `json:"after"`
	AfterLabel  string   `json:"after_label"`
}

// Request is a row of requests.
type Request struct {
	InTurn
	Time    Time   `json:"requested_at,omitempty"`
	Model   string `json:"model,omitempty"`
	Tier    string `json:"service_tier,omitempty"`
	Project string `json:"project,omitempty"`
	Place
	Label     string `json:"usage_label"`
	Lump      bool   `json:"lump,omitempty"`
	Inherited bool   `json:"inherited,omitempty"`
	Prompted  bool   `json:"prompted,omitempty"`
	Running   *int64 `json:"running_total,omitempty"`
	Window    *int64 `json:"context_window,omitempty"`
	Previous  *int64 `json:"previous_input,omitempty"`
	Opening   *int64 `json:"opening_input,omitempty"`
	Figures   `json:"figures"`
}

// Tokens names the figures from which a request is rebuilt. A request within JSON has only these.
var Tokens = []string{"input_tokens", "cached_input_tokens", "cache_write_tokens", "output_tokens", "reasoning_tokens"}

// Call is a row of tool_calls.
type Call struct {
	InTurn
	Time   Time   `json:"called_at,omitempty"`
	Kind   string `json:"kind"`
	Server string `json:"server,omitempty"`
	Name   string `json:"name"`
	Place
	Outcome       string   `json:"outcome"`
	OutcomeLabel  string   `json:"outcome_label"`
	ExitCode      *int64   `json:"exit_code,omitempty"`
	Added         *int64   `json:"patch_lines_added,omitempty"`
	Removed       *int64   `json:"patch_lines_removed,omitempty"`
	Duration      *float64 `json:"run_seconds,omitempty"`
	DurationLabel string   `json:"run_seconds_label,omitempty"`
	Span          *float64 `json:"span_seconds,omitempty"`
	SpanLabel     string   `json:"span_seconds_label,omitempty"`
	Repeat        bool     `json:"repeated_failure,omitempty"`
	AfterBreak    bool     `json:"after_break,omitempty"`
	Rediscovery   bool     `json:"rediscovery,omitempty"`
	Untold        bool     `json:"untold,omitempty"`
	Figures       `json:"figures"`
}

// CallSignals are the figures of a call.
var CallSignals = []Signal{{Name: "failed", Whole: true}, {Name: "seconds"}, {Name: "output_bytes", Whole: true}}

// Payload is a row of payloads: a scenario, or a variant of the scenario before it.
type Payload struct {
	Scenario string `json:"scenario"`
	Variant  string `json:"variant,omitempty"`
	Group    string `json:"scenario_group,omitempty"`
	InTurn
	Place
	Heaviest []KeyWeight `json:"heaviest_keys,omitempty"`
	Figures  `json:"figures"`
}

// KeyWeight is the size of one member of a decision.
type KeyWeight struct {
	Key   string `json:"key"`
	Chars int    `json:"chars"`
}

// Finding is a row of findings. One that is about a whole file has no turn number.
type Finding struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Count   int64  `json:"occurrences"`
	InTurn
	Place
	Document bool `json:"in_document,omitempty"`
	Figures  `json:"-"`
}

// Audit is a row of audits: what one job or one session of hook events adds to a signal.
type Audit struct {
	Signal string `json:"signal"`
	Item   string `json:"item"`
	Count  int64  `json:"amount"`
	Place
	Figures `json:"-"`
}

// Package facts holds what is kept of a thread once its files are read: numbers and names, never text.
// Every signal is computed from these.
package facts

import (
	"iter"
	"strings"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
)

// Thread is one thread's own work, without copied history or children.
type Thread struct {
	ID, Parent string
	Kind       trace.Kind
	Guardian   bool
	// Anonymous marks a thread whose recording names none, so that ID is a hash of its content.
	Anonymous bool
	Format    trace.Format
	History   trace.History
	Coverage  trace.Coverage
	Version   string
	Pos       trace.Pos
	Project   string
	// Config is the latest configuration in force.
	Config Config
	Study  *trace.Study
	// Turns is never empty: a thread that did nothing has one implicit turn.
	Turns []*Turn
	// Unknown says why nothing can be known of the thread's own work.
	Unknown string
	// Imported marks a thread that was read from an export.
	Imported bool
	// Filtered marks a thread that a filter has been over, so that turns, requests and children may be gone.
	Filtered bool
	// Trim is set for a fork from which lineage has taken copied turns.
	Trim *Trim
	// Skills is the catalogue, where one was recorded.
	Skills []string

	// Children is set once all files are read.
	Children []*Thread
	// ChildMissing is set if any of its turns has that mark.
	ChildMissing bool
	// Figures holds the signals that have been worked out already, by their place in the catalogue.
	Figures []evidence.Packed
}

// Config is the settings that a thread ran with. An empty field was not recorded.
type Config struct {
	Model       string `json:"model,omitempty"`
	Provider    string `json:"provider,omitempty"`
	Tier        string `json:"service_tier,omitempty"`
	Approval    string `json:"approval_policy,omitempty"`
	Sandbox     string `json:"sandbox,omitempty"`
	Personality string `json:"personality,omitempty"`
	Effort      string `json:"reasoning_effort,omitempty"`
}

// ConfigNames names the fields of Config, in the order of Fields.
var ConfigNames = [...]string{"model", "provider", "service_tier", "approval_policy", "sandbox", "personality", "reasoning_effort"}

// Fields returns the fields of the configuration.
func (c *Config) Fields() [len(ConfigNames)]*string {
	return [...]*string{&c.Model, &c.Provider, &c.Tier, &c.Approval, &c.Sandbox, &c.Personality, &c.Effort}
}

// Turn is one prompt and all that followed from it. Times are Unix milliseconds, and 0 if unknown.
type Turn struct {
	// ID is Codex's id. A turn with none is "#n" for the nth of its recording, followed by "@" and the id before it, if any.
	ID string
	// Pos is where the turn starts. The lines of its requests are in the same file.
	Pos        trace.Pos
	Start, End int64
	Status     trace.Status
	// StatusLabel is the label of Status.
	StatusLabel trace.Label
	// Implicit marks a holder for events outside any turn. It is not counted as a turn.
	Implicit bool
	// Review marks a turn whose work is billed to a review thread.
	Review bool
	// Guarded marks a turn in which an approval reviewer ran.
	Guarded bool
	// ChildMissing marks a turn that started a child of which the input has no recording.
	ChildMissing bool
	// Damaged marks a turn with a line that could not be read.
	Damaged bool
	// Cut marks a turn of which a filter has removed requests.
	Cut bool
	// Doubtful marks a turn that is probably, but not provably, the thread's own.
	Doubtful bool
	// Continues marks the first turn of a recording that starts after the thread did.
	Continues bool
	// Spawns counts the sub-agents started, and Guardians the approval reviewers.
	Spawns, Guardians      int32
	Compactions, Rollbacks int32
	// Prompt is a hash of the turn's first prompt.
	Prompt uint64
	// Duration and FirstToken are in seconds.
	Duration, FirstToken trace.Measure

	Requests []Request
	// Unsettled is Requests as recorded, where lineage has changed them in a way that one more recording could overturn.
	Unsettled []Request
	// Gap says what billed usage is known to be missing from Requests.
	Gap string
	// Unreconciled lists the lines at which the running total rose by something other than its request.
	Unreconciled []int32

	// Work is nil when only usage was read.
	Work *Work
	// Stored gives the figures of a turn that was read from an export, by signal name.
	Stored func(signal string) (evidence.Figure, bool)
}

// Request is one billed request.
type Request struct {
	trace.Usage
	Time int64
	// Running is the thread's running total after the request, by which it is told from a twin. It is 0 if unknown.
	Running int64
	Billing *Billing
	Line    int32
	// Window is the model's context window, Previous the input of the request before in the same context,
	// and Opening the input of the thread's first request. Each is 0 if unknown.
	Window, Previous, Opening int32
	Label                     trace.Label
	Omitted                   trace.Omitted
	// Lump marks the sum of an unknown number of requests.
	Lump bool
	// Process marks the total of an exec process that is not yet settled against the thread's other processes.
	Process bool
	// Inherited marks a first request that may be a replay of an ancestor's last one.
	// It stays until lineage is settled, and Prompted says whether the model had written anything by then.
	Inherited, Prompted bool
}

// Billing is what decides a request's price. An empty field was not recorded.
type Billing struct {
	Model, Tier string
}

// Requests yields every request of the thread with its turn.
func (t *Thread) Requests() iter.Seq2[*Turn, *Request] {
	return func(yield func(*Turn, *Request) bool) {
		for _, turn := range t.Turns {
			for i := range turn.Requests {
				if !yield(turn, &turn.Requests[i]) {
					return
				}
			}
		}
	}
}

// Start is the time of the thread's first event, or 0.
func (t *Thread) Start() int64 {
	for _, turn := range t.Turns {
		if turn.Start != 0 {
			return turn.Start
		}
	}
	return 0
}

// Tree yields the thread and its descendants, parents first.
func (t *Thread) Tree() iter.Seq[*Thread] {
	return func(yield func(*Thread) bool) {
		for queue := []*Thread{t}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Children...)
		}
	}
}

// At returns the place of a line in the turn's file.
func (t *Turn) At(line int32) trace.Pos { return trace.Pos{File: t.Pos.File, Line: int(line)} }

// Audit is one counted item that belongs to no thread, such as a job or a session's hook events.
// Items with the same Signal and Key are one item, however many inputs hold them.
type Audit struct {
	Signal, Key string
	Count       int
	Pos         trace.Pos
}

// Tokens is the sum of the turn's requests.
func (t *Turn) Tokens() (sum trace.Usage) {
	for i := range t.Requests {
		sum = sum.Plus(t.Requests[i].Usage)
	}
	return sum
}

// Named reports whether Codex gave the turn an id that is its alone.
func (t *Turn) Named() bool { return t.ID != "" && t.ID[0] != '#' }

// Key names the turn among those of all threads.
func (t *Turn) Key(thread *Thread) string {
	if t.Named() {
		return t.ID
	}
	number, _, _ := strings.Cut(t.ID, "@")
	return thread.ID + number
}

// Outcome says how the turn ended.
func (t *Turn) Outcome() string {
	if t.Implicit {
		return "outside turns"
	}
	return t.Status.String()
}

// Idle reports whether the turn is only a holder, with no usage known or lost.
func (t *Turn) Idle(thread *Thread) bool {
	return t.Implicit && len(t.Requests) == 0 && t.Gap == "" && thread.Unknown == ""
}

// Blank returns an implicit turn with nothing in it, at the turn's place.
func (t *Turn) Blank() *Turn {
	blank := &Turn{ID: "#0", Pos: t.Pos, Implicit: true}
	if t.Work != nil {
		blank.Work = &Work{File: t.Work.File, Rules: make([]RuleResult, len(t.Work.Rules))}
	}
	return blank
}

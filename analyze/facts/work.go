package facts

import (
	"codex-assay/analyze/payloads"
	"codex-assay/loaders/trace"
)

// Work is what a turn did, beyond its tokens.
type Work struct {
	Calls []Call
	// File holds the lines of Calls and Rules. It is the turn's, unless another recording shows its calls better.
	File string
	// Counts holds the tallies.
	Counts [tallyCount]int32
	// CallsHidden marks a turn in which commands may have run without being recorded.
	CallsHidden bool
	// Compared marks a turn in which a requested setting could be held against the active one.
	Compared bool
	// ProbeLabel is the weakest classification of the turn's probes.
	ProbeLabel trace.Label
	// LimitUsed is the highest percentage used of any rate limit.
	LimitUsed trace.Measure
	Breaks    []Break
	Skills    []string
	// Rules holds one result for each rule of the policy, in its order.
	Rules []RuleResult
	// ImportedRules stands in for Rules where the calls were read from an export.
	ImportedRules *ImportedRules
	Findings      []trace.Finding
	// Scenarios holds the router payloads that the turn's tools printed.
	Scenarios []*payloads.Scenario
	// Excerpt is the start of the prompt, for local reports only.
	Excerpt string
}

// Tally names one of a turn's counts.
type Tally uint8

// The tallies. Discourse is the first of one for each category.
const (
	Messages Tally = iota
	MessageChars
	MessageTokens
	Sentences
	Paragraphs
	Bullets
	CodeBlocks
	ReasoningChars
	SilentCalls
	BrieflyNarratedCalls
	NarratedCalls
	FilesChanged
	ConfigDrifts
	ConfigMismatches
	InstructionShifts
	SkillsListed
	ProbeEvents
	Unclassified
	Discourse
	tallyCount = Discourse + 11
)

// Call is one tool call.
type Call struct {
	// Name is the program of a command, and else the tool.
	Name, Server string
	// Excerpt is the start of the command, for local reports only.
	Excerpt string
	Time    int64
	// Duration is the tool's own run time, and Span the time from the call to its result, in seconds.
	Duration, Span trace.Measure
	// OutputBytes is negative if no output was recorded. So is Added if a patch's lines were not.
	OutputBytes    int64
	Line           int32
	Added, Removed int32
	ExitCode       int32
	HasExitCode    bool
	Kind           trace.CallKind
	Outcome        trace.Outcome
	// Label is that of Outcome.
	Label trace.Label
	// Repeat marks a failure of a command that had failed before, with no success in between.
	Repeat bool
	// AfterBreak marks a command that follows a compaction or rollback, and Rediscovery one that repeats one from before it.
	AfterBreak, Rediscovery bool
	// Untold marks a command of which it cannot be told what it runs.
	Untold bool
}

// Break is a compaction or a rollback. Before and After are the context's size in tokens.
type Break struct {
	Time          int64
	Line          int32
	Rollback      bool
	Before, After trace.Measure
}

// RuleResult is what one rule found in one turn.
type RuleResult struct {
	// Value is the number of violations, or the longest stretch for a rule that limits one.
	Value float64
	Label trace.Label
	// Undecided says why the recording cannot show whether the rule held throughout.
	Undecided string
	// Violations lists the places at which it was broken.
	Violations []Violation
}

// Violation is one breach of a rule.
type Violation struct {
	Line int32
	// Value is the length of the stretch, for a rule that limits one.
	Value float64
	// Excerpt is for local reports only.
	Excerpt string
}

// At returns the place of a call or a violation.
func (w *Work) At(line int32) trace.Pos { return trace.Pos{File: w.File, Line: int(line)} }

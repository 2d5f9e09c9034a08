package trace

// Label says how well a value is known. A larger label is weaker, so max gives the weakest.
type Label uint8

// The labels, strongest first.
const (
	Observed Label = iota
	Inferred
	Estimated
	Unobservable
)

// LabelNames holds the name of each label, strongest first.
var LabelNames = []string{"observed", "inferred", "estimated", "unobservable"}

func (l Label) String() string { return LabelNames[l] }

// ParseLabel returns the label with the given name.
func ParseLabel(name string) (Label, bool) { return lookup[Label](LabelNames, name) }

// MarshalText writes the label's name.
func (l Label) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// Format is a kind of recording. Where several describe one thread, the earliest in this list leads.
type Format uint8

// The kinds of recording.
const (
	PaginatedRollout Format = iota
	LegacyRollout
	EventStream
	AppServerStream
	// TimedExecLog is an exec log to whose lines a harness has added the time.
	TimedExecLog
	ExecLog
	BareRollout
	HookLog
)

// FormatNames holds the name of each format.
var FormatNames = []string{
	"paginated rollout", "legacy rollout", "event stream", "app-server stream", "timed exec log", "exec log",
	"bare rollout", "hook log",
}

func (f Format) String() string { return FormatNames[f] }

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, bool) { return lookup[Format](FormatNames, name) }

// IsExec reports whether the format gives usage only as the total of each process.
func (f Format) IsExec() bool { return f == ExecLog || f == TimedExecLog }

// Facet is one aspect of a run that a format may or may not record.
type Facet uint8

// The facets.
const (
	Turns Facet = iota
	TurnEnds
	Tokens
	Requests
	// Clock is how long turns take, and Timestamps when each call was made.
	Clock
	Timestamps
	FirstToken
	Config
	// Requested is the settings that were asked for.
	Requested
	RateLimits
	Messages
	Reasonings
	Instructions
	// Catalogue is the list of skills.
	Catalogue
	Calls
	ShellOutcomes
	ShellTimes
	PatchOutcomes
	PatchLines
	MCPOutcomes
	MCPTimes
	Compactions
	Rollbacks
	Agents
	Probes
	facetCount
)

// Coverage is the strongest label that a recording allows for each facet.
type Coverage [facetCount]Label

// With returns the coverage with the given facets set to a label.
func (c Coverage) With(label Label, facets ...Facet) Coverage {
	for _, facet := range facets {
		c[facet] = label
	}
	return c
}

// Best returns the coverage of the most telling recordings of a format.
func (f Format) Best() Coverage {
	var full Coverage
	switch f {
	case PaginatedRollout, LegacyRollout:
		return full.With(Unobservable, Requested, Probes)
	case EventStream:
		return full.With(Unobservable, Timestamps)
	case AppServerStream:
		return full.With(Unobservable, FirstToken, Instructions, Catalogue, Probes)
	case ExecLog:
		return full.With(Unobservable, Requests, Clock, Timestamps, FirstToken, Config, Requested, RateLimits,
			Instructions, Catalogue, ShellTimes, PatchLines, MCPTimes, Compactions, Rollbacks, Probes)
	case TimedExecLog:
		return ExecLog.Best().With(Inferred, Clock, Timestamps, ShellTimes, MCPTimes)
	case BareRollout:
		return full.With(Inferred, Turns, TurnEnds, ShellOutcomes, ShellTimes, PatchOutcomes, MCPOutcomes).
			With(Unobservable, Tokens, Requests, Clock, Timestamps, FirstToken, Config, Requested, RateLimits, Catalogue,
				MCPTimes, Compactions, Rollbacks, Probes)
	default:
		return full.With(Inferred, TurnEnds, ShellTimes, MCPTimes, Clock).
			With(Unobservable, Tokens, Requests, FirstToken, Requested, RateLimits, Reasonings, Instructions, Catalogue,
				Agents, Compactions, Rollbacks, Probes)
	}
}

// Measure is a number that a recording may not hold. The zero Measure is unknown.
type Measure struct {
	Value float64
	Label Label
	Known bool
}

// Measured returns a known Measure.
func Measured(value float64, label Label) Measure { return Measure{value, label, true} }

// Better returns whichever of the two is better known, and m if they are equal in that.
func (m Measure) Better(other Measure) Measure {
	if other.Known && (!m.Known || other.Label < m.Label) {
		return other
	}
	return m
}

func lookup[T ~uint8](names []string, name string) (T, bool) {
	var value T
	for _, known := range names {
		if known == name {
			return value, true
		}
		value++
	}
	return 0, false
}

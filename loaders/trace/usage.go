package trace

// Usage is a count of tokens. Input includes Cached and CacheWrite, and Output includes Reasoning.
type Usage struct {
	Input, Cached, CacheWrite, Output, Reasoning int64
}

// MaxTokens is the largest count accepted. It keeps sums exact in a float64.
const MaxTokens = 1 << 44

// Total is input plus output.
func (u Usage) Total() int64 { return u.Input + u.Output }

// Plus adds field by field.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Cached + v.Cached, u.CacheWrite + v.CacheWrite, u.Output + v.Output, u.Reasoning + v.Reasoning}
}

// Minus subtracts field by field.
func (u Usage) Minus(v Usage) Usage {
	return Usage{u.Input - v.Input, u.Cached - v.Cached, u.CacheWrite - v.CacheWrite, u.Output - v.Output, u.Reasoning - v.Reasoning}
}

// Valid reports whether every field is between 0 and MaxTokens.
func (u Usage) Valid() bool {
	return min(u.Input, u.Cached, u.CacheWrite, u.Output, u.Reasoning) >= 0 &&
		max(u.Input, u.Cached, u.CacheWrite, u.Output, u.Reasoning) <= MaxTokens
}

// Omitted lists the fields that a recording's usage objects lack.
type Omitted struct {
	Cached, CacheWrite, Reasoning bool
}

// Snapshot is a thread's running total, with the request that was added to it last.
type Snapshot struct {
	Total, Last Usage
	Omitted     Omitted
	// HasTotal is false for a snapshot that carries only rate limits.
	HasTotal bool
	// Inherited marks a total that the thread's own work starts from.
	Inherited bool
	// Estimate is the context's size where Last is no request, as after a compaction.
	Estimate int64
	Window   int64
	// LimitUsed is the percentage used of the tightest rate limit.
	LimitUsed Measure
}

// Response is usage that is recorded by itself, with no running total.
type Response struct {
	// ID is set for a usage record, which overrules its turn's snapshots. It is Unnamed if the record has no id.
	ID      string
	Usage   Usage
	Omitted Omitted
	// Process marks the total of a whole exec process, which may include earlier processes.
	Process bool
}

// Unnamed is the ID of a usage record that has none.
const Unnamed = "?"

// Package rules checks a thread's tool calls against the rules of a policy.
//
// Every test has three answers. Where the recording cannot say yes or no, the rule is undecided, never satisfied.
package rules

import "reflect"

// Spec is a [[rule]] table of a policy.
type Spec struct {
	ID          string `toml:"id"`
	Description string `toml:"description"`
	// Signal defaults to the id, with underscores for hyphens.
	Signal string `toml:"signal"`
	// Kind defaults to "forbid".
	Kind  string    `toml:"kind"`
	Match *Selector `toml:"match"`
	// Max is the gate's bound: the longest stretch, or else the number of violations tolerated.
	Max *float64 `toml:"max"`
	// Inferred marks a rule that only approximates what it stands for.
	Inferred *bool `toml:"inferred"`

	// Then and Within belong to "follow".
	Then   *Selector `toml:"then"`
	Within *int      `toml:"within"`
	// Min and Reset belong to "min_minutes".
	Min   *float64  `toml:"min"`
	Reset *Selector `toml:"reset"`
	// Allow belongs to "allow", and Reason to "manual".
	Allow  []string `toml:"allow"`
	Reason string   `toml:"reason"`
}

// Selector picks calls. Every key that is set must hold, and of a list, any item.
type Selector struct {
	Tool    Globs  `toml:"tool"`
	Program Globs  `toml:"program"`
	Command string `toml:"command"`
	Line    string `toml:"line"`
	Reading *bool  `toml:"reading"`

	Path    Globs `toml:"path"`
	Reads   Globs `toml:"reads"`
	Writes  Globs `toml:"writes"`
	Removes Globs `toml:"removes"`

	// Arguments and Result map gjson paths to regular expressions.
	Arguments map[string]string `toml:"arguments"`
	Result    map[string]string `toml:"result"`
	Failed    *bool             `toml:"failed"`

	Any    []Selector `toml:"any"`
	Unless []Selector `toml:"unless"`
}

// Globs is a list of patterns, of which a single one may be written as a string.
type Globs []string

// UnmarshalText reads a single pattern.
func (g *Globs) UnmarshalText(pattern []byte) error {
	*g = Globs{string(pattern)}
	return nil
}

// Over returns base with every key that s sets replaced. A rule of another kind replaces base altogether.
func (s Spec) Over(base Spec) Spec {
	if s.Kind != "" && s.Kind != base.kindName() {
		return s
	}
	over, merged := reflect.ValueOf(s), reflect.ValueOf(&base).Elem()
	for i := range over.NumField() {
		if !over.Field(i).IsZero() {
			merged.Field(i).Set(over.Field(i))
		}
	}
	return base
}

func (s Spec) kindName() string {
	switch {
	case s.Kind != "":
		return s.Kind
	case s.Allow != nil:
		return kindNames[allow]
	}
	return kindNames[forbid]
}

// Error is a mistake in a rule. Key is the key of its table that holds the mistake.
type Error struct{ Key, Message string }

func (e *Error) Error() string { return e.Key + ": " + e.Message }

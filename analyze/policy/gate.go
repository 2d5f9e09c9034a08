package policy

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/rules"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// GateSpec is a [[gate]] table.
type GateSpec struct {
	ID          string        `toml:"id"`
	Description string        `toml:"description"`
	SignalName  string        `toml:"signal"`
	Stat        evidence.Stat `toml:"stat"`
	Min         *float64      `toml:"min"`
	Max         *float64      `toml:"max"`
	MaxIncrease *Tolerance    `toml:"max_increase"`
	MaxDecrease *Tolerance    `toml:"max_decrease"`
	Evidence    string        `toml:"evidence"`
	Over        string        `toml:"over"`
	// OnBreach is the status of a gate whose bound is broken.
	OnBreach string `toml:"on_breach"`
	// When is "present" for a gate that applies only if the input or the baseline has something for it.
	When string `toml:"when"`
	// Scenarios limits a payload gate. Each must be there, unless Required is false.
	Scenarios rules.Globs `toml:"scenarios"`
	Required  *bool       `toml:"required"`
}

// Gate is a checked gate.
type Gate struct {
	GateSpec
	Signal *signals.Signal
	// Weakest is the weakest label accepted.
	Weakest evidence.Label
	// Pos is where the gate is written.
	Pos trace.Pos

	source place
}

// Selection is the aggregate that the gate bounds.
func (g *Gate) Selection() signals.Selection {
	return signals.Selection{Stat: g.Stat, OverKnown: g.Over == "known"}
}

// Conditional reports whether the gate applies only where there is something for it.
func (g *Gate) Conditional() bool { return g.When == "present" }

// Relative reports whether the gate bounds a change.
func (g *Gate) Relative() bool { return g.MaxIncrease != nil || g.MaxDecrease != nil }

// Covers reports whether the gate looks at a scenario.
func (g *Gate) Covers(names ...string) bool {
	return len(g.Scenarios) == 0 || slices.ContainsFunc(g.Scenarios, func(pattern string) bool { return Matches(pattern, names...) })
}

// Matches reports whether an entry of a gate's scenarios stands for a scenario with any of the names.
func Matches(pattern string, names ...string) bool {
	isGlob := strings.ContainsAny(pattern, "*?[{")
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && (name == pattern || isGlob && doublestar.MatchUnvalidated(pattern, name))
	})
}

// Tolerance is how far a figure may move: an amount, or a percentage of the baseline.
type Tolerance struct {
	Amount  float64
	Percent bool
}

// UnmarshalText reads "10%" or a plain number.
func (t *Tolerance) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(strings.ReplaceAll(string(text), "_", ""), "%")
	amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(amount >= 0) || math.IsInf(amount, 0) {
		return errors.New(`a tolerance is a number from 0 up, or a percentage such as "10%"`)
	}
	*t = Tolerance{amount, percent}
	return nil
}

// Of returns the tolerance as an amount, given the baseline's value.
func (t Tolerance) Of(base float64) float64 {
	if t.Percent {
		return math.Abs(base) * t.Amount / 100
	}
	return t.Amount
}

func (t Tolerance) String() string {
	text := strconv.FormatFloat(t.Amount, 'f', -1, 64)
	if t.Percent {
		text += "%"
	}
	return text
}

// MarshalText writes the tolerance as a policy does.
func (t Tolerance) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

func (g *Gate) check(catalogue *signals.Catalogue, knownNames func() []string) error {
	at := g.source
	g.Pos = at.pos("")
	if g.Signal = catalogue.Find(g.SignalName); g.SignalName == "" {
		return at.errorf("", "the gate needs a signal; codex-assay signals lists them")
	} else if g.Signal == nil {
		return at.unknown("signal", "signal", g.SignalName, knownNames())
	}
	for _, choice := range []struct{ key, given, allowed string }{
		{"stat", string(g.Stat), "sum min max mean p50 p95"}, {"evidence", g.Evidence, "observed inferred estimated"},
		{"over", g.Over, "all known"}, {"on_breach", g.OnBreach, "failed missing invalid"}, {"when", g.When, "always present"},
	} {
		if allowed := strings.Fields(choice.allowed); choice.given != "" && !slices.Contains(allowed, choice.given) {
			return at.unknown(choice.key, "value of "+choice.key, choice.given, allowed)
		}
	}
	g.Weakest, _ = trace.ParseLabel(cmp.Or(g.Evidence, "inferred"))
	return g.checkBounds()
}

func (g *Gate) checkBounds() error {
	infinite := func(bound *float64) bool { return bound != nil && (math.IsNaN(*bound) || math.IsInf(*bound, 0)) }
	switch at := g.source; {
	case g.Min == nil && g.Max == nil && !g.Relative():
		return at.errorf("", "the gate needs a bound: min, max, max_increase or max_decrease")
	case infinite(g.Min) || infinite(g.Max):
		return at.errorf("", "min and max must be finite numbers")
	case g.Min != nil && g.Max != nil && *g.Min > *g.Max:
		return at.errorf("min", "min is above max, so the gate can never hold")
	case g.Scenarios != nil && g.Signal.Scope != signals.Payload:
		return at.errorf("scenarios", "only a gate on a payload signal can be limited to scenarios")
	case g.Scenarios != nil && len(g.Scenarios) == 0:
		return at.errorf("scenarios", "scenarios is empty; leave it out to cover all of them")
	case g.Required != nil && g.Scenarios == nil:
		return at.errorf("required", "required needs a list of scenarios")
	}
	return nil
}

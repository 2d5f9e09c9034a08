package rules

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/pelletier/go-toml/v2"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
)

type kind uint8

const (
	forbid kind = iota
	allow
	require
	first
	maxCalls
	maxMinutes
	minMinutes
	follow
	manual
)

var kindNames = []string{"forbid", "allow", "require", "first", "max_calls", "max_minutes", "min_minutes", "follow", "manual"}

// limitsStretch reports whether the kind measures a length, rather than counting violations.
func (k kind) limitsStretch() bool { return k == first || k == maxCalls || k == maxMinutes }

// Rule is a compiled rule, safe to share between checkers. Its gate is Signal <= Limit.
type Rule struct {
	ID, Signal, Unit, Description string
	// Stat is how turns aggregate: a sum of violations, or the maximum of stretches.
	Stat  evidence.Stat
	Limit float64
	// Method is the strongest label that its results can have.
	Method trace.Label
	// Manual is the reason why no recording can decide the rule.
	Manual string
	// Inactive marks an allow-list that has no list.
	Inactive bool
	// Digest identifies what the signal measures, whatever the limit.
	Digest string

	kind kind
	// second is the "then" or "reset" selector.
	match, second *selector
	within        int
	minMinutes    float64
}

// Compile checks a rule. Its errors are of type *Error.
func Compile(spec Spec) (*Rule, error) {
	rule := &Rule{
		ID: spec.ID, Signal: cmp.Or(spec.Signal, strings.ReplaceAll(spec.ID, "-", "_")), Description: spec.Description,
		Unit: "violations", Stat: evidence.Sum, Limit: valueOf(spec.Max), Manual: spec.Reason, Digest: digest(spec),
		within: valueOf(spec.Within), minMinutes: valueOf(spec.Min),
	}
	for known := forbid; known <= manual; known++ {
		if kindNames[known] == spec.kindName() {
			rule.kind = known
		}
	}
	if err := cmp.Or(rule.checkValues(spec), rule.checkKeys(spec)); err != nil {
		return nil, err
	}
	if err := rule.compileSelectors(spec); err != nil {
		return nil, err
	}
	if rule.kind.limitsStretch() {
		rule.Unit, rule.Stat = "calls", evidence.Max
	}
	switch {
	case rule.kind == manual:
		rule.Method = trace.Unobservable
	case valueOf(spec.Inferred) || (rule.match.uses()|rule.second.uses())&(usesLine|usesCommands) != 0:
		rule.Method = trace.Inferred
	}
	if rule.kind == maxMinutes {
		rule.Unit = "minutes"
	}
	rule.Inactive = rule.kind == allow && spec.Allow == nil
	return rule, nil
}

func (r *Rule) checkValues(spec Spec) *Error {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_"
	switch {
	case spec.ID == "":
		return &Error{"id", "a rule needs an id"}
	case strings.Trim(r.Signal, nameCharacters) != "" && spec.Signal == "":
		return &Error{"id", "an id that names the signal may hold only lower-case letters, digits, hyphens and underscores"}
	case strings.Trim(r.Signal, nameCharacters) != "":
		return &Error{"signal", "a signal's name may hold only lower-case letters, digits and underscores"}
	case !slices.Contains(kindNames, spec.kindName()):
		return &Error{"kind", "the kind must be one of " + strings.Join(kindNames, ", ")}
	case !(r.Limit >= 0) || math.IsInf(r.Limit, 0):
		return &Error{"max", "max must be a number from 0 up"}
	case !(r.minMinutes >= 0) || math.IsInf(r.minMinutes, 0):
		return &Error{"min", "min must be a number from 0 up"}
	case spec.Within != nil && r.within < 1:
		return &Error{"within", "within must be 1 or more"}
	}
	return nil
}

// checkKeys refuses a key that the kind would ignore, so that no override is silently lost.
func (r *Rule) checkKeys(spec Spec) *Error {
	selects := r.kind != allow && r.kind != manual
	for _, key := range []struct {
		name                 string
		set, allowed, needed bool
	}{
		{"match", spec.Match != nil, selects, selects},
		{"max", spec.Max != nil, r.kind != manual, r.kind.limitsStretch()},
		{"then", spec.Then != nil, r.kind == follow, r.kind == follow},
		{"within", spec.Within != nil, r.kind == follow, false},
		{"min", spec.Min != nil, r.kind == minMinutes, r.kind == minMinutes},
		{"reset", spec.Reset != nil, r.kind == minMinutes, false},
		{"allow", spec.Allow != nil, r.kind == allow, false},
		{"reason", spec.Reason != "", r.kind == manual, r.kind == manual},
	} {
		if key.set && !key.allowed {
			return &Error{key.name, "a rule of kind " + kindNames[r.kind] + " takes no " + key.name}
		}
		if !key.set && key.needed {
			return &Error{"id", "a rule of kind " + kindNames[r.kind] + " needs the key " + key.name}
		}
	}
	return nil
}

func (r *Rule) compileSelectors(spec Spec) *Error {
	if r.kind == allow {
		c := compiler{key: "allow"}
		r.match = c.programsOutside(spec.Allow)
		return c.err
	}
	c := compiler{key: "match"}
	if r.match = c.selector(spec.Match); r.match.uses()&usesResult != 0 && (r.kind.limitsStretch() || r.kind == minMinutes) {
		c.fail("a rule of kind " + kindNames[r.kind] + " picks calls as they start, so it cannot test result or failed")
	}
	if c.key = "then"; spec.Then != nil {
		if r.second = c.selector(spec.Then); r.second.uses()&usesResult != 0 {
			c.fail("then picks calls as they start, so it cannot test result or failed")
		}
	}
	if c.key = "reset"; spec.Reset != nil {
		r.second = c.selector(spec.Reset)
	}
	return c.err
}

func digest(spec Spec) string {
	spec.Kind = spec.kindName()
	spec.ID, spec.Signal, spec.Description, spec.Max = "", "", "", nil
	text, _ := toml.Marshal(spec) // every field has a TOML form
	return strconv.FormatUint(xxhash.Sum64(text), 16)
}

func valueOf[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}

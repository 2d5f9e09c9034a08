// Package gates holds figures against a policy's bounds. A gate never passes because its evidence went away.
package gates

import (
	"slices"

	"codex-assay/analyze/evidence"
)

// Status is what the evidence shows of a gate. Of several, the greatest decides.
type Status uint8

// The statuses.
const (
	Satisfied Status = iota
	Missing
	Failed
	Invalid
)

var statusNames = []string{"satisfied", "missing", "failed", "invalid"}

func (s Status) String() string { return statusNames[s] }

// MarshalText writes the status's name.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Verdict is what all gates come to.
type Verdict string

// The verdicts.
const (
	Pass     Verdict = "pass"
	Fail     Verdict = "fail"
	Continue Verdict = "continue"
)

// ExitCode is how the process ends with this verdict.
func (v Verdict) ExitCode() int { return map[Verdict]int{Pass: 0, Fail: 1, Continue: 3}[v] }

// VerdictOf returns the verdict of the gates that apply. If none does, nothing has been shown.
func VerdictOf(statuses []Status) Verdict {
	switch {
	case len(statuses) == 0 || slices.Max(statuses) == Missing:
		return Continue
	case slices.Max(statuses) == Satisfied:
		return Pass
	default:
		return Fail
	}
}

// atMost says whether the evidence proves that one figure is, or is not, at most another.
func atMost(low, high evidence.Figure) Status {
	within := evidence.Rounded(low.Value) <= evidence.Rounded(high.Value)
	switch {
	case within && low.Bound&evidence.AtLeast == 0 && high.Bound&evidence.AtMost == 0:
		return Satisfied
	case !within && low.Bound&evidence.AtMost == 0 && high.Bound&evidence.AtLeast == 0:
		return Failed
	default:
		return Missing
	}
}

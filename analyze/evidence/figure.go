// Package evidence holds figures, the rules by which their labels combine, and the observability map that caps them.
//
// Unknown is never 0: a figure that the files cannot give has no value, and any sum that lacks it says so.
package evidence

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/goccy/go-json"

	"codex-assay/loaders/trace"
)

// Label says how well a value is known. The weakest of several is their max.
type Label = trace.Label

// The labels, strongest first.
const (
	Observed     = trace.Observed
	Inferred     = trace.Inferred
	Estimated    = trace.Estimated
	Unobservable = trace.Unobservable
)

// Bound says what a value proves about the true one.
type Bound uint8

// The bounds. Every one but Exact makes a figure partial.
const (
	Exact Bound = iota
	AtLeast
	AtMost
	// Loose proves nothing.
	Loose
)

// BoundNames holds the name of each bound in stored reports.
var BoundNames = []string{"", "lower", "upper", "none"}

// PartialBound returns the bound that a partial figure was stored with. A name that says no side gives Loose.
func PartialBound(name string) Bound {
	if bound := slices.Index(BoundNames, name); bound > 0 {
		return Bound(bound)
	}
	return Loose
}

// and is the bound of a value that rises with two values that have these bounds.
func (b Bound) and(other Bound) Bound { return b | other }

// Figure is a value with its label.
type Figure struct {
	Value float64
	Marks
	// Reason says why the figure is unobservable, partial or invalid.
	Reason string
}

// Marks says how well a figure is known. As a struct of its own, it lets the compiler keep a Figure in registers.
type Marks struct {
	Label Label
	Bound Bound
	// Inapplicable marks an unobservable figure that had nothing to measure, so that aggregates lack nothing.
	Inapplicable bool
	// Invalid marks evidence that contradicts itself.
	Invalid bool
}

// Of returns an exact figure.
func Of[N int | int32 | int64 | float64](value N, label Label) Figure {
	return Figure{Value: float64(value), Marks: Marks{Label: label}}
}

// Unknown returns a figure that the files cannot give.
func Unknown(reason string) Figure { return Figure{Marks: Marks{Label: Unobservable}, Reason: reason} }

// None returns the figure of something that did not happen, such as the size of a compaction where there was none.
func None(reason string) Figure {
	return Figure{Marks: Marks{Label: Unobservable, Inapplicable: true}, Reason: reason}
}

// Measured turns a measure into a figure, with a reason for when it is unknown.
func Measured(m trace.Measure, reason string) Figure {
	if !m.Known {
		return Unknown(reason)
	}
	return Of(m.Value, m.Label)
}

// Known reports whether the figure has a value.
func (f Figure) Known() bool { return f.Label != Unobservable }

// Partial reports whether something is known to be left out of the value.
func (f Figure) Partial() bool { return f.Known() && f.Bound != Exact }

// Capped returns the figure with a label no stronger than the ceiling. The reason is used if that takes its value.
func (f Figure) Capped(ceiling Label, reason string) Figure {
	if ceiling == Unobservable && (f.Known() || f.Inapplicable) {
		return Unknown(reason)
	}
	f.Label = max(f.Label, ceiling)
	return f
}

// Lacking returns the figure as a partial one.
func (f Figure) Lacking(bound Bound, reason string) Figure {
	if f.Inapplicable {
		return Unknown(reason)
	}
	if f.Known() {
		f.Bound, f.Reason = f.Bound.and(bound), cmp.Or(f.Reason, reason)
	}
	return f
}

// Contradicted returns the figure as an invalid one.
func (f Figure) Contradicted(reason string) Figure {
	f.Invalid, f.Inapplicable, f.Reason = true, false, reason
	return f
}

// Ratio divides two figures. If either is partial, the ratio bounds nothing.
func Ratio(numerator, denominator Figure, ifZero string) Figure {
	switch {
	case !denominator.Known():
		return denominator
	case !numerator.Known():
		return numerator
	case denominator.Value == 0 && denominator.Partial():
		return Unknown(denominator.Reason)
	case denominator.Value == 0:
		return None(ifZero)
	}
	ratio := Of(numerator.Value/denominator.Value, max(numerator.Label, denominator.Label))
	if numerator.Partial() || denominator.Partial() {
		return ratio.Lacking(Loose, cmp.Or(numerator.Reason, denominator.Reason))
	}
	return ratio
}

// Rounded returns a value with nine decimals, which is how it is written and compared.
// That hides the noise of adding floats, so that a bound which equals a printed figure holds.
func Rounded(value float64) float64 {
	if value == math.Trunc(value) || math.Abs(value) > 1e6 {
		return value
	}
	return math.Round(value*1e9) / 1e9
}

// AppendJSON appends the figure's JSON form. A large report writes millions, so this avoids reflection.
func (f Figure) AppendJSON(out []byte, quote func(string) []byte) []byte {
	out = append(out, `{"value":`...)
	switch whole := int64(f.Value); {
	case !f.Known():
		out = append(out, "null"...)
	case float64(whole) == f.Value:
		out = strconv.AppendInt(out, whole, 10)
	default:
		out = strconv.AppendFloat(out, Rounded(f.Value), 'f', -1, 64)
	}
	out = append(append(append(out, `,"label":"`...), f.Label.String()...), '"')
	if f.Partial() {
		out = append(append(append(out, `,"partial":true,"bound":"`...), BoundNames[f.Bound]...), '"')
	}
	if f.Inapplicable {
		out = append(out, `,"applies":false`...)
	}
	if f.Invalid {
		out = append(out, `,"invalid":true`...)
	}
	if f.Reason != "" {
		out = append(append(out, `,"reason":`...), quote(f.Reason)...)
	}
	return append(out, '}')
}

// Quote returns text as a JSON string.
func Quote(text string) []byte {
	quoted, _ := json.MarshalWithOption(text, json.DisableHTMLEscape()) // a string always has a JSON form
	return quoted
}

// MarshalJSON writes the figure's JSON form.
func (f Figure) MarshalJSON() ([]byte, error) { return f.AppendJSON(nil, Quote), nil }

// Stored is a figure's JSON form, for reading it back.
type Stored struct {
	Value   *float64 `json:"value"`
	Label   string   `json:"label"`
	Partial bool     `json:"partial"`
	Bound   string   `json:"bound"`
	Applies *bool    `json:"applies"`
	Invalid bool     `json:"invalid"`
	Reason  string   `json:"reason"`
}

// Figure returns the figure that was stored.
func (s Stored) Figure() (Figure, error) {
	label, ok := trace.ParseLabel(s.Label)
	if !ok || (s.Value == nil) != (label == Unobservable) {
		return Figure{}, errors.New("a figure needs a known label, and a value unless it is unobservable")
	}
	f := Figure{Marks: Marks{Label: label, Inapplicable: s.Applies != nil && !*s.Applies, Invalid: s.Invalid}, Reason: s.Reason}
	if s.Value != nil {
		f.Value = *s.Value
	}
	if s.Partial {
		f.Bound = PartialBound(s.Bound)
	}
	return f, nil
}

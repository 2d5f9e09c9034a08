package evidence

import (
	"cmp"
	"math"
	"slices"
)

// Stat is a way to make one figure of many.
type Stat string

// The statistics.
const (
	Sum  Stat = "sum"
	Min  Stat = "min"
	Max  Stat = "max"
	Mean Stat = "mean"
	P50  Stat = "p50"
	P95  Stat = "p95"
)

// Stats lists every statistic.
var Stats = []Stat{Sum, Min, Max, Mean, P50, P95}

// Lack is the bound that the statistic has when members are missing.
func (s Stat) Lack() Bound {
	switch s {
	case Sum, Max:
		return AtLeast
	case Min:
		return AtMost
	default:
		return Loose
	}
}

// Aggregate makes one figure of many. It takes the weakest label of its known members,
// and unobservable members make it partial.
type Aggregate struct {
	Stat Stat
	// Known and Unknown count the members with and without a value. Inapplicable ones are neither.
	Known, Unknown int

	result             Figure
	values             []float64
	whyUnknown, whyNot string
	whyInvalid         string
}

// Add takes in one member.
func (a *Aggregate) Add(member Figure) {
	if member.Label != Unobservable && member.Bound == Exact && !member.Invalid && a.Stat == Sum {
		a.result.Value, a.result.Label, a.Known = a.result.Value+member.Value, max(a.result.Label, member.Label), a.Known+1
		return
	}
	if member.Invalid && a.whyInvalid == "" {
		a.whyInvalid = member.Reason
	}
	switch {
	case member.Inapplicable:
		a.whyNot = member.Reason
	case !member.Known():
		a.Unknown++
		a.whyUnknown = cmp.Or(a.whyUnknown, member.Reason)
	default:
		a.addKnown(member)
	}
}

func (a *Aggregate) addKnown(member Figure) {
	a.result.Label = max(a.result.Label, member.Label)
	if member.Bound != Exact {
		a.result = a.result.Lacking(member.Bound, member.Reason)
	}
	switch {
	case a.Stat == Sum || a.Stat == Mean:
		a.result.Value += member.Value
	case a.Stat == P50 || a.Stat == P95:
		a.values = append(a.values, member.Value)
	case a.Known == 0 || a.Stat == Min && member.Value < a.result.Value || a.Stat == Max && member.Value > a.result.Value:
		a.result.Value = member.Value
	}
	a.Known++
}

// Figure returns the aggregate of all members.
func (a *Aggregate) Figure() Figure {
	result := a.OverKnown()
	if a.Unknown > 0 {
		result = result.Lacking(a.Stat.Lack(), a.whyUnknown)
	}
	return result
}

// OverKnown returns the aggregate as if the unobservable members did not exist.
func (a *Aggregate) OverKnown() Figure {
	result := a.result
	switch {
	case a.Known == 0 && a.Unknown > 0:
		result = Unknown(a.whyUnknown)
	case a.Known == 0:
		result = None(cmp.Or(a.whyNot, "the input holds nothing that this measures"))
	case a.Stat == Mean:
		result.Value /= float64(a.Known)
	case a.Stat == P50:
		result.Value = nearestRank(a.values, 50)
	case a.Stat == P95:
		result.Value = nearestRank(a.values, 95)
	}
	if a.whyInvalid != "" {
		return result.Contradicted(a.whyInvalid)
	}
	return result
}

// nearestRank picks a member rather than interpolating, so that a percentile is a value that really occurred.
func nearestRank(values []float64, percent float64) float64 {
	slices.Sort(values)
	return values[int(math.Ceil(percent*float64(len(values))/100))-1]
}

// Fold aggregates a few figures.
func Fold(stat Stat, members ...Figure) Figure {
	aggregate := Aggregate{Stat: stat}
	for _, member := range members {
		aggregate.Add(member)
	}
	return aggregate.Figure()
}

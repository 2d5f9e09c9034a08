package compare

import (
	"math"
	"slices"
	"sort"

	"github.com/aclements/go-moremath/stats"

	"codex-assay/analyze/evidence"
)

const (
	// Confidence is that of every interval.
	Confidence = 0.95
	// Alpha is the p-value up to which a change is significant.
	Alpha = 1 - Confidence
	// FewestPairs is the fewest with which the sign test can reach Alpha.
	FewestPairs = 6
	// FewestUnpaired is the same for the Mann-Whitney test, on each side.
	FewestUnpaired = 4
)

// Estimate is a typical change. Any part of a relative one can be infinite, since a rise from 0 is.
type Estimate struct {
	Change float64
	// Low, High and P are set only if Tested is. Otherwise there were too few observations.
	Low, High, P float64
	Tested       bool
}

// Significant reports whether the interval leaves out 0, which is when P is at most Alpha.
func (e Estimate) Significant() bool { return e.Tested && (e.Low > 0 || e.High < 0) }

// scale measures the change from one value to another. It never falls as head rises, and has the sign of their difference.
type scale func(base, head float64) float64

func difference(base, head float64) float64 { return head - base }

func relative(base, head float64) float64 {
	if base == head {
		return 0
	}
	return (head - base) / math.Abs(base)
}

// changes is a set of changes of which the median is the estimate.
type changes struct {
	count int
	// ranked returns a change by its place among them, from 0.
	ranked func(int) float64
	// falls and rises count those below and above 0.
	falls, rises int
	// chance is the probability that at most so many of them lie below the true change. It is nil if they are too few.
	chance func(float64) float64
}

// estimate inverts the test. A tie counts against either direction, which is what keeps the interval and the p-value in step.
func (c changes) estimate() Estimate {
	e := Estimate{Change: evidence.Rounded(c.ranked((c.count-1)/2)/2 + c.ranked(c.count/2)/2), Tested: c.chance != nil}
	if e.Tested {
		outside := sort.Search(c.count/2, func(k int) bool { return c.chance(float64(k)) > Alpha/2 }) - 1
		e.Low, e.High = c.ranked(outside), c.ranked(c.count-1-outside)
		e.P = min(1, 2*c.chance(float64(c.count-max(c.falls, c.rises))))
	}
	return e
}

// signTest gives the median change of pairs, with its order-statistic interval.
func signTest(base, head []float64, of scale) Estimate {
	const mostExact = 2000 // the library's series stops converging for far more
	all := make([]float64, len(base))
	c := changes{count: len(all), ranked: func(k int) float64 { return all[k] }}
	for i := range all {
		if all[i] = of(base[i], head[i]); all[i] < 0 {
			c.falls++
		} else if all[i] > 0 {
			c.rises++
		}
	}
	slices.Sort(all)
	switch signs := (stats.BinomialDist{N: c.count, P: 0.5}); {
	case c.count > mostExact:
		c.chance = corrected(signs.NormalApprox())
	case c.count >= FewestPairs:
		c.chance = signs.CDF
	}
	return c.estimate()
}

// mannWhitney gives the Hodges-Lehmann estimate, the median change from any base to any head, with its interval.
func mannWhitney(base, head []float64, of scale) Estimate {
	const mostExact = 400 // the exact distribution takes time in the square of this
	g := grid{slices.Sorted(slices.Values(base)), slices.Sorted(slices.Values(head)), of}
	c := changes{count: len(base) * len(head), ranked: g.ranked}
	c.falls, _, _ = g.split(-math.SmallestNonzeroFloat64)
	notRisen, _, _ := g.split(0)
	switch c.rises = c.count - notRisen; {
	case min(len(base), len(head)) < FewestUnpaired:
	case c.count > mostExact:
		count := float64(c.count)
		c.chance = corrected(stats.NormalDist{Mu: count / 2, Sigma: math.Sqrt(count * float64(len(base)+len(head)+1) / 12)})
	default:
		c.chance = stats.UDist{N1: len(base), N2: len(head)}.CDF
	}
	return c.estimate()
}

// corrected lets a normal distribution stand for one of whole numbers.
func corrected(normal stats.NormalDist) func(float64) float64 {
	return func(k float64) float64 { return normal.CDF(k + 0.5) }
}

// grid is the changes from each base to each head, both sorted. They can be hundreds of millions, so they are never listed.
type grid struct {
	base, head []float64
	of         scale
}

// split counts the changes that are at most the limit, and returns the nearest one on each side of it.
func (g grid) split(limit float64) (count int, below, above float64) {
	below, above = math.Inf(-1), math.Inf(1)
	edge := 0
	for _, base := range g.base {
		for edge > 0 && g.of(base, g.head[edge-1]) > limit {
			edge--
		}
		for edge < len(g.head) && g.of(base, g.head[edge]) <= limit {
			edge++
		}
		if count += edge; edge > 0 {
			below = max(below, g.of(base, g.head[edge-1]))
		}
		if edge < len(g.head) {
			above = min(above, g.of(base, g.head[edge]))
		}
	}
	return count, below, above
}

// ranked bisects, and moves each end on to a change that occurs, so that it ends on one.
func (g grid) ranked(k int) float64 {
	low, high := math.Inf(-1), math.Inf(1)
	for low < high {
		middle := max(low, -math.MaxFloat64)/2 + min(high, math.MaxFloat64)/2
		if middle >= high {
			middle = low
		}
		if count, below, above := g.split(middle); count > k {
			high = below
		} else {
			low = above
		}
	}
	return low
}

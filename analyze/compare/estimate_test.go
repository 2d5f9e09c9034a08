package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/aclements/go-moremath/stats"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func draw(n int, value func() float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value()
	}
	return values
}

// shapes holds figures as agents give them: skewed, small with many zeros and ties, and of either sign.
func shapes(random *rand.Rand) map[string]func() float64 {
	return map[string]func() float64{
		"tokens": func() float64 { return math.Round(math.Exp(11 + random.NormFloat64())) },
		"counts": func() float64 { return float64(max(random.IntN(5)-1, 0)) },
		"signed": random.NormFloat64,
	}
}

func TestSignTestMatchesTheTables(t *testing.T) {
	// For 20 pairs, the 95% interval of a median runs from the 6th to the 15th, and 3 falls have a p-value of 2 × 1351 / 2²⁰.
	base, head := make([]float64, 20), make([]float64, 20)
	for i := range head {
		base[i], head[i] = 100, 97.5+float64(i)
	}
	got := signTest(base, head, difference)
	if got.Change != 7 || got.Low != 2.5 || got.High != 11.5 || math.Abs(got.P-2*1351.0/(1<<20)) > 1e-12 {
		t.Errorf("got %+v", got)
	}
}

func TestMannWhitneyMatchesTheLibrary(t *testing.T) {
	random := seeded()
	for _, n := range []int{4, 9, 20, 60, 3000} {
		base, head := draw(n, random.NormFloat64), draw(n, func() float64 { return random.NormFloat64() + 2/math.Sqrt(float64(n)) })
		want, err := stats.MannWhitneyUTest(base, head, stats.LocationDiffers)
		if got := mannWhitney(base, head, difference); err != nil || math.Abs(got.P-want.P) > 1e-9 {
			t.Errorf("%d on each side: p is %g, not %g (%v)", n, got.P, want.P, err)
		}
	}
}

// TestExactLevel works out, with no sampling, how often the interval misses where a normal distribution stands in for the exact one.
func TestExactLevel(t *testing.T) {
	for _, size := range [][2]int{{21, 21}, {29, 29}, {40, 35}, {4, 101}, {5, 200}, {10, 41}} {
		// The changes are the whole numbers from 0, so the low end counts those that the interval leaves out.
		base, head := make([]float64, size[0]), make([]float64, size[1])
		for i := range base {
			base[i] = float64(-i * len(head))
		}
		for i := range head {
			head[i] = float64(i)
		}
		if level := 2 * (stats.UDist{N1: size[0], N2: size[1]}).CDF(mannWhitney(base, head, difference).Low); level > Alpha || level < Alpha-0.01 {
			t.Errorf("%v: the level is %g", size, level)
		} else {
			t.Logf("%v: the level is %.4f", size, level)
		}
	}
}

func TestGridRanksAsAListWould(t *testing.T) {
	random := seeded()
	for _, name := range []string{"tokens", "counts", "signed"} {
		for range 30 {
			g := grid{draw(1+random.IntN(8), shapes(random)[name]), draw(1+random.IntN(8), shapes(random)[name]), relative}
			slices.Sort(g.base)
			slices.Sort(g.head)
			var listed []float64
			for _, base := range g.base {
				for _, head := range g.head {
					listed = append(listed, relative(base, head))
				}
			}
			for k, want := range slices.Sorted(slices.Values(listed)) {
				if got := g.ranked(k); got != want {
					t.Fatalf("%v to %v: change %d is %g, not %g", g.base, g.head, k, got, want)
				}
			}
		}
	}
}

func TestChangeIntervalAndPValueAgree(t *testing.T) {
	random := seeded()
	for _, name := range []string{"tokens", "counts", "signed"} {
		for _, n := range append([]int{2000, 2001}, random.Perm(70)[:60]...) {
			n++
			value, shift := shapes(random)[name], float64(random.IntN(2))
			base, head := draw(n, value), draw(n, func() float64 { return value()*(1+shift) + shift })
			for fewest, test := range map[int]func([]float64, []float64, scale) Estimate{FewestPairs: signTest, FewestUnpaired: mannWhitney} {
				e, absolute := test(base, head, relative), test(base, head, difference)
				if e.Tested != (n >= fewest) || e.P != absolute.P || e.Significant() != absolute.Significant() ||
					e.Tested && (e.Significant() != (e.P <= Alpha) || e.Change < e.Low-1e-9 || e.Change > e.High+1e-9) {
					t.Errorf("%d %s: relative %+v, absolute %+v", n, name, e, absolute)
				}
			}
		}
	}
}

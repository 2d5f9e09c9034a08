package properties_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"codex-assay/analyze"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/usage"
	"codex-assay/loaders/trace"
)

func TestGeneratedThreadsHaveTheirTrueFigures(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		h := drawHistory(t)
		r := report(t, h.files.write(t))
		if len(r.Threads) != len(h.threads) {
			t.Fatalf("%d threads, not %d", len(r.Threads), len(h.threads))
		}
		for i, thread := range r.Threads {
			for name, want := range h.threads[i].truth {
				if got := r.Total(name).Signal.OfThread(thread); got.Value != want || !got.Known() || got.Partial() {
					t.Fatalf("%s of %s is %+v, not %g", name, thread.ID, got, want)
				}
			}
		}
	})
}

func expectSum(t failer, what string, parts []evidence.Figure, whole evidence.Figure) {
	t.Helper()
	sum := evidence.Fold(evidence.Sum, parts...)
	if math.Abs(sum.Value-whole.Value) > 1e-9*math.Abs(whole.Value) {
		t.Fatalf("%s add up to %+v, not %+v", what, sum, whole)
	}
	if sum.Known() && (whole.Label < sum.Label || whole.Known() && sum.Partial() && !whole.Partial()) {
		t.Fatalf("%s give %+v, yet their sum is better known: %+v", what, sum, whole)
	}
}

func TestTurnsSumToThreadsAndThreadsToTotals(t *testing.T) {
	forAllRuns(t, func(t *rapid.T, run files) {
		r := report(t, run.write(t))
		for _, total := range r.Totals {
			signal := total.Signal
			if !signal.OfTurns() || signal.Stat != evidence.Sum {
				continue
			}
			var ofThreads []evidence.Figure
			for _, thread := range r.Threads {
				var ofTurns []evidence.Figure
				for _, turn := range thread.Turns {
					ofTurns = append(ofTurns, signal.OfTurn(thread, turn))
				}
				expectSum(t, "the turns' "+signal.Name, ofTurns, signal.OfThread(thread))
				ofThreads = append(ofThreads, signal.OfThread(thread))
			}
			expectSum(t, "the threads' "+signal.Name, ofThreads, total.Figure)
		}
	})
}

func TestRowsOfUsageSumToItsTotals(t *testing.T) {
	forAllRuns(t, func(t *rapid.T, run files) {
		batch := load(t, trace.NeedUsage, analyze.Options{}, run.write(t))
		second := usage.Dimension(rapid.SampledFrom(usage.Dimensions).Draw(t, "second key"))
		for _, name := range usage.Dimensions {
			first := usage.Dimension(name)
			for _, by := range [][]usage.Dimension{{first}, slices.Compact([]usage.Dimension{first, second})} {
				table := group(batch, by...)
				for i, signal := range table.Signals {
					var ofRows []evidence.Figure
					for _, row := range table.Rows {
						ofRows = append(ofRows, row.Figure(signal))
					}
					expectSum(t, "the rows' "+signal.Name+" by "+name, ofRows, table.Totals[i])
				}
			}
		}
	})
}

func TestUsageAndReportAgree(t *testing.T) {
	forAllRuns(t, func(t *rapid.T, run files) {
		if rapid.Bool().Draw(t, "is cut") {
			run = drawCut(t, run)
		}
		folder := run.write(t)
		expectSame(t, "reading only usage changes it",
			usageJSON(t, load(t, trace.NeedAll, analyze.Options{}, folder), nil), usageJSON(t, load(t, trace.NeedUsage, analyze.Options{}, folder), nil))
	})
}

package series

import (
	"slices"
	"testing"
	"time"

	"codex-assay/analyze"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
	"codex-assay/loaders/trace"
)

// sawtooth returns the report of one thread whose context grows by 1,000 a request, and is compacted after each hundredth.
func sawtooth(t *testing.T, requests int, apart time.Duration, zone *time.Location) *summary.Report {
	t.Helper()
	loaded, err := policy.Load("", "", false)
	if err != nil {
		t.Fatal(err)
	}
	turn := &facts.Turn{Status: trace.Completed, Work: &facts.Work{}}
	start := time.Date(2026, 3, 1, 23, 30, 0, 0, time.UTC).UnixMilli()
	for i := range requests {
		turn.Requests = append(turn.Requests, facts.Request{
			Usage: trace.Usage{Input: int64(i%100+1) * 1000, Cached: 500, Output: 10}, Time: start + int64(i)*apart.Milliseconds(),
			Line: int32(2 * i), Billing: &facts.Billing{},
		})
		if i%100 == 99 {
			turn.Work.Breaks = append(turn.Work.Breaks, facts.Break{Line: int32(2*i + 1)})
		}
	}
	return summary.New(&analyze.Batch{Data: signals.Data{Threads: []*facts.Thread{{Turns: []*facts.Turn{turn}}}}}, loaded, nil, zone)
}

func TestTimelineIsBoundedAndAddsUp(t *testing.T) {
	for _, apart := range []time.Duration{0, time.Millisecond, time.Second, time.Minute, time.Hour, 30 * Day} {
		r := sawtooth(t, 5000, apart, time.FixedZone("", -9*1800))
		timeline, sum := Tokens(r), 0.0
		for _, period := range timeline.Periods {
			sum += period.Total()
		}
		if want := r.Total(signals.TotalTokens).Figure.Value; sum != want || len(timeline.Periods) > mostPeriods+1 || len(timeline.RoundTimes(4)) == 0 {
			t.Errorf("%s apart: %g of %g tokens in %d periods, ticks at %v", apart, sum, want, len(timeline.Periods), timeline.RoundTimes(4))
		}
	}
}

func TestDaysAreThoseOfTheZone(t *testing.T) {
	timeline := Tokens(sawtooth(t, 30, Day, time.FixedZone("", 3600)))
	if got := timeline.Time(0).Format(time.DateTime); timeline.Step != Day || got != "2026-03-02 00:00:00" {
		t.Errorf("steps of %s from %s", timeline.Step, got)
	}
}

func TestThinningKeepsPeaksAndCompactions(t *testing.T) {
	growth := Contexts(sawtooth(t, 50_000, time.Second, time.UTC))[0]
	isPeak := func(p Point) bool { return p.Tokens == 100_010 }
	if len(growth.Points) > 300 || !slices.ContainsFunc(growth.Points, isPeak) {
		t.Errorf("%d points: %v", len(growth.Points), growth.Points)
	}
	if marks := growth.Compactions; len(marks) != 50 || slices.ContainsFunc(marks, func(p Point) bool { return !isPeak(p) }) {
		t.Errorf("compactions at %v", marks)
	}
}

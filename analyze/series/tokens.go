package series

import (
	"cmp"
	"time"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
)

// Timeline is a batch's tokens in periods of one length.
type Timeline struct {
	Start   time.Time
	Step    time.Duration
	Periods []Period
	// Busiest is the index of the period with the most tokens, and Peak is their number.
	Busiest int
	Peak    evidence.Figure
	// Untimed is the tokens that have no recorded time.
	Untimed float64
}

// Period is the tokens of the requests in one step. Input is all that is not known to be cached.
type Period struct{ Cached, Input, Output float64 }

// Total is all of the period's tokens.
func (p Period) Total() float64 { return p.Cached + p.Input + p.Output }

// Day is the shortest step that follows the calendar.
const Day = 24 * time.Hour

const mostPeriods = 72

var steps = []time.Duration{
	time.Second, 5 * time.Second, 15 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, Day, 7 * Day,
}

// Time returns when a period starts, by the clock of the report's zone.
func (t *Timeline) Time(period int) time.Time {
	return time.UnixMilli(t.Start.UnixMilli() + int64(period)*t.Step.Milliseconds()).UTC()
}

// RoundTimes returns at most so many periods that start at round times, equally far apart.
func (t *Timeline) RoundTimes(most int) []float64 {
	for _, every := range multiples(t.Step) {
		var round []float64
		for i := range t.Periods {
			if t.Time(i).UnixMilli()/t.Step.Milliseconds()%every == 0 {
				round = append(round, float64(i))
			}
		}
		if len(round) <= most {
			return round
		}
	}
	return nil
}

// Tokens returns the batch's timeline, or nil if no request has both a time and tokens.
func Tokens(r *summary.Report) *Timeline {
	var first, last int64
	for _, thread := range r.Threads {
		for _, request := range thread.Requests() {
			if request.Time != 0 {
				at := wallClock(request.Time, r.Zone)
				first, last = min(cmp.Or(first, at), at), max(cmp.Or(last, at), at)
			}
		}
	}
	t := &Timeline{Step: stepFor(last - first)}
	t.Start = time.UnixMilli(first).UTC().Truncate(t.Step)
	periodOf := func(at int64) int64 { return (at - t.Start.UnixMilli()) / t.Step.Milliseconds() }
	t.Periods = make([]Period, max(periodOf(last)+1, FewestBars))

	total, cached, output := r.Total(signals.TotalTokens), r.Total(signals.CachedTokens).Signal, r.Total(signals.OutputTokens).Signal
	for _, thread := range r.Threads {
		for turn, request := range thread.Requests() {
			switch all := total.Signal.OfRequest(thread, turn, request); {
			case !all.Known():
			case request.Time == 0:
				t.Untimed += all.Value
			default:
				own := Period{Cached: cached.OfRequest(thread, turn, request).Value, Output: output.OfRequest(thread, turn, request).Value}
				p := &t.Periods[periodOf(wallClock(request.Time, r.Zone))]
				p.Cached, p.Input, p.Output = p.Cached+own.Cached, p.Input+max(all.Value-own.Cached-own.Output, 0), p.Output+own.Output
			}
		}
	}
	for i, period := range t.Periods {
		if period.Total() > t.Periods[t.Busiest].Total() {
			t.Busiest = i
		}
	}
	t.Peak = total.Figure
	if t.Peak.Value = t.Periods[t.Busiest].Total(); t.Peak.Value == 0 {
		return nil
	}
	return t
}

// multiples returns those of a step that people count in, up to one that spans a third of any timeline.
func multiples(step time.Duration) []int64 {
	switch step {
	case time.Second, time.Minute:
		return []int64{1, 2, 5, 10, 15, 30}
	case Day:
		return []int64{1, 2, 7, 14, 28}
	case 3 * time.Hour, 6 * time.Hour:
		return []int64{1, 2, 4, 8, 16, 24}
	default:
		return []int64{1, 2, 4, 6, 12, 24}
	}
}

// wallClock shifts a time so that UTC shows what the zone's clocks did. Days then start at midnight, whatever the season.
func wallClock(unixMilli int64, zone *time.Location) int64 {
	_, offset := time.UnixMilli(unixMilli).In(zone).Zone()
	return unixMilli + int64(offset)*1000
}

func stepFor(spanMilli int64) (step time.Duration) {
	fits := func() bool { return spanMilli/step.Milliseconds() < mostPeriods }
	for _, step = range steps {
		if fits() {
			break
		}
	}
	for !fits() {
		step *= 2
	}
	return step
}

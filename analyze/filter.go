package analyze

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"codex-assay/analyze/facts"
)

// Filter picks requests. A turn stays, with all its calls and messages, if any of its requests does.
type Filter struct {
	// Since and Until are inclusive Unix milliseconds, and 0 if open.
	Since, Until int64
	// Models and Projects are glob patterns, of which any may match.
	Models, Projects []string
}

// ParseDay returns the first and the last millisecond of a day, which is a date or counts back from today: 7d, 2w.
// Today is 1d, so that --since 7d covers seven calendar days.
func ParseDay(text string, now time.Time) (first, last int64, err error) {
	day, known := time.Time{}, false
	for _, layout := range []string{time.DateOnly, "20060102"} {
		if parsed, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			day, known = parsed, true
		}
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		number, has := strings.CutSuffix(text, unit)
		if n, err := strconv.ParseUint(number, 10, 16); has && err == nil && n > 0 {
			day, known = time.Date(now.Year(), now.Month(), now.Day()+1-int(n)*days, 0, 0, 0, 0, now.Location()), true
		}
	}
	if instant, err := time.Parse(time.RFC3339, text); err == nil {
		return max(instant.UnixMilli(), 1), max(instant.UnixMilli(), 1), nil
	}
	if !known {
		return 0, 0, fmt.Errorf("%q is not a day; write 2026-09-10, 20260910, 7d or 2026-09-10T08:00:00Z", text)
	}
	return max(day.UnixMilli(), 1), max(day.AddDate(0, 0, 1).UnixMilli()-1, 1), nil
}

// Active reports whether the filter can leave anything out.
func (f *Filter) Active() bool {
	return f.Since != 0 || f.Until != 0 || len(f.Models)+len(f.Projects) > 0
}

// Describe says what the filter keeps.
func (f *Filter) Describe(zone *time.Location) string {
	var parts []string
	for i, limit := range []int64{f.Since, f.Until} {
		if limit != 0 {
			parts = append(parts, []string{"since ", "until "}[i]+time.UnixMilli(limit).In(zone).Format(time.RFC3339))
		}
	}
	for i, names := range [][]string{f.Models, f.Projects} {
		if len(names) > 0 {
			parts = append(parts, []string{"model ", "project "}[i]+strings.Join(names, " or "))
		}
	}
	return strings.Join(parts, ", ")
}

// filtering remembers why some usage could be neither kept nor ruled out.
type filtering struct {
	*Filter
	unplaced string
}

func (f *Filter) apply(threads []*facts.Thread) (kept []*facts.Thread, unplaced string) {
	if !f.Active() {
		return threads, ""
	}
	run := &filtering{Filter: f}
	for _, thread := range threads {
		thread.Filtered = true
		thread.Turns = slices.DeleteFunc(thread.Turns, func(turn *facts.Turn) bool { return !run.keepsTurn(thread, turn) })
	}
	empty := func(thread *facts.Thread) bool { return len(thread.Turns) == 0 }
	kept = slices.DeleteFunc(threads, empty)
	for _, thread := range kept {
		thread.Children = slices.DeleteFunc(thread.Children, empty)
	}
	return kept, run.unplaced
}

func (f *filtering) keepsTurn(thread *facts.Thread, turn *facts.Turn) bool {
	all := len(turn.Requests)
	if all == 0 {
		return !turn.Idle(thread) && f.keeps(turn.Start, thread.Config.Model, thread.Project)
	}
	turn.Requests = slices.DeleteFunc(turn.Requests, func(r facts.Request) bool { return !f.keeps(r.Time, r.Billing.Model, thread.Project) })
	turn.Cut = turn.Cut || len(turn.Requests) < all
	return len(turn.Requests) > 0
}

func (f *filtering) keeps(at int64, model, project string) bool {
	outside := at != 0 && (at < f.Since || f.Until != 0 && at > f.Until)
	switch {
	case outside || model != "" && !matches(f.Models, model) || project != "" && !matches(f.Projects, project):
	case at == 0 && (f.Since != 0 || f.Until != 0):
		f.unplaced = "usage with no recorded time is left out by --since and --until"
	case model == "" && len(f.Models) > 0:
		f.unplaced = "usage with no recorded model is left out by --model"
	case project == "" && len(f.Projects) > 0:
		f.unplaced = "usage with no recorded project is left out by --project"
	default:
		return true
	}
	return false
}

func matches(patterns []string, name string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		return pattern == name || doublestar.MatchUnvalidated(pattern, name)
	})
}

package usage

import (
	"cmp"
	"slices"
	"time"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

type grouper struct {
	Grouping
	rows  map[rowKey]*Row
	order []*Row
	// owners holds, for a thread that is rolled up, the one that it counts under.
	owners map[*facts.Thread]*facts.Thread
	// today is the day of the latest request. Most requests fall on that of the one before.
	today day
}

type day struct {
	first, next       int64
	date, week, month string
}

// rowKey holds only the dimensions that are grouped by.
type rowKey struct {
	thread                            *facts.Thread
	turn                              *facts.Turn
	model, project, date, week, month string
}

func (g *grouper) findOwners(threads []*facts.Thread) {
	parents := map[*facts.Thread]*facts.Thread{}
	for _, thread := range threads {
		for _, child := range thread.Children {
			if child.Kind == trace.Subagent || child.Kind == trace.Review {
				parents[child] = thread
			}
		}
	}
	for child, owner := range parents {
		for parents[owner] != nil {
			owner = parents[owner]
		}
		g.owners[child] = owner
	}
}

func (g *grouper) addTurn(thread *facts.Thread, turn *facts.Turn) {
	owner := cmp.Or(g.owners[thread], thread)
	if len(turn.Requests) == 0 {
		// A thread that did nothing still has its row.
		if !turn.Idle(thread) || len(thread.Turns) == 1 && slices.Equal(g.By, []Dimension{Thread}) {
			g.add(g.keyOf(owner, turn, turn.Start, thread.Config.Model), part{thread, turn, nil})
		}
		return
	}
	start, key := 0, g.keyOf(owner, turn, turn.Requests[0].Time, turn.Requests[0].Billing.Model)
	for i := 1; i < len(turn.Requests); i++ {
		if next := g.keyOf(owner, turn, turn.Requests[i].Time, turn.Requests[i].Billing.Model); next != key {
			g.add(key, part{thread, turn, turn.Requests[start:i]})
			start, key = i, next
		}
	}
	g.add(key, part{thread, turn, turn.Requests[start:]})
}

func (g *grouper) keyOf(owner *facts.Thread, turn *facts.Turn, at int64, model string) (key rowKey) {
	for _, dimension := range g.By {
		switch dimension {
		case Thread:
			key.thread = owner
		case Turn:
			key.turn = turn
		case Model:
			key.model = cmp.Or(model, NoModel)
		case Project:
			key.project = cmp.Or(owner.Project, NoProject)
		case Day:
			key.date = g.dayOf(at).date
		case Week:
			key.week = g.dayOf(at).week
		case Month:
			key.month = g.dayOf(at).month
		}
	}
	return key
}

var noDay = &day{date: NoTime, week: NoTime, month: NoTime}

func (g *grouper) dayOf(at int64) *day {
	if at == 0 {
		return noDay
	}
	if at < g.today.first || at >= g.today.next {
		local := time.UnixMilli(at).In(g.Zone)
		year, month, date := local.Date()
		monday := time.Date(year, month, date-(int(local.Weekday())+6)%7, 0, 0, 0, 0, time.UTC)
		// Where clocks change, midnight can be missing or come twice, so the day holds only until the next change.
		_, change := local.ZoneBounds()
		hour, minute, second := local.Clock()
		next := at - int64(((hour*60+minute)*60+second)*1000+local.Nanosecond()/1e6) + (24 * time.Hour).Milliseconds()
		if !change.IsZero() {
			next = min(next, change.UnixMilli())
		}
		g.today = day{at, next, local.Format(time.DateOnly), monday.Format(time.DateOnly), local.Format("2006-01")}
	}
	return &g.today
}

func (g *grouper) add(key rowKey, p part) {
	row := g.rows[key]
	if row == nil {
		row = &Row{Thread: key.thread, Keys: make([]string, len(g.By))}
		if key.turn != nil {
			row.Thread = p.thread
		}
		for i, dimension := range g.By {
			row.Keys[i] = key.text(dimension, p.thread)
		}
		g.rows[key], g.order = row, append(g.order, row)
	}
	row.parts = append(row.parts, p)
	if ownWork := key.turn != nil || key.thread != nil && !g.RollUp; p.turn.ChildMissing && !ownWork {
		row.gap = signals.ChildMissing
	}
}

func (k *rowKey) text(dimension Dimension, thread *facts.Thread) string {
	switch dimension {
	case Thread:
		return k.thread.ID
	case Turn:
		return k.turn.Key(thread)
	case Model:
		return k.model
	case Project:
		return k.project
	case Day:
		return k.date
	case Week:
		return k.week
	default:
		return k.month
	}
}

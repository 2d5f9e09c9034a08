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
	dated bool
	split []keyedPart
}

type keyedPart struct {
	key rowKey
	part
}

type day struct {
	first, next       int64
	date, week, month string
}

func (d *day) holds(at int64) bool { return d.first <= at && at < d.next }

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

// addThread adds a thread whole if it falls into one row, as most do, and else in parts.
func (g *grouper) addThread(thread *facts.Thread) {
	owner := cmp.Or(g.owners[thread], thread)
	// A thread that did nothing still has its row.
	if slices.Equal(g.By, []Dimension{Thread}) {
		if g.RollUp {
			g.add(rowKey{thread: owner}, part{thread: thread})
		} else {
			g.order = append(g.order, &Row{Keys: []string{thread.ID}, Thread: thread, parts: []part{{thread: thread}}})
		}
		return
	}
	g.split = g.split[:0]
	for _, turn := range thread.Turns {
		g.splitTurn(owner, thread, turn)
	}
	if len(g.split) > 0 && g.split[0].key.turn == nil && !slices.ContainsFunc(g.split, func(p keyedPart) bool { return p.key != g.split[0].key }) {
		g.add(g.split[0].key, part{thread: thread})
		return
	}
	for _, p := range g.split {
		g.add(p.key, p.part)
	}
}

func (g *grouper) splitTurn(owner, thread *facts.Thread, turn *facts.Turn) {
	if len(turn.Requests) == 0 && !turn.Idle(thread) {
		g.split = append(g.split, keyedPart{g.keyOf(owner, turn, turn.Start, thread.Config.Model), part{thread, turn, nil}})
	}
	for rest := turn.Requests; len(rest) > 0; {
		first, same := &rest[0], 1
		key := g.keyOf(owner, turn, first.Time, first.Billing.Model)
		for ; same < len(rest); same++ {
			next := &rest[same]
			alike := next.Billing == first.Billing && (!g.dated || first.Time != 0 && g.today.holds(next.Time))
			if !alike && g.keyOf(owner, turn, next.Time, next.Billing.Model) != key {
				break
			}
		}
		g.split, rest = append(g.split, keyedPart{key, part{thread, turn, rest[:same]}}), rest[same:]
	}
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
	if g.dated = true; at == 0 {
		return noDay
	}
	if !g.today.holds(at) {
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
	ownWork := key.turn != nil || key.thread != nil && !g.RollUp
	if !ownWork && (p.turn == nil && p.thread.ChildMissing || p.turn != nil && p.turn.ChildMissing) {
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

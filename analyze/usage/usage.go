// Package usage groups billed requests by thread, turn, model, project or calendar period.
package usage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/parallel"
)

// Dimension is something to group by.
type Dimension string

// The dimensions.
const (
	Thread  Dimension = "thread"
	Turn    Dimension = "turn"
	Model   Dimension = "model"
	Project Dimension = "project"
	Day     Dimension = "day"
	Week    Dimension = "week"
	Month   Dimension = "month"
)

// Dimensions lists the names of the dimensions.
var Dimensions = []string{"thread", "turn", "model", "project", "day", "week", "month"}

// Keys of the usage that has no such key.
const (
	NoTime    = "(no time)"
	NoModel   = "(no model)"
	NoProject = "(no project)"
)

// Grouping says how to make rows.
type Grouping struct {
	By   []Dimension
	Zone *time.Location
	// RollUp counts sub-agents and reviews under the thread that started them.
	RollUp bool
}

// Table is usage in rows. The rows add up to the totals.
type Table struct {
	By      []Dimension
	Signals []*signals.Signal
	Rows    []*Row
	Totals  []evidence.Figure
}

// Row is the usage that shares a key in each dimension.
type Row struct {
	Keys []string
	// Thread is set if the row is that of a thread or of a turn.
	Thread *facts.Thread

	parts []part
	// gap says why the row lacks usage of which there is no recording.
	gap string
}

// part is some of a turn's requests, or a whole thread if it has no turn.
type part struct {
	thread   *facts.Thread
	turn     *facts.Turn
	requests []facts.Request
}

// Figure returns the row's figure of a signal of requests.
func (r *Row) Figure(signal *signals.Signal) evidence.Figure {
	sum := evidence.Aggregate{Stat: signal.Stat}
	for _, p := range r.parts {
		if p.turn == nil {
			sum.Add(signal.OfThread(p.thread))
		} else {
			sum.Add(signal.OfPart(p.thread, p.turn, p.requests))
		}
	}
	if r.gap != "" {
		return sum.Figure().Lacking(evidence.AtLeast, r.gap)
	}
	return sum.Figure()
}

// Models returns the models that the row's requests went to.
func (r *Row) Models() (models []string) {
	var last *facts.Billing
	add := func(requests []facts.Request) {
		for i := range requests {
			if billing := requests[i].Billing; billing != last && billing.Model != "" && !slices.Contains(models, billing.Model) {
				models = append(models, billing.Model)
			}
			last = requests[i].Billing
		}
	}
	for _, p := range r.parts {
		add(p.requests)
		for i := 0; p.turn == nil && i < len(p.thread.Turns); i++ {
			add(p.thread.Turns[i].Requests)
		}
	}
	slices.Sort(models)
	return models
}

// Group makes the table of the data's usage.
func Group(data *signals.Data, catalogue *signals.Catalogue, grouping Grouping) *Table {
	table := &Table{By: grouping.By, Rows: Rows(data.Threads, grouping), Signals: catalogue.Named(signals.UsageNames...)}
	if slices.Contains(grouping.By, Turn) {
		table.Signals = append(table.Signals, catalogue.Named(signals.TurnUsageNames...)...)
	}
	catalogue.Prepare(data.Threads, table.Signals)
	table.Totals = make([]evidence.Figure, len(table.Signals))
	parallel.Each(len(table.Signals), func(i int) { table.Totals[i] = table.Signals[i].Aggregate(data, signals.Selection{}) })
	return table
}

// Rows groups the threads' usage. Rows are in the order of their keys, and turns in that of their thread.
func Rows(threads []*facts.Thread, grouping Grouping) []*Row {
	g := &grouper{Grouping: grouping, rows: map[rowKey]*Row{}, owners: map[*facts.Thread]*facts.Thread{}}
	if grouping.RollUp {
		g.findOwners(threads)
	}
	for _, thread := range threads {
		g.addThread(thread)
	}
	slices.SortStableFunc(g.order, func(a, b *Row) int {
		for i, dimension := range g.By {
			if order := compareKeys(a.Keys[i], b.Keys[i]); order != 0 && dimension != Turn {
				return order
			}
		}
		return 0
	})
	return g.order
}

// compareKeys puts the usage that has no key last.
func compareKeys(a, b string) int {
	if absent := strings.HasPrefix(a, "(no "); absent != strings.HasPrefix(b, "(no ") {
		return map[bool]int{true: 1, false: -1}[absent]
	}
	return cmp.Compare(a, b)
}

package reports

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/timeline"
	"codex-assay/loaders/trace"
	"codex-assay/reports/escape"
	"codex-assay/reports/jsonout"
	"codex-assay/reports/table"
)

// Shown is one thread, to be shown with its timeline and its tree.
type Shown struct {
	Thread    *facts.Thread
	Catalogue *signals.Catalogue
	Zone      *time.Location
}

var treeSignals = []string{signals.Turns, signals.TotalTokens, signals.Cost, "tree_total_tokens", "tree_cost_usd"}

// JSON writes the thread, its events and its descendants.
func (v Shown) JSON(w io.Writer) error {
	d := jsonout.Start(w, "codex-assay.show.v1")
	d.Field("id", v.Thread.ID)
	tree, threads := slices.Collect(v.Thread.Tree()), newThreadWriter(v.Catalogue)
	d.Items("threads", len(tree), func(b *jsonout.Buffer, i int) { threads.write(b, tree[i]) })
	d.Items("timeline", len(v.Thread.Turns), func(b *jsonout.Buffer, i int) {
		turn := v.Thread.Turns[i]
		b.Raw(`{"turn":`).Value(turn.Key(v.Thread)).Raw(`,"events":[`)
		for j, event := range timeline.Events(v.Catalogue, v.Thread, turn) {
			if j > 0 {
				b.Raw(",")
			}
			b.Open(&struct {
				Kind string `json:"kind"`
				Name string `json:"name,omitempty"`
				Time string `json:"time,omitempty"`
				trace.Pos
				Excerpt string `json:"excerpt,omitempty"`
			}{event.Kind, event.Name, instant(event.Time), event.Pos, event.Excerpt})
			measures := event.Measures
			b.Raw(`,"figures":`).Figures(len(measures), func(k int) (string, evidence.Figure) { return measures[k].Name, measures[k].Figure }).Raw("}")
		}
		b.Raw("]}")
	})
	return d.End()
}

// Show writes a thread's timeline and its tree.
func (s Screen) Show(v Shown) error {
	thread, out := v.Thread, bufio.NewWriter(s)
	out.WriteString(s.Wrap("", "Thread "+thread.ID))
	about := []string{strings.TrimSuffix(thread.Kind.String()+" of "+thread.Parent, " of "), thread.Format.String()}
	for _, pair := range [][2]string{{"Codex ", thread.Version}, {"project ", thread.Project}, {"model ", thread.Config.Model}, {"", thread.Unknown}} {
		if pair[1] != "" {
			about = append(about, pair[0]+pair[1])
		}
	}
	out.WriteString(s.Wrap("  ", strings.Join(about, ", ")) + "  " + escape.Terminal(thread.Pos.File) + "\n")
	number := 0
	for _, turn := range thread.Turns {
		events := timeline.Events(v.Catalogue, thread, turn)
		if !turn.Implicit {
			number++
		} else if len(events) == 0 {
			continue
		}
		out.WriteString("\n" + s.Wrap("", v.turnHeading(turn, number)))
		if turn.Work.Excerpt != "" {
			out.WriteString(s.Wrap("  > ", turn.Work.Excerpt))
		}
		for _, event := range events {
			out.WriteString(v.eventLine(event))
			if event.Excerpt != "" {
				out.WriteString(s.Wrap("        $ ", event.Excerpt))
			}
		}
	}
	tree := table.New("Tree", "Kind", "Turns", "Tokens", "Cost", "With children", "Cost")
	v.addBranch(tree, thread, 0)
	out.WriteString("\n" + tree.Terminal(s.Width) + s.notes("Each event starts with its line in the file. "+table.Signs+"."))
	return out.Flush()
}

func (v Shown) turnHeading(turn *facts.Turn, number int) string {
	figure := func(name, unit string) table.Cell {
		signal := v.Catalogue.Find(name)
		return table.Join(" ", table.Figure(signal.OfTurn(v.Thread, turn), signal.Unit), table.Text(unit))
	}
	heading := "Outside turns"
	if !turn.Implicit {
		heading = fmt.Sprintf("Turn %d, %s", number, turn.Status)
	}
	if turn.Start != 0 {
		heading += ", " + time.UnixMilli(turn.Start).In(v.Zone).Format("2006-01-02 15:04 MST")
	}
	return heading + ": " + table.Join(", ", figure(signals.TurnDuration, "s"), figure(signals.TotalTokens, "tokens"), figure(signals.Cost, "")).String()
}

var measureWords = map[string]string{
	signals.InputTokens: "in", signals.CachedTokens: "cached", signals.OutputTokens: "out", "seconds": "s", "output_bytes": "bytes",
	"context_before_tokens": "tokens before", "context_after_tokens": "after",
}

func (v Shown) eventLine(event timeline.Event) string {
	clock := "        "
	if event.Time != 0 {
		clock = time.UnixMilli(event.Time).In(v.Zone).Format(time.TimeOnly)
	}
	var parts []string
	for _, measure := range event.Measures {
		switch cell := table.Figure(measure.Figure, measure.Unit).String(); {
		case !measure.Known():
		case measure.Name != "failed":
			parts = append(parts, cell+" "+measureWords[measure.Name])
		case measure.Value > 0:
			parts = append(parts, "FAILED"+strings.TrimPrefix(cell, "1"))
		}
	}
	what := escape.Terminal(event.Kind + " " + event.Name)
	return strings.TrimRight(fmt.Sprintf("%6d  %s  %-24s %s", event.Pos.Line, clock, what, strings.Join(parts, ", ")), " ") + "\n"
}

func (v Shown) addBranch(tree *table.Table, thread *facts.Thread, depth int) {
	const deepest = 8
	branch := ""
	if depth > 0 {
		branch = strings.Repeat("│", min(depth, deepest)-1) + "└"
	}
	cells := []table.Cell{table.Join(" ", table.Text(branch), table.ID(thread.ID)), table.Text(thread.Kind.String())}
	for _, signal := range v.Catalogue.Named(treeSignals...) {
		cells = append(cells, table.Figure(signal.OfThread(thread), signal.Unit))
	}
	tree.Add(cells...)
	for _, child := range thread.Children {
		v.addBranch(tree, child, depth+1)
	}
}

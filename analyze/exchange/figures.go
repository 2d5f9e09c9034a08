package exchange

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

func columnsOf(list []*signals.Signal) (columns []tables.Signal) {
	for _, signal := range list {
		columns = append(columns, tables.Signal{Name: signal.StoredName(), Whole: signal.Whole()})
	}
	return columns
}

// slate holds the figures of one row after another, so that a large table allocates none.
type slate struct {
	values []float64
	labels tables.Labels
	notes  []tables.Note
}

// fill returns n figures, which are valid until the next call.
func (s *slate) fill(n int, of func(int) evidence.Figure) tables.Figures {
	if len(s.values) != n {
		*s = slate{make([]float64, n), make(tables.Labels, n), make([]tables.Note, n)}
	}
	figures := tables.Figures{Values: s.values, Labels: s.labels}
	for i := range n {
		figure := of(i)
		s.values[i], s.labels[i] = figure.Value, figure.Label
		if !figure.Known() {
			s.values[i] = 0
		}
		if figure.Reason == "" && !figure.Partial() && !figure.Inapplicable && !figure.Invalid {
			continue
		}
		if figures.Notes == nil {
			clear(s.notes)
			figures.Notes = s.notes
		}
		s.notes[i] = tables.Note{Reason: figure.Reason, Inapplicable: figure.Inapplicable, Invalid: figure.Invalid}
		if figure.Partial() {
			s.notes[i].Bound = evidence.BoundNames[figure.Bound]
		}
	}
	return figures
}

func figureAt(figures *tables.Figures, i int) evidence.Figure {
	figure := evidence.Of(figures.Values[i], figures.Labels[i])
	if figures.Notes == nil {
		return figure
	}
	note := &figures.Notes[i]
	figure.Reason, figure.Inapplicable, figure.Invalid = note.Reason, note.Inapplicable, note.Invalid
	if note.Bound != "" {
		figure.Bound = evidence.PartialBound(note.Bound)
	}
	return figure
}

func measureCells(m trace.Measure) (value *float64, label string) {
	if !m.Known {
		return nil, trace.Unobservable.String()
	}
	return &m.Value, m.Label.String()
}

// cellIf returns a number that is null unless it is known.
func cellIf[N int32 | int64](known bool, value N) *int64 {
	if !known {
		return nil
	}
	return new(int64(value))
}

// valueOr returns the number in a cell, or the fact's own way of saying unknown.
func valueOr[N int32 | int64](cell *int64, unknown N) N {
	if cell == nil {
		return unknown
	}
	return N(*cell)
}

func placeOf(pos trace.Pos) tables.Place { return tables.Place{File: pos.File, Line: int64(pos.Line)} }

func posOf(place tables.Place) trace.Pos { return trace.Pos{File: place.File, Line: int(place.Line)} }

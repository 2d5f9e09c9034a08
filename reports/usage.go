package reports

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/usage"
	"codex-assay/loaders/trace"
	"codex-assay/reports/escape"
	"codex-assay/reports/jsonout"
	"codex-assay/reports/table"
)

// UsageJSON writes a usage table with the findings of its input.
func UsageJSON(w io.Writer, t *usage.Table, findings []trace.Finding) error {
	d := jsonout.Start(w, "codex-assay.usage.v1")
	d.Field("by", t.By)
	d.Items("rows", len(t.Rows), func(b *jsonout.Buffer, i int) {
		row := t.Rows[i]
		head := struct {
			Key    string   `json:"key"`
			Keys   []string `json:"keys,omitempty"`
			Thread string   `json:"thread,omitempty"`
			Models []string `json:"models,omitempty"`
		}{Key: strings.Join(row.Keys, ","), Models: row.Models()}
		if len(row.Keys) > 1 {
			head.Keys = row.Keys
		}
		if row.Thread != nil && row.Thread.ID != head.Key {
			head.Thread = row.Thread.ID
		}
		appendSignals(b.Open(&head), t.Signals, row.Figure).Raw("}")
	})
	d.Figures("totals", len(t.Signals), func(i int) (string, evidence.Figure) { return t.Signals[i].Name, t.Totals[i] })
	jsonout.List(d, "findings", findings)
	return d.End()
}

// UsageCSV writes the rows of a usage table. An unobservable value is empty.
func UsageCSV(w io.Writer, t *usage.Table) error {
	out := csv.NewWriter(w)
	var record []string
	for _, dimension := range t.By {
		record = append(record, string(dimension))
	}
	for _, signal := range t.Signals {
		record = append(record, signal.Name, signal.Name+"_label", signal.Name+"_partial")
	}
	_ = out.Write(record) // Error reports it
	for _, row := range t.Rows {
		record = record[:0]
		for _, key := range row.Keys {
			record = append(record, escape.CSV(key))
		}
		for _, signal := range t.Signals {
			figure, value := row.Figure(signal), ""
			if figure.Known() {
				value = strconv.FormatFloat(evidence.Rounded(figure.Value), 'f', -1, 64)
			}
			record = append(record, value, figure.Label.String(), strconv.FormatBool(figure.Partial()))
		}
		_ = out.Write(record)
	}
	out.Flush()
	return out.Error()
}

var usageHeadings = map[string]string{
	signals.InputTokens: "Input", signals.CachedTokens: "Cached", signals.OutputTokens: "Output",
	"reasoning_tokens": "Reasoning", signals.TotalTokens: "Total", signals.Cost: "Cost",
}

func layOutUsage(t *usage.Table) *table.Table {
	var header []string
	for _, dimension := range t.By {
		header = append(header, capital(string(dimension)))
	}
	totals := make([]table.Cell, len(t.By))
	totals[0] = table.Strong("Total")
	var shown []*signals.Signal
	for i, signal := range t.Signals {
		// Each further key takes the room of a column of figures.
		crowded := len(t.By) > 1 && signal.Name == "reasoning_tokens" || len(t.By) > 2 && signal.Name == signals.CachedTokens
		if heading := usageHeadings[signal.Name]; heading != "" && !crowded {
			header, shown, totals = append(header, heading), append(shown, signal), append(totals, table.Figure(t.Totals[i], signal.Unit))
		}
	}
	laid := table.New(header...)
	for _, row := range t.Rows {
		cells := make([]table.Cell, 0, len(header))
		for _, key := range row.Keys {
			cells = append(cells, table.ID(key))
		}
		for _, signal := range shown {
			cells = append(cells, table.Figure(row.Figure(signal), signal.Unit))
		}
		laid.Add(cells...)
	}
	laid.Add(totals...)
	return laid
}

// usageNotes says why the totals are not whole.
func usageNotes(t *usage.Table) (notes []string) {
	said := map[string]bool{"": true}
	for i, signal := range t.Signals {
		if reason := t.Totals[i].Reason; usageHeadings[signal.Name] != "" && !said[reason] {
			notes, said[reason] = append(notes, usageHeadings[signal.Name]+": "+reason+"."), true
		}
	}
	return notes
}

// UsageMarkdown writes a usage table as Markdown.
func UsageMarkdown(w io.Writer, t *usage.Table) error {
	laid := layOutUsage(t)
	text := laid.Markdown()
	for _, note := range append([]string{table.Legend(laid)}, usageNotes(t)...) {
		if note != "" {
			text += "\n" + escape.Markdown(note) + "\n"
		}
	}
	_, err := io.WriteString(w, text)
	return err
}

// Usage writes a usage table.
func (s Screen) Usage(t *usage.Table) error {
	laid := layOutUsage(t)
	_, err := fmt.Fprint(s, laid.Terminal(s.Width), s.notes(append([]string{table.Legend(laid)}, usageNotes(t)...)...))
	return err
}

package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
	"codex-assay/reports/jsonout"
	"codex-assay/reports/table"
)

func aggregateOf(s *signals.Signal) string {
	if numerator, denominator, isQuotient := s.Quotient(); isQuotient {
		return numerator.Name + " / " + denominator.Name
	}
	return string(s.Stat)
}

// SignalsJSON writes the catalogue.
func SignalsJSON(w io.Writer, list []*signals.Signal) error {
	d := jsonout.Start(w, "codex-assay.signals.v1")
	d.Items("signals", len(list), func(b *jsonout.Buffer, i int) {
		s, best := list[i], map[string]string{}
		for format, name := range trace.FormatNames {
			if s.OfRecordings() {
				best[name] = s.Best(trace.Format(format)).String()
			}
		}
		b.Value(&struct {
			Name       string            `json:"name"`
			Unit       string            `json:"unit"`
			Label      string            `json:"label"`
			Definition string            `json:"definition"`
			Scope      signals.Scope     `json:"scope"`
			Aggregate  string            `json:"aggregate"`
			Total      string            `json:"name_in_totals"`
			Map        []string          `json:"map"`
			Best       map[string]string `json:"best_label,omitempty"`
		}{s.Name, s.Unit, s.Label().String(), s.Definition, s.Scope, aggregateOf(s), s.TotalName(), s.Map, best})
	})
	return d.End()
}

// bestLabels has a letter for each kind of recording.
func bestLabels(s *signals.Signal) (letters string) {
	for format := range trace.FormatNames {
		letters += []string{"o", "i", "e", "-"}[s.Best(trace.Format(format))]
	}
	return letters
}

var bestLegend = "Recordings has a letter for each of " + strings.Join(trace.FormatNames, ", ") +
	": the best label that it can give is o observed, i inferred, e estimated or - unobservable."

var scopes = []struct {
	scope   signals.Scope
	heading string
}{{signals.Thread, "Of a thread"}, {signals.Turn, "Of a turn"}, {signals.Payload, "Of a payload scenario"}, {signals.Batch, "Of the batch"}}

// SignalsMarkdown writes the reference page.
func SignalsMarkdown(w io.Writer, list []*signals.Signal) error {
	text := "# Signals\n\n`codex-assay signals --format md` writes this page. A gate's `stat` runs over what a signal is of. " +
		"Total says how a report's totals come about, with the name there if it differs. " + bestLegend + "\n"
	for _, section := range scopes {
		laid := table.New("Signal", "Unit", "Total", "Best label", "Definition")
		if section.scope == signals.Thread || section.scope == signals.Turn {
			laid = table.New("Signal", "Unit", "Total", "Recordings", "Definition")
		}
		for _, s := range list {
			best, total := table.Text(s.Label().String()), table.Join(", as ", table.Text(string(s.Stat)), table.Name(s.Total))
			if s.OfRecordings() {
				best = table.Name(bestLabels(s))
			}
			if _, _, isQuotient := s.Quotient(); isQuotient {
				total = table.Text("quotient of totals")
			}
			if s.Scope == section.scope {
				laid.Add(table.Name(s.Name), table.Text(s.Unit), total, best, table.Text(s.Definition))
			}
		}
		if laid.Len() > 0 {
			text += "\n## " + section.heading + "\n\n" + laid.Markdown()
		}
	}
	_, err := io.WriteString(w, text)
	return err
}

// Signals writes the catalogue, or all about its only signal.
func (s Screen) Signals(list []*signals.Signal) error {
	if len(list) == 1 {
		return s.signal(list[0])
	}
	var text strings.Builder
	for _, section := range scopes {
		text.WriteString(section.heading + "\n\n")
		for _, signal := range slices.DeleteFunc(slices.Clone(list), func(s *signals.Signal) bool { return s.Scope != section.scope }) {
			line := fmt.Sprintf("%-38s %-11s %-13s", signal.Name, signal.Unit, signal.Label())
			if signal.OfRecordings() {
				line += bestLabels(signal)
			}
			text.WriteString("  " + strings.TrimSpace(line) + "\n" + s.Wrap("      ", signal.Definition))
		}
		text.WriteString("\n")
	}
	_, err := fmt.Fprint(s, text.String(), s.Wrap("", strings.Replace(bestLegend, "Recordings", "The last column", 1)))
	return err
}

func (s Screen) signal(signal *signals.Signal) error {
	text := signal.Name + "\n" + s.Wrap("  ", signal.Definition) + "\n"
	for _, row := range [][2]string{
		{"Unit", signal.Unit}, {"Scope", string(signal.Scope)}, {"In totals", aggregateOf(signal) + ", as " + signal.TotalName()},
		{"Best label", signal.Label().String()}, {"Map entries", strings.Join(signal.Map, ", ")},
	} {
		const indent = "               "
		text += fmt.Sprintf("  %-13s%s", row[0], strings.TrimPrefix(s.Wrap(indent, row[1]), indent))
	}
	if signal.OfRecordings() {
		laid := table.New("Recording", "Best label")
		for format, name := range trace.FormatNames {
			laid.Add(table.Text(name), table.Text(signal.Best(trace.Format(format)).String()))
		}
		text += "\n" + laid.Terminal(s.Width)
	}
	_, err := io.WriteString(s, text)
	return err
}

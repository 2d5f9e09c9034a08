package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/fatih/color"
	"github.com/mitchellh/go-wordwrap"

	"codex-assay/analyze/gates"
	"codex-assay/analyze/summary"
	"codex-assay/loaders/trace"
	"codex-assay/reports/escape"
	"codex-assay/reports/jsonout"
	"codex-assay/reports/table"
)

// Screen is a terminal, or what stands in for one.
type Screen struct {
	io.Writer
	Width int
}

// Wrap breaks a paragraph into lines that start with the indent.
func (s Screen) Wrap(indent, text string) string {
	wrapped := wordwrap.WrapString(escape.Terminal(text), uint(max(s.Width-len(indent), 20)))
	return indent + strings.ReplaceAll(wrapped, "\n", "\n"+indent) + "\n"
}

// notes returns paragraphs for below a table.
func (s Screen) notes(notes ...string) (text string) {
	for _, note := range notes {
		if note != "" {
			text += s.Wrap("", note)
		}
	}
	if text == "" {
		return ""
	}
	return "\n" + text
}

// Verdict returns a verdict in capitals, and in colour where that is welcome.
func Verdict(verdict gates.Verdict) string {
	hue := map[gates.Verdict]color.Attribute{gates.Pass: color.FgGreen, gates.Fail: color.FgRed, gates.Continue: color.FgYellow}[verdict]
	return color.New(hue, color.Bold).Sprint(strings.ToUpper(string(verdict)))
}

// Report writes the summary of a report, and where its files went.
func (s Screen) Report(r *summary.Report, written []string) error {
	laid := table.New("Gate", "Status", "Value", "Bound")
	var causes string
	for _, gate := range r.Gates {
		laid.Add(table.Name(gate.ID), table.Text(gate.Status.String()), table.Figure(gate.Value, gate.Signal.Unit), table.Text(Bound(gate.Gate)))
		if gate.Status != gates.Satisfied {
			causes += escape.Terminal(gate.ID+": "+gate.Reason) + "\n  at " + table.Place(gate.Places[0]).String() + "\n"
		}
	}
	if causes != "" {
		causes = "\n" + causes
	}
	_, err := fmt.Fprint(s, Verdict(r.Verdict), ": ", tallyGates(r.Gates), "\n", s.Wrap("", extent(r).String()+"."), "\n", laid.Terminal(s.Width),
		causes, s.notes(table.Legend(laid)), "\n")
	return cmp.Or(err, s.Written(written...))
}

// Written says which files were written.
func (s Screen) Written(paths ...string) error {
	_, err := fmt.Fprintln(s, "Wrote", escape.Terminal(english.WordSeries(shownPaths(paths), "and")))
	return err
}

// Exported says where tables were written.
func (s Screen) Exported(tables int, folder string) error {
	_, err := fmt.Fprintln(s, "Wrote", Counted(tables, "table"), "to", escape.Terminal(trace.ShowPath(folder)))
	return err
}

// WrittenJSON lists the files that were written.
func WrittenJSON(w io.Writer, schema string, paths ...string) error {
	d := jsonout.Start(w, schema)
	jsonout.List(d, "files", shownPaths(paths))
	return d.End()
}

func shownPaths(paths []string) (shown []string) {
	for _, path := range paths {
		shown = append(shown, trace.ShowPath(path))
	}
	return shown
}

// Warn writes the findings which mean that part of the input is lost.
func (s Screen) Warn(findings []trace.Finding) {
	const listed = 5
	count := 0
	for _, finding := range findings {
		if !finding.LosesInput() {
			continue
		}
		if count++; count <= listed {
			_, _ = fmt.Fprintln(s, "warning:", escape.Terminal(finding.String()+": "+finding.Message)) // there is nowhere else to say it
		}
	}
	if count > listed {
		_, _ = fmt.Fprintf(s, "warning: and %d more; codex-assay report lists them\n", count-listed)
	}
}

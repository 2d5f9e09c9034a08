package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/dustin/go-humanize"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/summary"
	"codex-assay/reports/escape"
	"codex-assay/reports/table"
	"codex-assay/templates"
)

// ReportMarkdown writes the report for people. Its length does not grow with the input; the JSON has the rest.
func ReportMarkdown(w io.Writer, r *summary.Report) error {
	return render(w, "report", page{Report: r, longest: longestInReport})
}

const longestInReport = 100

// ReportSummary writes the part of the report that fits a pull request's comment or a step summary.
func ReportSummary(w io.Writer, r *summary.Report) error {
	return render(w, "summary", page{Report: r, longest: 25})
}

func render(w io.Writer, name string, parts any) error {
	parsed, err := template.ParseFS(templates.Files, "*.md.tmpl")
	if err != nil {
		return err
	}
	return parsed.ExecuteTemplate(w, name, parts)
}

// page gives the template its parts, each as Markdown.
type page struct {
	*summary.Report
	// longest is how many gates, changes or scenarios are listed.
	longest int
	chartSlots
}

// listed is how many threads, turns, tools and the like are listed.
const listed = 10

// first returns the first n items, and a line that says how many are left out.
func first[T any](items []T, n int, noun string) (kept []T, rest string) {
	if len(items) <= n {
		return items, ""
	}
	return items[:n], fmt.Sprintf("\nThe JSON report has %s.\n", Counted(len(items)-n, "more "+noun))
}

func (page) Signs() string { return table.Signs }

func (p page) Tally() string { return capital(tallyGates(p.Gates)) }

func (p page) Extent() string {
	text := extent(p.Report).Markdown()
	if start, end := p.Period(); start != 0 {
		const layout = "2006-01-02 15:04"
		from, to := time.UnixMilli(start).In(p.Zone).Format(layout), time.UnixMilli(end).In(p.Zone).Format(layout+" MST")
		if strings.HasPrefix(to, from) {
			return text + ", at " + to
		}
		text += ", from " + from + " to " + to
	}
	return text
}

func (p page) Filtered() string { return escape.Markdown(p.Filter.Describe(p.Zone)) }

// worstFirst keeps the policy's order among gates of one status.
func (p page) worstFirst() []*gates.Result {
	return slices.SortedStableFunc(slices.Values(p.Gates), func(a, b *gates.Result) int { return cmp.Compare(b.Status, a.Status) })
}

func (p page) Causes() (text string) {
	for _, gate := range p.worstFirst()[:min(len(p.Gates), p.longest)] {
		if gate.Status != gates.Satisfied {
			text += causeLine(gate, table.Name(gate.Places[0].String()))
		}
	}
	return text
}

func causeLine(gate *gates.Result, place table.Cell) string {
	return fmt.Sprintf("- %s is **%s**: %s (%s).\n", escape.Code(gate.ID), gate.Status, escape.Markdown(gate.Reason), place.Markdown())
}

func checksCell(gate *policy.Gate) table.Cell {
	if gate.Description != "" {
		return table.Text(gate.Description)
	}
	return table.Join(" of ", table.Text(string(gate.Stat)), table.Name(gate.SignalName))
}

// StatusCell makes any status but satisfied stand out.
func StatusCell(status gates.Status) table.Cell {
	if status == gates.Satisfied {
		return table.Text(status.String())
	}
	return table.Strong(status.String())
}

func (p page) GateTable() string {
	laid := table.New("Gate", "Status", "Checks", "Value", "Bound", "Label", "Evidence")
	shown, rest := first(p.worstFirst(), p.longest, "gate")
	for _, gate := range shown {
		checks, label := checksCell(gate.Gate), gate.Value.Label.String()
		if gate.LeftOut > 0 && gate.Value.Known() {
			label += fmt.Sprintf(", %d unobservable left out", gate.LeftOut)
		}
		laid.Add(table.Name(gate.ID), StatusCell(gate.Status), checks, table.Value(gate.Value, gate.Signal.Unit), table.Text(Bound(gate.Gate)),
			table.Text(label), table.Place(gate.Places[0]))
	}
	return laid.Markdown() + rest
}

func (p page) Undecidable() (text string) {
	for _, rule := range p.Policy.Rules {
		if rule.Manual != "" {
			text += fmt.Sprintf("- %s is unobservable: %s.\n", escape.Code(rule.ID), escape.Markdown(rule.Manual))
		}
	}
	return text
}

func (p page) ChangeTable() string {
	type row struct {
		gate *gates.Result
		gates.Change
	}
	var rows []row
	for _, gate := range p.Gates {
		for _, change := range gate.Changes {
			rows = append(rows, row{gate, change})
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.Status, a.Status) })
	laid := table.New("Gate", "Of", "Before", "After", "Change", "Status")
	rows, rest := first(rows, p.longest, "change")
	for _, r := range rows {
		unit, change := r.gate.Signal.Unit, "–"
		if relative, known := r.Relative(); known {
			change = fmt.Sprintf("%+.1f%%", 100*relative)
		} else if difference, known := r.Difference(); known {
			change = fmt.Sprintf("%+g", evidence.Rounded(difference))
		}
		laid.Add(table.Name(r.gate.ID), table.Name(cmp.Or(r.Scenario, r.gate.SignalName)), table.Figure(r.Before, unit), table.Figure(r.After, unit),
			table.Number(change), StatusCell(r.Status))
	}
	return laid.Markdown() + rest
}

func (p page) FindingTable() string {
	const examples = 5
	laid, rest := table.New("Finding", "Count", "Where", "What"), ""
	for _, kind := range p.FindingKinds() {
		for i, finding := range kind.Findings[:min(len(kind.Findings), examples)] {
			code, count := table.Name(kind.Code), table.Count(kind.Count)
			if i > 0 {
				code, count = table.Cell{}, table.Cell{}
			}
			laid.Add(code, count, table.Name(finding.String()), table.Join(": ", table.Text(finding.Message), table.Name(finding.Excerpt)))
		}
		if len(kind.Findings) > examples {
			rest = "\nThese are the first of each kind. The JSON report has the rest.\n"
		}
	}
	return laid.Markdown() + rest
}

func (p page) GapTable() string {
	const named = 3
	laid := table.New("Why", "Affects", "Signals", "To record it")
	gaps, rest := first(p.Gaps, p.longest, "reason")
	for _, gap := range gaps {
		affects, names := "the batch", []table.Cell(nil)
		if gap.Threads > 0 {
			affects = evidence.Exactly(float64(gap.Threads)) + " of " + Counted(len(p.Threads), "thread")
		} else if gap.Scenarios > 0 {
			affects = Counted(gap.Scenarios, "scenario")
		}
		for _, name := range gap.Signals[:min(len(gap.Signals), named)] {
			names = append(names, table.Name(name))
		}
		if more := len(gap.Signals) - named; more > 0 {
			names = append(names, table.Text(fmt.Sprintf("%d more", more)))
		}
		laid.Add(table.Text(gap.Reason), table.Text(affects), table.Join(", ", names...), table.Text(gap.Advice))
	}
	return laid.Markdown() + rest
}

func (p page) SignalTable() string {
	laid := table.New("Signal", "Value", "Unit", "Label")
	for _, total := range p.Totals {
		if !total.Figure.Inapplicable {
			laid.Add(table.Name(total.Signal.TotalName()), table.Value(total.Figure, total.Signal.Unit), table.Text(total.Signal.Unit),
				table.Text(total.Figure.Label.String()))
		}
	}
	return laid.Markdown()
}

func (p page) InputTable() string {
	laid := table.New("File", "Kind", "Size", "Lines")
	var size, lines int64
	for _, source := range p.Sources {
		size, lines = size+source.Size, lines+int64(source.Lines)
	}
	shown, rest := first(p.Sources, 2*listed, "file")
	for _, source := range shown {
		count := table.Cell{}
		if source.Lines > 0 {
			count = table.Count(source.Lines)
		}
		laid.Add(table.Name(source.Name), table.Text(string(source.Kind)), table.Number(humanize.Bytes(uint64(source.Size))), count)
	}
	laid.Add(table.Strong(Counted(len(p.Sources), "file")), table.Cell{}, table.Number(humanize.Bytes(uint64(size))), table.Count(lines))
	if p.Stale > 0 {
		rest += "\nNot opened, as last written before the period: " + Counted(p.Stale, "file") + ".\n"
	}
	return laid.Markdown() + rest
}

func (p page) SettingTable() string {
	const named = 5
	laid := table.New("Setting", "Threads that had each value last")
	for _, setting := range p.Settings() {
		var values []table.Cell
		for _, tally := range setting.Values[:min(len(setting.Values), named)] {
			values = append(values, table.Join(" × ", table.Text(evidence.Exactly(float64(tally.Threads))), table.Name(tally.Value)))
		}
		if more := len(setting.Values) - named; more > 0 {
			values = append(values, table.Text(Counted(more, "other value")))
		}
		laid.Add(table.Text(strings.ReplaceAll(setting.Name, "_", " ")), table.Join(", ", values...))
	}
	return laid.Markdown()
}

func (p page) OriginTable() string {
	laid := table.New("Judged by", "Name", "SHA-256")
	add := func(what string, origin policy.Origin) {
		laid.Add(table.Text(what), table.Name(origin.Name), table.Name(origin.SHA256))
	}
	add("policy", p.Policy.Origin)
	if add("map", p.Policy.MapOrigin); p.Baseline != nil {
		add("baseline", p.Baseline.Origin)
	}
	return laid.Markdown()
}

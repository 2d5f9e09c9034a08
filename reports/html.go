package reports

import (
	"bytes"
	"io"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/summary"
	"codex-assay/reports/chart"
	"codex-assay/reports/html"
)

// ReportHTML writes the Markdown report as a page, with charts.
func ReportHTML(w io.Writer, r *summary.Report) error {
	return writePage(w, "report", page{Report: r, longest: longestInReport, chartSlots: true}, r.Verdict, reportCharts(r))
}

// CompareHTML writes the Markdown comparison as a page, with charts.
func CompareHTML(w io.Writer, c *compare.Comparison) error {
	return writePage(w, "compare", comparePage{comparison{c}, true}, c.Verdict, compareCharts(c))
}

func writePage(w io.Writer, template string, parts any, verdict gates.Verdict, charts map[string][]*chart.Chart) error {
	var markdown bytes.Buffer
	if err := render(&markdown, template, parts); err != nil {
		return err
	}
	return html.Page{Markdown: markdown.Bytes(), Verdict: string(verdict), Charts: charts}.Write(w)
}

// chartSlots is set where the Markdown will become a page.
type chartSlots bool

// Chart marks where the charts with the name go.
func (wanted chartSlots) Chart(name string) string {
	if !wanted {
		return ""
	}
	return html.Slot(name)
}

// Package reports writes results as Markdown, JSON, JUnit and for a terminal. It computes nothing.
package reports

import (
	"io"
	"slices"
	"time"

	"codex-assay/analyze/baseline"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
	"codex-assay/loaders/trace"
	"codex-assay/reports/jsonout"
)

// ReportJSON writes the whole report. It is also the format of baselines.
func ReportJSON(w io.Writer, r *summary.Report) error {
	catalogue := r.Policy.Catalogue
	d := jsonout.Start(w, baseline.Schema)
	d.Field("verdict", r.Verdict)
	d.Items("gates", len(r.Gates), func(b *jsonout.Buffer, i int) { b.Value(gateJSON(r.Gates[i])) })
	d.Figures("totals", len(r.Totals), func(i int) (string, evidence.Figure) { return r.Totals[i].Signal.TotalName(), r.Totals[i].Figure })
	if gap := r.Gap(); gap != "" {
		d.Field("incomplete", gap)
	}
	if r.Filter.Active() {
		d.Field("filter", r.Filter.Describe(r.Zone))
	}
	jsonout.List(d, "insights", r.Insights)
	usageSignals := catalogue.Named(signals.UsageNames...)
	d.Items("models", len(r.Models), func(b *jsonout.Buffer, i int) {
		b.Raw(`{"model":`).Value(r.Models[i].Keys[0])
		appendSignals(b, usageSignals, r.Models[i].Figure).Raw("}")
	})
	jsonout.List(d, "tools", r.Tools)
	threads := newThreadWriter(catalogue)
	d.Items("threads", len(r.Threads), func(b *jsonout.Buffer, i int) { threads.write(b, r.Threads[i]) })
	payloadSignals := catalogue.Of(signals.Payload)
	d.Items("payloads", len(r.Scenarios), func(b *jsonout.Buffer, i int) { appendScenario(b, r.Scenarios[i], payloadSignals) })
	jsonout.List(d, "findings", r.Findings)
	jsonout.List(d, "gaps", r.Gaps)
	writeProvenance(d, r)
	return d.End()
}

func writeProvenance(d *jsonout.Document, r *summary.Report) {
	d.Items("rules", len(r.Policy.Rules), func(b *jsonout.Buffer, i int) {
		rule := r.Policy.Rules[i]
		b.Value(&struct {
			ID     string `json:"id"`
			Signal string `json:"signal"`
			Digest string `json:"digest"`
			Manual string `json:"undecidable,omitempty"`
		}{rule.ID, rule.Signal, rule.Digest, rule.Manual})
	})
	d.Items("inputs", len(r.Sources), func(b *jsonout.Buffer, i int) {
		source := r.Sources[i]
		b.Value(&struct {
			File  string `json:"file"`
			Kind  string `json:"kind"`
			Bytes int64  `json:"bytes"`
			Lines int    `json:"lines,omitempty"`
		}{source.Name, string(source.Kind), source.Size, source.Lines})
	})
	d.Field("policy", r.Policy.Origin)
	if d.Field("map", r.Policy.MapOrigin); r.Baseline != nil {
		d.Field("baseline", r.Baseline.Origin)
	}
}

// appendSignals appends the key "signals" to an open object.
func appendSignals(b *jsonout.Buffer, list []*signals.Signal, of func(*signals.Signal) evidence.Figure) *jsonout.Buffer {
	return b.Raw(`,"signals":`).Figures(len(list), func(i int) (string, evidence.Figure) { return list[i].Name, of(list[i]) })
}

type changeJSON struct {
	Scenario string          `json:"scenario,omitempty"`
	Before   evidence.Figure `json:"before"`
	After    evidence.Figure `json:"after"`
	Change   *float64        `json:"change"`
	Relative *float64        `json:"relative_change"`
	Status   gates.Status    `json:"status"`
}

type resultJSON struct {
	ID          string            `json:"id"`
	Status      gates.Status      `json:"status"`
	Reason      string            `json:"reason,omitempty"`
	Description string            `json:"description,omitempty"`
	Signal      string            `json:"signal"`
	Stat        evidence.Stat     `json:"stat,omitempty"`
	Value       *float64          `json:"value"`
	Label       string            `json:"label"`
	Partial     bool              `json:"partial,omitempty"`
	LeftOut     int               `json:"left_out,omitempty"`
	Min         *float64          `json:"min,omitempty"`
	Max         *float64          `json:"max,omitempty"`
	MaxIncrease *policy.Tolerance `json:"max_increase,omitempty"`
	MaxDecrease *policy.Tolerance `json:"max_decrease,omitempty"`
	Scenarios   []string          `json:"scenarios,omitempty"`
	trace.Pos
	Evidence []trace.Pos  `json:"evidence"`
	Changes  []changeJSON `json:"changes,omitempty"`
}

func gateJSON(g *gates.Result) *resultJSON {
	result := &resultJSON{
		ID: g.ID, Status: g.Status, Reason: g.Reason, Description: g.Description, Signal: g.SignalName, Stat: g.Stat,
		Value: optional(g.Value.Value, g.Value.Known()), Label: g.Value.Label.String(), Partial: g.Value.Partial(), LeftOut: g.LeftOut,
		Min: g.Min, Max: g.Max, MaxIncrease: g.MaxIncrease, MaxDecrease: g.MaxDecrease, Scenarios: g.Scenarios, Pos: g.Places[0], Evidence: g.Places,
	}
	for _, c := range g.Changes {
		result.Changes = append(result.Changes, changeJSON{c.Scenario, c.Before, c.After, optional(c.Difference()), optional(c.Relative()), c.Status})
	}
	return result
}

func optional(value float64, known bool) *float64 {
	if !known {
		return nil
	}
	return new(evidence.Rounded(value))
}

type threadWriter struct{ ofThread, ofTurn []*signals.Signal }

func newThreadWriter(catalogue *signals.Catalogue) threadWriter {
	return threadWriter{catalogue.Of(signals.Thread), catalogue.Of(signals.Turn)}
}

type threadJSON struct {
	ID      string  `json:"id"`
	Parent  *string `json:"parent_id"`
	Kind    string  `json:"kind"`
	Format  string  `json:"recording"`
	Version string  `json:"codex_version,omitempty"`
	Project string  `json:"project,omitempty"`
	Start   string  `json:"start,omitempty"`
	trace.Pos
	Config *facts.Config `json:"config"`
	Study  *trace.Study  `json:"study,omitempty"`
	Skills []string      `json:"skills,omitempty"`
}

func describeThread(t *facts.Thread) *threadJSON {
	described := &threadJSON{
		ID: t.ID, Kind: t.Kind.String(), Format: t.Format.String(), Version: t.Version, Project: t.Project, Start: instant(t.Start()),
		Pos: t.Pos, Config: &t.Config, Study: t.Study, Skills: t.Skills,
	}
	if t.Parent != "" {
		described.Parent = &t.Parent
	}
	return described
}

type turnJSON struct {
	ID     string   `json:"id"`
	Status string   `json:"status"`
	Start  string   `json:"start,omitempty"`
	Line   int      `json:"line"`
	Skills []string `json:"skills_used,omitempty"`
	Prompt string   `json:"prompt,omitempty"`
}

func (w threadWriter) write(b *jsonout.Buffer, thread *facts.Thread) {
	appendSignals(b.Open(describeThread(thread)), w.ofThread, func(s *signals.Signal) evidence.Figure { return s.OfThread(thread) })
	separator := ""
	b.Raw(`,"turns":[`)
	for _, turn := range thread.Turns {
		if !turn.Idle(thread) {
			b.Raw(separator).Open(&turnJSON{turn.Key(thread), turn.Outcome(), instant(turn.Start), turn.Pos.Line, turn.Work.Skills, turn.Work.Excerpt})
			appendSignals(b, w.ofTurn, func(s *signals.Signal) evidence.Figure { return s.OfTurn(thread, turn) }).Raw("}")
			separator = ","
		}
	}
	b.Raw("]}")
}

func instant(unixMilli int64) string {
	if unixMilli == 0 {
		return ""
	}
	return time.UnixMilli(unixMilli).UTC().Format(time.RFC3339Nano)
}

func appendScenario(b *jsonout.Buffer, scenario *payloads.Scenario, list []*signals.Signal) {
	b.Open(&struct {
		Key   string `json:"scenario"`
		Group string `json:"group,omitempty"`
		trace.Pos
		Heaviest []payloads.KeyWeight `json:"heaviest_keys,omitempty"`
	}{scenario.Key, scenario.Group, scenario.Pos, scenario.Heaviest})
	appendSignals(b, list, func(s *signals.Signal) evidence.Figure { return s.OfFigures(scenario.Figures) }).Raw(`,"variants":[`)
	ofVariants := slices.DeleteFunc(slices.Clone(list), func(s *signals.Signal) bool { return !s.OfVariants() })
	for i, variant := range scenario.Variants {
		if i > 0 {
			b.Raw(",")
		}
		b.Raw(`{"name":`).Value(variant.Name)
		appendSignals(b, ofVariants, func(s *signals.Signal) evidence.Figure { return s.OfFigures(variant.Figures) }).Raw("}")
	}
	b.Raw("]}")
}

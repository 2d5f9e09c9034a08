package reports

import (
	"cmp"
	"fmt"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/signals"
	"codex-assay/analyze/usage"
	"codex-assay/reports/table"
)

func (p page) total(name string) table.Cell {
	total := p.Total(name)
	return table.Figure(total.Figure, total.Signal.Unit)
}

func (p page) TokenTable() string {
	laid := table.New("Figure", "Value", "Label", "Note")
	for _, row := range [][2]string{
		{"Input tokens", signals.InputTokens}, {"… read from the cache", signals.CachedTokens}, {"… written to the cache", "cache_write_tokens"},
		{"Output tokens", signals.OutputTokens}, {"… for reasoning", "reasoning_tokens"}, {"Total tokens", signals.TotalTokens},
		{"Cost at list prices", signals.Cost}, {"Requests", "requests"}, {"Cache hit ratio", "cache_hit_ratio"},
		{"Peak context use", "peak_context_ratio"}, {"Turns", signals.Turns}, {"… interrupted", "aborted_turns"}, {"… failed", "failed_turns"},
		{"… killed or running", "unfinished_turns"}, {"Seconds in turns", "active_seconds"}, {"Compactions", "compaction_count"},
		{"Rollbacks", "rollbacks"}, {"Sub-agents", "subagents"},
	} {
		total := p.Total(row[1])
		note, _ := evidence.SplitReason(total.Figure.Reason)
		if total.Unknown > 0 && total.Figure.Known() {
			note = fmt.Sprintf("unobservable in %s of %s", evidence.Exactly(float64(total.Unknown)), Counted(total.Members, "thread"))
		}
		laid.Add(table.Text(row[0]), table.Value(total.Figure, total.Signal.Unit), table.Text(total.Figure.Label.String()), table.Text(note))
	}
	return laid.Markdown()
}

// shareBar shows a number of tokens as a share of the batch's.
func (p page) shareBar(tokens evidence.Figure) table.Cell {
	if !tokens.Known() {
		return table.Cell{}
	}
	return table.Bar(tokens.Value / p.Total(signals.TotalTokens).Figure.Value)
}

func (p page) ModelTable() string {
	laid, tokens := table.New("Model", "Input", "Cached", "Output", "Total", "Cost", "Share"), p.Total(signals.TotalTokens).Signal
	models := slices.SortedStableFunc(slices.Values(p.Models), func(a, b *usage.Row) int {
		return cmp.Compare(b.Figure(tokens).Value, a.Figure(tokens).Value)
	})
	models, rest := first(models, listed, "model")
	for _, row := range models {
		cells := []table.Cell{table.Name(row.Keys[0])}
		for _, signal := range p.Policy.Catalogue.Named(signals.InputTokens, signals.CachedTokens, signals.OutputTokens, signals.TotalTokens, signals.Cost) {
			cells = append(cells, table.Figure(row.Figure(signal), signal.Unit))
		}
		laid.Add(append(cells, p.shareBar(row.Figure(tokens)))...)
	}
	return laid.Markdown() + rest
}

var wholes = map[string]string{
	signals.InputTokens: "input", signals.TotalTokens: "tokens", "active_seconds": "time in turns", "context_growth_tokens": "context growth",
}

func (p page) InsightTable() string {
	laid := table.New("What", "Amount", "Share", "Most at", "What to try")
	for _, insight := range p.Insights {
		share := table.Text(fmt.Sprintf("%.0f%% of %s", 100*insight.Share.Value, wholes[insight.Of]))
		if insight.Share.Partial() {
			share = table.Text(fmt.Sprintf("%.0f%% of the known %s", 100*insight.Share.Value, wholes[insight.Of]))
		}
		laid.Add(table.Join(" ", table.Text(insight.What), table.Name(insight.Subject)),
			table.Join(" ", table.Figure(insight.Amount, insight.Unit), table.Text(insight.Unit)),
			table.Join(" ", table.Bar(insight.Share.Value), share), table.Place(insight.Pos), table.Text(insight.Advice))
	}
	return laid.Markdown()
}

func (p page) ThreadTable() string {
	laid := table.New("Thread", "Kind", "Project", "Turns", "Tokens", "Cost", "With children", "Share")
	for _, member := range p.Largest(signals.TotalTokens, listed) {
		thread := member.Thread
		cells := []table.Cell{table.Name(thread.ID), table.Text(thread.Kind.String()), table.Name(thread.Project)}
		for _, signal := range p.Policy.Catalogue.Named(signals.Turns, signals.TotalTokens, signals.Cost, "tree_total_tokens") {
			cells = append(cells, table.Figure(signal.OfThread(thread), signal.Unit))
		}
		laid.Add(append(cells, p.shareBar(member.Figure))...)
	}
	return laid.Markdown()
}

func (p page) TurnTable() string {
	header := []string{"Turn at", "Ended", "Tokens", "Cost", "Requests", "Tool calls", "Seconds"}
	if p.Local {
		header = append(header, "Prompt")
	}
	laid := table.New(header...)
	for _, member := range p.Largest("turn_"+signals.TotalTokens, listed) {
		cells := []table.Cell{table.Place(member.Pos), table.Text(member.Turn.Outcome())}
		for _, signal := range p.Policy.Catalogue.Named(signals.TotalTokens, signals.Cost, "requests", "tool_calls", signals.TurnDuration) {
			cells = append(cells, table.Figure(signal.OfTurn(member.Thread, member.Turn), signal.Unit))
		}
		laid.Add(append(cells, table.Name(member.Turn.Work.Excerpt))[:len(header)]...)
	}
	return laid.Markdown()
}

func (p page) ToolTotals() string {
	shown := func(name string) string { return p.total(name).Markdown() }
	return fmt.Sprintf("- Commands: %s, of which %s failed (%s repeating an earlier failure).\n", shown("shell_calls"), shown("shell_failures"),
		shown("repeated_shell_failures")) +
		fmt.Sprintf("- Patches: %s, of which %s failed. Files changed: %s; lines added: %s; lines removed: %s.\n", shown("patches"),
			shown("patch_failures"), shown("files_changed"), shown("lines_added"), shown("lines_removed")) +
		fmt.Sprintf("- MCP calls: %s, of which %s failed.\n", shown("mcp_calls"), shown("mcp_failures"))
}

func (p page) ToolTable() string {
	laid := table.New("Program or tool", "Kind", "Calls", "Failures", "Seconds", "Output bytes")
	tools, rest := first(p.Tools, listed+listed/2, "tool")
	for _, tool := range tools {
		laid.Add(table.Name(tool.FullName()), table.Text(tool.Kind), table.Figure(tool.Calls, "count"), table.Figure(tool.Failures, "count"),
			table.Figure(tool.Seconds, "seconds"), table.Figure(tool.OutputBytes, "bytes"))
	}
	return laid.Markdown() + rest
}

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codex-assay/analyze/evidence"
)

// extractRow is a line of the testing bench's evidence extracts.
type extractRow struct {
	Row, Kind, Phase, Turn, Call string
	Text                         *string
	Burst                        string `json:"burst_label"`
	Seq, Chars                   int
	Estimate                     int `json:"tokens_est"`
	Input, Output                int
	Cached                       int `json:"cache_read"`
	InputDelta                   int `json:"input_delta"`
	OutputDelta                  int `json:"output_delta"`
	CachedDelta                  int `json:"cache_delta"`
	TotalDelta                   int `json:"total_delta"`
}

// TestBenchCampaign rebuilds the event streams of the bench's 20-run campaign, and expects the bench's own figures of them.
func TestBenchCampaign(t *testing.T) {
	t.Parallel()
	extracts, _ := filepath.Glob(inRepository(t, "../shared/data/bench/*-6a2660a3/runs/*/*/*/evidence-extract.jsonl"))
	if len(extracts) == 0 {
		t.Skip("the bench's data is not part of the repository")
	} else if len(extracts) != 20 {
		t.Fatalf("%d runs, not 20", len(extracts))
	}
	for _, path := range extracts {
		stream, want := rebuildStream(t, path)
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "raw-agent-events.jsonl"), stream, 0o644); err != nil {
			t.Fatal(err)
		}
		var report struct{ Totals map[string]evidence.Stored }
		runJSON(t, dir, &report, "report", ".")
		for signal, value := range want {
			if got, _ := report.Totals[signal].Figure(); !got.Known() || got.Partial() || got.Value != float64(value) {
				t.Errorf("%s: %s is %+v, not %d", path, signal, got, value)
			}
		}
	}
}

func rebuildStream(t *testing.T, path string) (stream []byte, want map[string]int) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var rows []extractRow
	for line := range bytes.Lines(text) {
		var row extractRow
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b extractRow) int { return cmp.Compare(a.Seq, b.Seq) })

	want = map[string]int{"silent_tool_bursts": 0, "micro_narrated_tool_bursts": 0, "talk_then_act_bursts": 0}
	emit := func(kind, fields string, args ...any) {
		stream = fmt.Appendf(stream, `{"method":"codex/event/%s","params":{"conversationId":"run","msg":{"type":%[1]q,%s}}}`+"\n",
			kind, fmt.Sprintf(fields, args...))
	}
	usage := func(to, from extractRow) string {
		return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d}`, to.Input-from.Input, to.Cached-from.Cached, to.Output-from.Output)
	}
	var before, latest extractRow
	for _, row := range rows {
		switch row.Row {
		case "turn":
			want["turn_input_tokens"], want["turn_cached_input_tokens"] = row.InputDelta, row.CachedDelta
			want["turn_output_tokens"], want["turn_total_tokens"] = row.OutputDelta, row.TotalDelta
		case "coupling":
			want[strings.TrimSuffix(row.Burst, "_burst")+"_bursts"]++
		case "lifecycle":
			emit(row.Kind, `"turn_id":%q`, row.Turn)
		case "token":
			if row.Input != latest.Input {
				before, latest = latest, row
			}
			emit("token_count", `"info":{"total_token_usage":%s,"last_token_usage":%s}`, usage(latest, extractRow{}), usage(latest, before))
		case "tool":
			kind := map[string]string{"shell": "exec_command", "apply_patch": "patch_apply", "mcp": "mcp_tool_call"}[row.Kind]
			emit(kind+"_"+row.Phase, `"call_id":%q,"invocation":{"server":"s","tool":"t"}`, row.Call)
		case "message":
			// The extracts leave out the text of messages that held a path or code.
			emit("agent_message", `"message":%s`, evidence.Quote(*cmp.Or(row.Text, new(strings.Repeat("x", row.Chars)))))
			want["assistant_messages"]++
			want["assistant_chars"] += row.Chars
			want["assistant_tokens"] += row.Estimate
		}
	}
	return stream, want
}

package payloads

import (
	"encoding/json"
	"strings"
	"testing"

	"codex-assay/loaders/trace"
)

func TestFromTurn(t *testing.T) {
	all := demo(t)
	decision, waiting := all["advancement.full.json"], all["user-action.full.json"]
	quoted, _ := json.Marshal(decision)
	var found []Found
	for i, output := range []string{
		`{"content":[{"text":` + string(quoted) + `}],"structured_content":` + decision + `}`,
		"Output:\n" + waiting[:300] + "…400 tokens truncated…" + waiting[len(waiting)-500:],
		`SCHEMA = "protocol_action_packet_v0"`,
		"Output:\n" + all["advancement.envelope.json"],
		strings.Replace(all["monitor-only.envelope.json"], "five", "nine", 1),
	} {
		var text trace.Text
		if source, _ := json.Marshal(output); text.UnmarshalJSON(source) != nil {
			t.Fatal("the output is no JSON string")
		}
		found = append(found, InOutput(text, trace.Pos{File: "run.jsonl", Line: i + 1})...)
	}
	scenarios, findings := FromTurn(found)
	if len(scenarios) != 3 || scenarios[0].Group != "docs-search/normal_run" || scenarios[1].Pos.Line != 2 {
		t.Fatalf("%d scenarios, the first %+v", len(scenarios), scenarios[0])
	}
	figures{EnvelopeRatio: "0.2874", Contradictions: "0"}.check(t, scenarios[0])
	figures{"decision_chars": "unknown", "rule_summary_chars": "253", Contradictions: "0"}.check(t, scenarios[1])
	figures{"envelope_chars": "invalid"}.check(t, scenarios[2])
	if r := (result{findings: findings}); !r.has(Truncated, "run.jsonl:2") || !r.has(Contradiction, "run.jsonl:5") {
		t.Errorf("findings = %v", findings)
	}
}

func FuzzInOutput(f *testing.F) {
	for _, text := range demo(f) {
		quoted, _ := json.Marshal(text)
		f.Add("Output:\n" + text)
		f.Add(string(quoted[:600]))
	}
	f.Fuzz(func(t *testing.T, output string) {
		pos := trace.Pos{File: "run.jsonl", Line: 7}
		_, findings := FromTurn(InOutput(trace.Plain(output), pos))
		for _, finding := range findings {
			if finding.Pos != pos {
				t.Errorf("a finding is at %v", finding.Pos)
			}
		}
	})
}

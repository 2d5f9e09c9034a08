package properties_test

import (
	"fmt"
	"strings"
	"testing"

	"codex-assay/analyze"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// These are the smallest inputs of cases that the properties meet too seldom for a short search.

func counted(total, last trace.Usage) string {
	return `{"type":"token_count","info":{"total_token_usage":` + snake(total) + `,"last_token_usage":` + snake(last) + `}}`
}

func entry(kind, payload string) string {
	return `{"timestamp":"2026-09-01T10:00:00.000Z","type":"` + kind + `","payload":` + payload + `}`
}

func TestAForkThatBillsWhatItsParentBillsLaterKeepsItsRequest(t *testing.T) {
	id := func(age int) string { return fmt.Sprintf("01a00000-000%d-7000-8000-000000000000", age) }
	one := trace.Usage{Input: 100, Output: 10}
	turn := func(age int, total trace.Usage) string {
		return lines(entry("event_msg", `{"type":"task_started","turn_id":"`+id(age)+`"}`), entry("event_msg", counted(total, one)))
	}
	meta := `{"cli_version":"0.150.0","history_mode":"paginated","id":"`
	r := report(t, files{
		"parent.jsonl": lines(entry("session_meta", meta+id(1)+`"}`)) + turn(2, one) + turn(5, one.Plus(one)),
		"fork.jsonl":   lines(entry("session_meta", meta+id(3)+`","forked_from_id":"`+id(1)+`","history_base":{"thread_id":"`+id(1)+`"}}`)) + turn(4, one.Plus(one)),
	}.write(t))
	if got := r.Total(signals.InputTokens).Figure; got.Value != 300 {
		t.Errorf("the input is %+v, not 300", got)
	}
}

func TestAnAnswerWithoutItsUsageEndsNoTurn(t *testing.T) {
	one := trace.Usage{Input: 100, Output: 10}
	cut := lines(entry("session_meta", `{"id":"a","cli_version":"0.77.0"}`), entry("event_msg", `{"type":"user_message","message":"Go."}`),
		entry("event_msg", counted(one, one)), entry("event_msg", `{"type":"agent_message","message":"Done."}`))
	for text, partial := range map[string]bool{cut: true, cut + lines(entry("event_msg", counted(one.Plus(one), one))): false} {
		if got := report(t, files{"a.jsonl": text}.write(t)).Total(signals.InputTokens).Figure; got.Partial() != partial {
			t.Errorf("the input is %+v in\n%s", got, text)
		}
	}
}

func TestALineTornAfterABraceIsFoundByUsageToo(t *testing.T) {
	torn := strings.TrimSuffix(entry("response_item", `{"type":"reasoning"}`), "}")
	folder := files{"a.jsonl": lines(entry("session_meta", `{"id":"a"}`)) + torn}.write(t)
	if findings := load(t, trace.NeedUsage, analyze.Options{}, folder).Findings; len(findings) != 1 || findings[0].Code != trace.TornTail {
		t.Errorf("the findings are %+v", findings)
	}
}

func TestARepeatedCountGivesALaterTurnItsRateLimit(t *testing.T) {
	one := trace.Usage{Input: 100, Output: 10}
	count := entry("event_msg", strings.TrimSuffix(counted(one, one), "}")+`,"rate_limits":{"primary":{"used_percent":99.0}}}`)
	prompt := entry("event_msg", `{"type":"user_message","message":"Go."}`)
	r := report(t, files{"a.jsonl": lines(entry("session_meta", `{"id":"a"}`), prompt, count, prompt, count)}.write(t))
	if got := r.Total("rate_limit_headroom").Signal.OfTurn(r.Threads[0], r.Threads[0].Turns[1]); got.Value != 1 {
		t.Errorf("the headroom is %+v, not 1", got)
	}
}

package properties_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"codex-assay/analyze"
	"codex-assay/loaders/trace"
)

func expectAllKnown(t *testing.T, path string) {
	t.Helper()
	for _, finding := range load(t, trace.NeedAll, analyze.Options{}, path).Findings {
		if finding.Code == trace.UnknownType || finding.Code == trace.DamagedLine && strings.HasPrefix(path, testdata) {
			t.Errorf("%s: %s", finding.Pos, finding.Message)
		}
	}
}

// testdata/protocol holds a line of every type that Codex declares.
func TestEveryTypeOfLineIsKnown(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"protocol", "recordings", "demo"} {
		expectAllKnown(t, testdata+"/"+folder)
	}
}

func TestEveryTypeOfLineInTheThirdPartyDataIsKnown(t *testing.T) {
	t.Parallel()
	const recordings = "../../../shared/data/recordings"
	if _, err := os.Stat(recordings); err != nil {
		t.Skip("the third-party data is absent")
	}
	expectAllKnown(t, recordings)
}

func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }

func TestAStreamIsReadAsItsSchemaSays(t *testing.T) {
	used := camel(trace.Usage{Input: 100, Output: 10})
	r := report(t, files{"stream.jsonl": lines(
		`{"method":"thread/started","params":{"thread":{"id":"a","source":{"subAgent":{"thread_spawn":{"parent_thread_id":"p","depth":1}}}}}}`,
		`{"id":1,"method":"turn/start","params":{"threadId":"a","model":"own","serviceTier":"flex","collaborationMode":{"mode":"plan","settings":{"model":"of-mode"}}}}`,
		`{"method":"turn/started","params":{"threadId":"a","turn":{"id":"t"}}}`,
		`{"method":"thread/tokenUsage/updated","params":{"threadId":"a","tokenUsage":{"total":`+used+`,"last":`+used+`}}}`,
	)}.write(t))
	thread := r.Threads[0]
	expectSame(t, "kind, parent and billing", "subagent p {of-mode flex}", fmt.Sprint(thread.Kind, " ", thread.Parent, " ", *thread.Turns[0].Requests[0].Billing))
}

// Up to 0.107 the server sends both families, but no turn/started for a manual compaction.
func TestATurnThatOnlyAnEventStartsIsCountedOnce(t *testing.T) {
	const (
		notice = `{"method":"turn/started","params":{"threadId":"a","turn":{"id":"0"}}}`
		event  = `{"method":"codex/event/task_started","params":{"conversationId":"a","msg":{"type":"task_started"}}}`
		end    = `{"method":"turn/completed","params":{"threadId":"a","turn":{"status":"completed"}}}`
	)
	billed := func(requests int64) string {
		return `{"method":"thread/tokenUsage/updated","params":{"threadId":"a","tokenUsage":{"total":` +
			camel(trace.Usage{Input: 100 * requests}) + `,"last":` + camel(trace.Usage{Input: 100}) + `}}}`
	}
	r := report(t, files{"stream.jsonl": lines(notice, event, billed(1), end, event, billed(2), end, event, notice, billed(3), end)}.write(t))
	expectSame(t, "turns and input", "3 300", fmt.Sprint(r.Total("turns").Figure.Value, r.Total("input_tokens").Figure.Value))
}

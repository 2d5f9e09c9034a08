package hooks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// notes is a sink and a recorder that writes down what it is told.
type notes struct {
	trace.Recorder
	events, problems []string
	counts           map[string]int
}

func (n *notes) note(words ...any) {
	n.events = append(n.events, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (n *notes) Thread(id trace.Identity) trace.Recorder { n.note("thread", id.ID); return n }
func (n *notes) Unknown(string, int)                     {}
func (n *notes) Problem(f trace.Finding) {
	n.problems = append(n.problems, fmt.Sprint(f.Pos, " ", f.Code, " ", f.Message))
}
func (n *notes) Identify(id trace.Identity)              { n.note("file", id.File) }
func (n *notes) StartTurn(_ trace.At, s trace.TurnStart) { n.note("turn", s.ID) }
func (n *notes) EndTurn(at trace.At, e trace.TurnEnd)    { n.note(e.Status, at.Line) }
func (n *notes) Configure(_ trace.At, s trace.Settings)  { n.note("model", s.Model, s.Directory) }
func (n *notes) Message(_ trace.At, m trace.Message)     { n.note("says", m.Text.String(), m.Final) }
func (n *notes) Mark(at trace.At, _ trace.Mark)          { n.note("mark", at.Line) }
func (n *notes) Close(c trace.Coverage)                  { n.note("tokens", c[trace.Tokens]) }
func (n *notes) Call(_ trace.At, c *trace.Call) {
	input := c.Script + strings.Join(c.Argv, "+")
	for _, change := range c.Changes {
		input += change.Path + change.Diff.String()
	}
	n.note(c.Kind, c.Server+c.Tool, input, c.Outcome, c.Label, c.Output.String())
}

func read(t *testing.T, files ...string) *notes {
	t.Helper()
	log, n := NewLog(trace.NeedAll), &notes{counts: map[string]int{}}
	for i, text := range files {
		stream := jsonl.Open(strings.NewReader(text))
		if err := log.Read(stream, fmt.Sprint("f", i), n); err != nil {
			t.Skip("not a text file")
		}
		stream.Close()
	}
	for _, tally := range log.Close() {
		n.counts[tally.Signal] += tally.Count
	}
	return n
}

// event builds a native payload. Extra envelope keys replace those before them.
func event(hook, envelope, data string) string {
	return fmt.Sprintf(`{"sessionId":"s","hookType":%q,"project":"/p","cwd":"/p","timestamp":"2026-05-01T10:00:00+00:00",`+
		`"source":"codex-native"%s,"data":{"session_id":"s","cwd":"/p","model":"m","turn_id":"t"%s}}`+"\n", hook, envelope, data)
}

func tool(hook, name, input, result string) string {
	return event(hook, "", fmt.Sprintf(`,"tool_name":%q,"tool_use_id":"c","tool_input":%s%s`, name, input, result))
}

func wantRejected(t *testing.T, line, cause string) {
	t.Helper()
	n := read(t, line)
	if len(n.problems) != 1 || !strings.HasPrefix(n.problems[0], "f0:1 invalid_hook") || !strings.Contains(n.problems[0], cause) ||
		n.counts[InvalidEvents] != 1 || n.counts[Events] != 0 || len(n.events) != 0 || strings.Contains(n.problems[0], "PRIVATE") {
		t.Errorf("%s: want it rejected for %s, got %+v", line, cause, n)
	}
}

func wantAccepted(t *testing.T, line, event string) {
	t.Helper()
	if n := read(t, line); len(n.problems) != 0 || n.counts[Events] != 1 || !slices.Contains(n.events, event) {
		t.Errorf("%s: want %q, got %+v", line, event, n)
	}
}

func TestUnknownHookFamiliesAreRejected(t *testing.T) {
	wantRejected(t, event("PRIVATE", "", ""), "unknown hook family")
	wantRejected(t, event("PRIVATE", `,"source":"other"`, ""), "unknown hook family")
	wantAccepted(t, event("pre_compact", "", ""), "thread s")
}

func TestPostToolPayloadShapes(t *testing.T) {
	const hook = "post_tool_use"
	wantAccepted(t, tool(hook, "Bash", `{"command":"ls"}`, `,"tool_output":"a"`), "shell Bash ls succeeded inferred a")
	wantAccepted(t, tool(hook, "Bash", `{"command":["ls","b"]}`, `,"tool_output":{"exit_code":2}`), `shell Bash ls+b failed observed {"exit_code":2}`)
	wantAccepted(t, tool(hook, "Edit", `{"patch":"p","paths":["a"]}`, `,"tool_output":null`), "patch apply_patch a succeeded observed")
	wantAccepted(t, tool(hook, "Write", `{"patch":"*** Begin Patch\n*** Add File: b\n+x\n*** End Patch"}`, `,"tool_output":""`), "patch apply_patch b+x succeeded observed")
	wantAccepted(t, tool(hook, "mcp__a__b", `7`, `,"tool_output":[1]`), "mcp ab  succeeded observed [1]")
	wantRejected(t, tool(hook, "Bash", `{}`, `,"error":"PRIVATE"`), "data.tool_output")
	wantRejected(t, tool(hook, " ", `{}`, `,"tool_output":1`), "data.tool_name")
}

func TestPostToolFailurePayloadShapes(t *testing.T) {
	const hook = "post_tool_failure"
	wantAccepted(t, tool(hook, "Bash", `"ls"`, `,"error":"no"`), "shell Bash ls failed observed no")
	wantAccepted(t, tool(hook, "plan", `{}`, `,"error":{"a":1}`), `other plan  failed observed {"a":1}`)
	wantRejected(t, tool(hook, "Bash", `{}`, `,"tool_output":"PRIVATE"`), "data.error")
	wantRejected(t, event(hook, "", `,"error":1`), "data.tool_name")
}

func TestPayloadVersionSemantics(t *testing.T) {
	for _, version := range []string{``, `,"payload_version":"1"`, `,"payloadVersion":"1","payload_version":"2"`, `,"payload_version":"2","source":"other"`} {
		wantAccepted(t, event("stop", version, ""), "completed 1")
	}
	for _, version := range []string{`,"payload_version":1`, `,"payload_version":"PRIVATE"`, `,"payload_version":"1","payloadVersion":"2"`} {
		wantRejected(t, event("stop", version, ""), "payload_version")
	}
}

func TestEventIdentity(t *testing.T) {
	named, unnamed := event("prompt_submit", `,"event_id":"e"`, `,"prompt":"hi"`), event("stop", "", "")
	rejected, otherSession := event("prompt_submit", `,"event_id":"e"`, ""), strings.ReplaceAll(named, `"s"`, `"z"`)
	n := read(t, rejected+named+named+unnamed+unnamed, named+otherSession)
	if n.counts[Events] != 4 || n.counts[DuplicateEvents] != 2 || strings.Count(fmt.Sprint(n.events), "says hi") != 2 {
		t.Errorf("got %+v", n)
	}
	wantRejected(t, event("stop", `,"event_id":" "`, ""), "event_id")
}

func TestPersistenceClassesOfLifecycleEvents(t *testing.T) {
	shutdown := event("session_end", `,"persistence_class":"diagnostics_only"`, "")
	if n := read(t, shutdown); len(n.events) != 0 || n.counts[DiagnosticsEvents] != 1 || n.counts[Events] != 0 {
		t.Errorf("a diagnostics event feeds something: %+v", n)
	}
	n := read(t, shutdown+event("stop", `,"persistence_class":"ephemeral"`, "")+event("stop", "", "")+event("stop", `,"persistenceClass":"persistent"`, ""))
	if n.counts[PersistentEvents] != 2 || n.counts[EphemeralEvents] != 1 || n.counts[Events] != 3 {
		t.Errorf("got %v", n.counts)
	}
	wantRejected(t, event("stop", `,"persistence_class":"PRIVATE"`, ""), "persistence_class")
}

func TestMalformedEnvelopes(t *testing.T) {
	wantRejected(t, `[1]`, "not a JSON object")
	wantRejected(t, event("stop", `,"sessionId":7`, ""), "sessionId")
	wantRejected(t, event("stop", `,"cwd":"/PRIVATE"`, ""), "data.cwd")
	wantRejected(t, event("assistant_result", "", `,"assistant_text":"","is_final":"yes"`), "data.is_final")
}

func TestTurnsSpanFiles(t *testing.T) {
	n := read(t, event("prompt_submit", "", `,"prompt":"hi"`),
		event("task_completed", "", `,"status":"aborted"`)+event("stop", "", "")+
			strings.Replace(event("assistant_result", "", `,"assistant_text":"ok","is_final":true`), `"t"`, `"u"`, 1))
	const want = "thread s|turn t|model m /p|says hi false|file f1|aborted 2|turn u|model m /p|says ok true|completed 3|tokens unobservable"
	if got := strings.Join(n.events, "|"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLinesThatAreNotJSON(t *testing.T) {
	n := read(t, event("stop", "", "")+"warning: slow\n{\"a\":}\n{\"sessionId\":")
	for i, want := range []string{"f0:2 foreign_line", "f0:3 damaged_line", "f0:4 torn_tail"} {
		if len(n.problems) != 3 || !strings.HasPrefix(n.problems[i], want) || n.counts[InvalidEvents] != 0 || !slices.Contains(n.events, "mark 3") {
			t.Fatalf("want %s, got %+v", want, n)
		}
	}
}

func TestRecognise(t *testing.T) {
	for line, want := range map[string]bool{
		event("new", "", ""): true, event("stop", "", "")[:50]: true, `{"sessionId":"s","source":"codex-native"}`: true,
		`{"type":"event_msg","payload":{"hookType":"stop","sessionId":"s"}}`: false, "": false,
	} {
		if Recognise([]byte(line)) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(tool("post_tool_use", "Bash", `{"command":["ls"]}`, `,"tool_output":{"exit_code":1}`) + event("stop", `,"event_id":"e"`, ""))
	f.Fuzz(func(t *testing.T, text string) {
		n := read(t, text)
		if n.counts[Events] != n.counts[PersistentEvents]+n.counts[EphemeralEvents] || n.counts[InvalidEvents] > len(n.problems) {
			t.Errorf("%q gives %+v", text, n)
		}
	})
}

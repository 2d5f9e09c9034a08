package properties_test

import (
	"fmt"
	"strings"
	"time"

	"pgregory.net/rapid"

	"codex-assay/loaders/trace"
)

// era is how a range of Codex versions writes rollouts.
type era struct {
	version string
	// forks says that threads can be forked, turnIDs that turns have events, and records that responses have usage records.
	forks, turnIDs, records, paginated bool
	// repeats says that each request starts by repeating the running total, and restarts that a resume sets that to 0.
	repeats, restarts bool
}

var eras = []era{
	{version: "0.77.0", repeats: true, restarts: true},
	{version: "0.98.0", forks: true, repeats: true},
	{version: "0.116.0", forks: true, turnIDs: true, repeats: true},
	{version: "0.150.0", forks: true, turnIDs: true, paginated: true},
	{version: "0.177.4", forks: true, turnIDs: true, records: true},
	{version: "0.177.4", forks: true, turnIDs: true, records: true, paginated: true},
}

// history is a generated Codex home, with the true figures of each thread by signal name.
type history struct {
	era
	files   files
	threads []*thread
	now     time.Time
}

type thread struct {
	id    string
	truth map[string]float64
	// entries holds the type and payload of each line of the rollout.
	entries [][2]string
	// rollout, exec and stream are its three recordings.
	rollout, exec, stream strings.Builder
	total, last           trace.Usage
}

func drawHistory(t *rapid.T) *history {
	h := &history{era: rapid.SampledFrom(eras).Draw(t, "era"), files: files{}, now: time.Date(2026, 8, 30, 22, 0, 0, 0, time.UTC)}
	for range rapid.IntRange(1, 4).Draw(t, "threads") {
		var parent *thread
		if h.forks && len(h.threads) > 0 && rapid.Bool().Draw(t, "is a fork") {
			parent = h.threads[rapid.IntRange(0, len(h.threads)-1).Draw(t, "parent")]
		}
		th := h.start(parent)
		for range rapid.IntRange(1, 3).Draw(t, "turns") {
			h.drawTurn(t, th)
		}
		if parent != nil && rapid.Bool().Draw(t, "the parent goes on") {
			h.drawTurn(t, parent)
		}
		h.threads = append(h.threads, th)
	}
	for _, th := range h.threads {
		h.files["rollout-"+th.id+".jsonl"] = th.rollout.String()
		if h.records && rapid.Bool().Draw(t, "has an exec log") {
			h.files["exec-"+th.id+".jsonl"] = th.exec.String()
		}
		if h.turnIDs && rapid.Bool().Draw(t, "has a stream") {
			h.files["stream-"+th.id+".jsonl"] = th.stream.String()
		}
	}
	return h
}

// newID returns a UUIDv7 that is younger than all before it.
func (h *history) newID() string {
	h.now = h.now.Add(time.Second)
	millis := h.now.UnixMilli()
	return fmt.Sprintf("%08x-%04x-7000-8000-000000000000", millis>>16, millis&0xffff)
}

func (h *history) write(th *thread, kind, format string, args ...any) {
	h.now = h.now.Add(7 * time.Millisecond)
	payload, ordinal := fmt.Sprintf(format, args...), ""
	if h.paginated {
		ordinal = fmt.Sprintf(`"ordinal":%d,`, len(th.entries))
	}
	th.entries = append(th.entries, [2]string{kind, payload})
	fmt.Fprintf(&th.rollout, `{"timestamp":"%s",%s"type":%q,"payload":%s}`+"\n", h.now.Format("2006-01-02T15:04:05.000Z"), ordinal, kind, payload)
}

func (th *thread) notify(method, format string, args ...any) {
	fmt.Fprintf(&th.stream, `{"method":%q,"params":{"threadId":%q,%s}}`+"\n", method, th.id, fmt.Sprintf(format, args...))
}

func (h *history) start(parent *thread) *thread {
	th, more := &thread{id: h.newID(), truth: map[string]float64{"compaction_count": 0, "shell_calls": 0, "shell_failures": 0}}, ""
	if h.paginated {
		more = `,"history_mode":"paginated"`
	}
	if parent != nil {
		th.total, th.last = parent.total, parent.last
		if more += fmt.Sprintf(`,"forked_from_id":%q`, parent.id); h.paginated {
			more += fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_ordinal_exclusive":%d}`, parent.id, len(parent.entries))
		}
	}
	h.write(th, "session_meta", `{"id":%q,"cwd":"/src/project-%d","cli_version":%q,"source":"exec"%s}`, th.id, len(h.threads)%2, h.version, more)
	if parent != nil && !h.paginated {
		for _, entry := range parent.entries {
			h.write(th, entry[0], "%s", entry[1])
		}
	}
	return th
}

func (h *history) drawTurn(t *rapid.T, th *thread) {
	h.now = h.now.Add(time.Duration(rapid.IntRange(0, 30).Draw(t, "hours of pause")) * time.Hour)
	id := h.newID()
	if h.restarts && rapid.Bool().Draw(t, "resumes") {
		th.total = trace.Usage{}
	}
	if th.truth["turns"]++; h.turnIDs {
		h.write(th, "event_msg", `{"type":"task_started","turn_id":%q}`, id)
	}
	fmt.Fprintf(&th.exec, `{"type":"thread.started","thread_id":%q}`+"\n"+`{"type":"turn.started"}`+"\n", th.id)
	th.notify("turn/started", `"turn":{"id":%q,"status":"inProgress"}`, id)
	h.message(th, "UserMessage", "user_message", "Do task "+id)
	h.write(th, "turn_context", `{"model":%q}`, rapid.SampledFrom([]string{"gpt-5.4", "gpt-5.5"}).Draw(t, "model"))
	for range rapid.IntRange(0, 3).Draw(t, "steps") {
		if rapid.IntRange(0, 4).Draw(t, "step") == 4 {
			h.message(th, "AgentMessage", "agent_message", "A summary.")
			h.drawRequest(t, th)
			h.compact(th)
		} else {
			h.command(th, rapid.IntRange(0, 1).Draw(t, "exit code"))
			h.drawRequest(t, th)
		}
	}
	h.message(th, "AgentMessage", "agent_message", "It is done.")
	h.drawRequest(t, th)
	if h.turnIDs {
		h.write(th, "event_msg", `{"type":"task_complete","turn_id":%q,"last_agent_message":"It is done."}`, id)
	}
	fmt.Fprintf(&th.exec, `{"type":"turn.completed","usage":%s}`+"\n", snake(th.total))
	th.notify("turn/completed", `"turn":{"id":%q,"status":"completed"}`, id)
}

func (h *history) message(th *thread, item, event, text string) {
	if h.paginated {
		h.write(th, "event_msg", `{"type":"item_completed","item":{"type":%q,"id":"m","content":[{"text":%q}]}}`, item, text)
	} else {
		h.write(th, "event_msg", `{"type":%q,"message":%q}`, event, text)
	}
}

func (h *history) command(th *thread, code int) {
	id, status := h.newID(), []string{"completed", "failed"}[code]
	th.truth["shell_calls"]++
	th.truth["shell_failures"] += float64(code)
	h.write(th, "response_item", `{"type":"function_call","name":"shell_command","arguments":"{\"command\":\"make\"}","call_id":%q}`, id)
	if h.paginated {
		h.write(th, "event_msg", `{"type":"item_completed","item":{"type":"CommandExecution","id":%q,"status":%q,"exit_code":%d}}`, id, status, code)
	}
	h.write(th, "response_item", `{"type":"function_call_output","call_id":%q,"output":"Exit code: %d\nWall time: 0.5 seconds\nOutput:\nbuilt"}`, id, code)
	fmt.Fprintf(&th.exec, `{"type":"item.completed","item":{"id":%q,"type":"command_execution","command":"make","exit_code":%d,"status":%q}}`+"\n", id, code, status)
	th.notify("item/completed", `"item":{"type":"commandExecution","id":%q,"command":"make","status":%q,"exitCode":%d}`, id, status, code)
}

func (h *history) compact(th *thread) {
	th.truth["compaction_count"]++
	h.write(th, "compacted", `{"message":"A summary."}`)
	th.last = trace.Usage{}
	h.count(th)
}

// drawRequest draws from few sizes, so that requests that bill the same are common.
func (h *history) drawRequest(t *rapid.T, th *thread) {
	if h.repeats && th.total.Total() > 0 {
		h.count(th)
	}
	size := rapid.Int64Range(1, 3).Draw(t, "size")
	th.last = trace.Usage{Input: 4000 * size, Cached: 1024 * (size - 1), Output: 90 * size, Reasoning: 7 * size}
	if h.restarts {
		// A resumed context has grown. A total that started again with the very same figures would read as a repeat.
		th.last.Input += int64(th.truth["turns"])
	}
	th.total = th.total.Plus(th.last)
	for name, value := range map[string]int64{
		"requests": 1, "input_tokens": th.last.Input, "cached_input_tokens": th.last.Cached,
		"output_tokens": th.last.Output, "reasoning_tokens": th.last.Reasoning, "total_tokens": th.last.Total(),
	} {
		th.truth[name] += float64(value)
	}
	if h.records {
		h.write(th, "token_usage_record", `{"response_id":%q,"usage":%s}`, h.newID(), snake(th.last))
	}
	h.count(th)
}

func (h *history) count(th *thread) {
	h.write(th, "event_msg", `{"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s,"model_context_window":258400},`+
		`"rate_limits":{"primary":{"used_percent":%d.0}}}`, snake(th.total), snake(th.last), min(th.total.Input/20_000, 100))
	th.notify("thread/tokenUsage/updated", `"tokenUsage":{"total":%s,"last":%s}`, camel(th.total), camel(th.last))
}

func snake(u trace.Usage) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":%d,"total_tokens":%d}`,
		u.Input, u.Cached, u.Output, u.Reasoning, u.Total())
}

func camel(u trace.Usage) string {
	return strings.NewReplacer("_t", "T", "_i", "I", "_o", "O").Replace(snake(u))
}

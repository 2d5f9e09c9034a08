package protocol

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"codex-assay/loaders/trace"
)

// callOutput is the text that a model gets back. It has no success flag, so all that is read from it is inferred.
type callOutput struct {
	ID     string     `json:"call_id"`
	Output trace.Text `json:"output"`
}

func (e *callOutput) Apply(t *Thread, at trace.At) error {
	key := xxhash.Sum64String(e.ID)
	open, known := t.calls.open[key]
	if !known {
		return nil // its call is in copied history, or on a damaged line
	}
	delete(t.calls.open, key)
	call := trace.Call{ID: e.ID, Kind: open.kind, Ended: true, Label: trace.Inferred, Output: t.flatten(e.Output)}
	session := t.readResult(&call)
	if open.spawn {
		if head := call.Output.Head(64); strings.Contains(head, `"agent_id"`) || strings.Contains(head, `"task_name"`) {
			t.spawn(at, e.ID, "")
		}
	}
	switch started := t.calls.sessions[open.session]; {
	case open.kind == trace.ShellCall && session != "":
		if t.calls.sessions == nil {
			t.calls.sessions = map[string]string{}
		}
		t.calls.sessions[strings.Clone(session)] = strings.Clone(e.ID)
		call.Duration = trace.Measure{} // that is how long this call waited, not how long the command ran
	case open.kind == trace.StdinCall && started != "":
		// What a poll returns is the command's result.
		t.emit(at, trace.Call{ID: e.ID, Kind: open.kind, Ended: true})
		call.ID, call.Kind, call.Duration = started, trace.ShellCall, trace.Measure{}
		if call.ExitCode.Known {
			delete(t.calls.sessions, open.session)
		} else {
			call.Outcome = trace.UnknownOutcome
		}
	}
	t.emit(at, call)
	return nil
}

// flatten returns the text of an output that is a string, a content list or an object with content.
func (t *Thread) flatten(output trace.Text) trace.Text {
	switch {
	case output.Starts('['):
		if parts := make([]trace.Part, 0, 1); t.decode(output, &parts) == nil {
			return trace.Join(parts)
		}
	case output.Starts('{'):
		var object struct {
			Content trace.Text `json:"content"`
		}
		if t.decode(output, &object) == nil && object.Content.Starts('"') {
			return object.Content
		}
	}
	return output
}

// readResult fills in what the output says of its call, and returns the session of a command that still runs.
func (t *Thread) readResult(call *trace.Call) (session string) {
	const headerSize = 200
	head := call.Output.HeadIn(&t.calls.text, headerSize)
	runs := call.Kind == trace.ShellCall || call.Kind == trace.PatchCall || call.Kind == trace.StdinCall
	if runs && strings.HasPrefix(head, `{"`) && t.readEnvelope(call) {
		return ""
	}
	start := 0
	if runs && strings.HasPrefix(head, "Command: ") {
		// The command can span lines and imitate a header, so look for the real header's first line.
		head = call.Output.String()
		start = strings.Index(head, "\nChunk ID: ") + 1
	}
	session, body := readHeader(call, head, start)
	switch {
	case call.ExitCode.Known || session != "":
	case strings.HasPrefix(body, "aborted") || strings.Contains(body, "rejected by user"):
		call.Outcome = trace.Interrupted
	case call.Kind == trace.MCPCall && strings.Contains(body, "tool call error"):
		call.Outcome = trace.Errored
	case runs && reportsError(body):
		call.Outcome = trace.Errored
	case call.Kind == trace.PatchCall && strings.HasPrefix(body, "Success"):
		call.Outcome = trace.Succeeded
	}
	return session
}

// readHeader reads whole header lines, and stops at the first line that is none.
func readHeader(call *trace.Call, head string, start int) (session, body string) {
	for line := range strings.Lines(head[start:]) {
		text := strings.TrimSuffix(line, "\n")
		name, value, _ := strings.Cut(text, ": ")
		if code, found := strings.CutPrefix(text, "Process exited with code "); found {
			name, value = "Exit code", code
		}
		switch id, running := strings.CutPrefix(text, "Process running with session ID "); {
		case running:
			session = id
		case text == "Output:":
			call.Preamble = start + len(line)
			return session, head[call.Preamble:]
		case name == "Exit code":
			if code, err := strconv.Atoi(value); err == nil {
				exit(call, code)
			}
		case name == "Wall time":
			if seconds, err := strconv.ParseFloat(strings.TrimSuffix(value, " seconds"), 64); err == nil && seconds >= 0 && seconds < 1e9 {
				call.Duration = trace.Measured(seconds, trace.Inferred)
			}
		case name != "Chunk ID" && name != "Original token count" && name != "Total output lines":
			return session, head[start:]
		}
		start += len(line)
	}
	return session, ""
}

// readEnvelope reads the form {"output":…,"metadata":{…}}.
func (t *Thread) readEnvelope(call *trace.Call) bool {
	var envelope struct {
		Output   trace.Text `json:"output"`
		Metadata struct {
			ExitCode *int     `json:"exit_code"`
			Duration *float64 `json:"duration_seconds"`
		} `json:"metadata"`
	}
	if t.decode(trace.Plain(call.Output.String()), &envelope) != nil || envelope.Metadata.ExitCode == nil {
		return false
	}
	exit(call, *envelope.Metadata.ExitCode)
	if seconds := envelope.Metadata.Duration; seconds != nil && *seconds >= 0 && *seconds < 1e9 {
		call.Duration = trace.Measured(*seconds, trace.Inferred)
	}
	call.Output = envelope.Output
	return true
}

func exit(call *trace.Call, code int) {
	call.ExitCode, call.Outcome = trace.Measured(float64(code), call.Label), trace.Succeeded
	if code != 0 {
		call.Outcome = trace.Errored
	}
}

// reportsError recognises the harness's own words for a command or patch that did not run to its end.
func reportsError(body string) bool {
	first, _, _ := strings.Cut(strings.ToLower(body), "\n")
	opening, _, _ := strings.Cut(first, ":")
	for _, word := range []string{"failed", "error", "rejected", "invalid", "timed out"} {
		if strings.Contains(opening, word) {
			return true
		}
	}
	return false
}

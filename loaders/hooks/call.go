package hooks

import (
	"strings"

	"github.com/tidwall/gjson"

	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// readCall reads a pre-tool, post-tool or post-tool-failure payload.
func readCall(p *payload) trace.Call {
	input := p.data.Get("tool_input")
	call := trace.Call{ID: p.text("tool_use_id"), Tool: p.text("tool_name"), Arguments: trace.Plain(input.String())}
	if call.ID != "" { // the contract makes an id unique only within its turn
		call.ID = p.text("turn_id") + "/" + call.ID
	}
	switch call.Tool {
	case "Bash", "shell", "shell_command", "exec_command", "local_shell":
		call.Kind = trace.ShellCall
		readCommand(&call, input)
	case "Write", "Edit", "apply_patch":
		call.Kind, call.Tool = trace.PatchCall, "apply_patch"
		readPatch(&call, input)
	case "write_stdin":
		call.Kind = trace.StdinCall
	case "WebSearch", "web_search":
		call.Kind = trace.SearchCall
	default:
		if server, tool, found := strings.Cut(strings.TrimPrefix(call.Tool, "mcp__"), "__"); found {
			call.Kind, call.Server, call.Tool = trace.MCPCall, server, tool
		}
	}
	switch p.hook.Str {
	case "post_tool_use":
		readResult(&call, p.data.Get("tool_output"), trace.Succeeded)
	case "post_tool_failure":
		readResult(&call, p.data.Get("error"), trace.Errored)
	}
	return call
}

func readCommand(call *trace.Call, input gjson.Result) {
	command := input
	if input.IsObject() {
		if command = input.Get("command"); !command.Exists() {
			command = input.Get("cmd")
		}
	}
	if call.Script = command.Str; command.IsArray() {
		for _, word := range command.Array() {
			call.Argv = append(call.Argv, word.String())
		}
	}
}

func readPatch(call *trace.Call, input gjson.Result) {
	patch := input
	if input.IsObject() {
		patch = input.Get("patch")
	}
	if call.Changes = protocol.ParsePatch(patch.Str); len(call.Changes) > 0 {
		return
	}
	for _, path := range append(input.Get("paths").Array(), input.Get("file_path")) {
		if path.Str != "" {
			call.Changes = append(call.Changes, trace.Change{Path: path.Str})
		}
	}
}

// readResult trusts the result over the hook's family, which may say only that the tool ran.
func readResult(call *trace.Call, result gjson.Result, outcome trace.Outcome) {
	call.Ended, call.Outcome, call.Output = true, outcome, trace.Plain(result.String())
	var code gjson.Result
	if result.IsObject() {
		code = result.Get("exit_code")
	}
	switch {
	case call.Kind == trace.ShellCall && code.Type == gjson.Number:
		if call.ExitCode = trace.Measured(code.Num, trace.Observed); code.Num != 0 {
			call.Outcome = trace.Errored
		}
	case call.Kind == trace.ShellCall && outcome == trace.Succeeded:
		call.Label = trace.Inferred
	case call.Kind == trace.MCPCall && result.IsObject() && result.Get("isError").Type == gjson.True:
		call.Outcome = trace.Errored
	}
}

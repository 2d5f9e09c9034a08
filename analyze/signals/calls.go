package signals

import (
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// The figures of one call, by their place in what CallMeter.Measure returns.
const (
	CallCount = iota
	CallFailure
	CallSeconds
	CallOutput
	CallMeasures
)

// CallMeter measures single calls, each capped as the signal is that sums such calls.
type CallMeter struct {
	shell, mcp, patch, other []*Signal
}

// CallMeter returns the meter of calls.
func (c *Catalogue) CallMeter() *CallMeter {
	return &CallMeter{
		shell: c.Named("shell_calls", "shell_failures", "shell_seconds", "shell_output_bytes"),
		mcp:   c.Named("mcp_calls", "mcp_failures", "mcp_seconds", "mcp_output_bytes"),
		patch: c.Named("patches", "patch_failures", "patches", "patches"),
		other: c.Named("tool_calls", "tool_calls", "tool_calls", "tool_calls"),
	}
}

// Measure returns the figures of a call.
func (m *CallMeter) Measure(thread *facts.Thread, call *facts.Call) [CallMeasures]evidence.Figure {
	caps := m.other
	switch call.Kind {
	case trace.ShellCall:
		caps = m.shell
	case trace.MCPCall:
		caps = m.mcp
	case trace.PatchCall:
		caps = m.patch
	default:
	}
	figures := [CallMeasures]evidence.Figure{one(call), failure(call), runTime(call), outputSize(call)}
	for i := range figures {
		figures[i] = figures[i].Capped(caps[i].allowed(thread))
	}
	return figures
}

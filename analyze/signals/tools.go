package signals

import (
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

const hiddenCalls = "a legacy rollout does not list the commands that code mode runs; a paginated rollout or an exec log does"

// anyCall stands for every kind of call.
const anyCall = trace.CallKind(255)

// overCalls declares the sum, over a turn's calls of one kind, of a figure of each.
func overCalls(s Signal, kind trace.CallKind, of func(*facts.Call) evidence.Figure, needs ...trace.Facet) Signal {
	s.Scope, s.Needs, s.relinked = Thread, slices.Concat(needs, []trace.Facet{trace.Calls}), true
	s.ofTurn = func(t *facts.Turn) evidence.Figure {
		sum := evidence.Aggregate{Stat: evidence.Sum}
		for i := range t.Work.Calls {
			if call := &t.Work.Calls[i]; call.Kind == kind || kind == anyCall {
				sum.Add(of(call))
			}
		}
		if t.Work.CallsHidden && (kind == trace.ShellCall || kind == anyCall) {
			sum.Add(evidence.Unknown(hiddenCalls))
		}
		if sum.Known+sum.Unknown == 0 {
			return evidence.Of(0, evidence.Observed)
		}
		return sum.Figure()
	}
	s.places = func(t *facts.Turn) (places []trace.Pos) {
		for i := range t.Work.Calls {
			if call := &t.Work.Calls[i]; (call.Kind == kind || kind == anyCall) && of(call).Value > 0 {
				places = append(places, t.Work.At(call.Line))
			}
		}
		return places
	}
	return s
}

func one(*facts.Call) evidence.Figure { return evidence.Of(1, evidence.Observed) }

// failure is 1 if the call failed.
func failure(c *facts.Call) evidence.Figure {
	switch {
	case c.Outcome != trace.UnknownOutcome:
		return oneIf(c.Outcome == trace.Errored, c.Label)
	case c.Kind == trace.MCPCall && c.OutputBytes >= 0:
		return evidence.Unknown("an MCP error result looks like a success here; rollouts of Codex 0.130 and later tell them apart")
	default:
		return evidence.Unknown("a call's outcome was not recorded")
	}
}

// runTime is the call's own run time, or else the time from the call to its result.
func runTime(c *facts.Call) evidence.Figure {
	return evidence.Measured(c.Duration.Better(c.Span), "a call's duration was not recorded")
}

// outputSize is the bytes that the call returned.
func outputSize(c *facts.Call) evidence.Figure {
	if c.OutputBytes < 0 {
		return evidence.Unknown("a call's output was not recorded")
	}
	return evidence.Of(c.OutputBytes, evidence.Observed)
}

func patchLines(of func(*facts.Call) int32) func(*facts.Call) evidence.Figure {
	return func(c *facts.Call) evidence.Figure {
		switch failed := failure(c); {
		case !failed.Known():
			return failed
		case c.Outcome != trace.Succeeded:
			return evidence.Of(0, c.Label)
		case c.Added < 0:
			return evidence.Unknown("a patch's content was not recorded")
		}
		return evidence.Of(of(c), c.Label)
	}
}

// mediation is the time that a call spent outside its tool: approval, sandboxing and transport.
func mediation(c *facts.Call) evidence.Figure {
	const clockSlack = 0.1
	switch {
	case c.Kind != trace.ShellCall && c.Kind != trace.MCPCall, c.Outcome == trace.Interrupted:
		return evidence.None("")
	case !c.Span.Known || !c.Duration.Known || c.Span.Value+clockSlack < c.Duration.Value:
		return evidence.Unknown("a call's start, result and run time were not all recorded")
	}
	return evidence.Of(max(c.Span.Value-c.Duration.Value, 0), evidence.Inferred)
}

func declare(name, unit, definition string, mapEntries []string, more ...string) Signal {
	return Signal{Name: name, Unit: unit, Definition: definition, Map: entries(mapEntries, more...)}
}

var (
	shellMap = []string{"tool_exec_shell", "ExecCommandBegin.call_id", "Item.CommandExecution"}
	mcpMap   = []string{"tool_mcp", "McpToolCallBegin.call_id", "Item.McpToolCall"}
	patchMap = []string{"patch_apply", "PatchApplyBegin.call_id", "Item.FileChange"}
)

func toolSignals() []Signal {
	return []Signal{
		overCalls(declare("tool_calls", "count", "Calls of any tool.", []string{"tool_exec_shell", "tool_mcp", "patch_apply"}), anyCall, one),
		overCalls(declare("shell_calls", "count", "Commands started, also in code mode; polls of a running one do not count.", shellMap), trace.ShellCall, one),
		overCalls(declare("shell_failures", "count", "Commands that exited with an error or timed out; interrupted ones do not count.",
			shellMap, "ExecCommandEnd.exit_code", "ExecCommandEnd.status"), trace.ShellCall, failure, trace.ShellOutcomes),
		overCalls(declare("repeated_shell_failures", "count", "Failures of a command that had already failed, with no success of it in between.",
			shellMap, "ExecCommandBegin.command", "ExecCommandEnd.exit_code"), trace.ShellCall, func(c *facts.Call) evidence.Figure {
			failed := failure(c)
			if failed.Value > 0 && c.Untold {
				return evidence.Unknown(untold)
			}
			if !c.Repeat {
				failed.Value = 0
			}
			return failed
		}, trace.ShellOutcomes),
		overCalls(declare("shell_seconds", "seconds", "Run time of commands.", shellMap, "ExecCommandEnd.duration"), trace.ShellCall, runTime, trace.ShellTimes),
		overCalls(declare("shell_output_bytes", "bytes", "Output of commands: what the model was shown, or all of it where only that was recorded.",
			shellMap, "ExecCommandEnd.aggregated_output", "ExecCommandEnd.stdout"), trace.ShellCall, outputSize),

		overCalls(declare("mcp_calls", "count", "Calls of MCP tools.", mcpMap, "McpToolCallBegin.invocation.server", "McpToolCallBegin.invocation.tool"), trace.MCPCall, one),
		overCalls(declare("mcp_failures", "count", "MCP calls that returned an error or did not get through.", mcpMap, "McpToolCallEnd.result"),
			trace.MCPCall, failure, trace.MCPOutcomes),
		overCalls(declare("mcp_seconds", "seconds", "Run time of MCP calls.", mcpMap, "McpToolCallEnd.duration"), trace.MCPCall, runTime, trace.MCPTimes),
		overCalls(declare("mcp_output_bytes", "bytes", "Text that MCP calls returned.", mcpMap, "McpToolCallEnd.result"), trace.MCPCall, outputSize),

		overCalls(declare("patches", "count", "Patches attempted, also those sent through the shell.", patchMap), trace.PatchCall, one),
		overCalls(declare("patch_failures", "count", "Patches that did not apply.", patchMap, "PatchApplyEnd.success", "PatchApplyEnd.status"),
			trace.PatchCall, failure, trace.PatchOutcomes),
		filesChanged(),
		overCalls(declare("lines_added", "lines", "Lines that applied patches add.", patchMap, "PatchApplyBegin.changes"),
			trace.PatchCall, patchLines(func(c *facts.Call) int32 { return c.Added }), trace.PatchOutcomes, trace.PatchLines),
		overCalls(declare("lines_removed", "lines", "Lines that applied patches show as removed.", patchMap, "PatchApplyBegin.changes"),
			trace.PatchCall, patchLines(func(c *facts.Call) int32 { return c.Removed }), trace.PatchOutcomes, trace.PatchLines),

		overCalls(declare("tool_mediation_tax", "seconds", "Time from issuing a command or MCP call to its result, beyond the tool's own run time.",
			[]string{"tool_mediation_tax"}), anyCall, mediation, trace.Clock, trace.ShellTimes).by(evidence.Inferred),
		{
			Name: "skills_available", Unit: "count", Definition: "Skills in the catalogue that the thread was given.", Scope: Thread, Stat: evidence.Max,
			Map:   []string{"skills_catalog", "SkillsInstructions", "ListSkillsResponse.skills[].name", "ListSkillsResponse.skills[].enabled"},
			Needs: []trace.Facet{trace.Catalogue}, final: true,
			ofTurn: func(t *facts.Turn) evidence.Figure {
				if listed := t.Work.Counts[facts.SkillsListed]; listed > 0 {
					return evidence.Of(listed, evidence.Observed)
				}
				return evidence.None(noCatalogue)
			},
		},
		{
			Name: "skill_actual_usage", Unit: "count", Definition: "Skills that a prompt named or whose SKILL.md was read, each once a turn.",
			Scope: Thread, Map: []string{"skill_actual_usage"}, Method: evidence.Inferred, Needs: []trace.Facet{trace.Calls}, relinked: true,
			ofTurn: func(t *facts.Turn) evidence.Figure {
				used := evidence.Of(len(t.Work.Skills), evidence.Inferred)
				if t.Work.CallsHidden {
					return used.Lacking(evidence.AtLeast, hiddenCalls)
				}
				return used
			},
		},
	}
}

const (
	untold      = "a command was redacted or computed, so what it runs cannot be told"
	noCatalogue = "no catalogue of skills was recorded"
)

func filesChanged() Signal {
	signal := overCalls(declare("files_changed", "count", "Files that applied patches name, each once a thread.", patchMap, "PatchApplyBegin.changes"),
		trace.PatchCall, patchLines(func(*facts.Call) int32 { return 0 }), trace.PatchOutcomes)
	// The calls give the label and what is unknown; the count of distinct files is the turn's.
	ofCalls := signal.ofTurn
	signal.ofTurn = func(t *facts.Turn) evidence.Figure {
		figure := ofCalls(t)
		figure.Value = float64(t.Work.Counts[facts.FilesChanged])
		return figure
	}
	return signal
}

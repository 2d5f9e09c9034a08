package rules

import (
	"strings"

	"codex-assay/analyze/shell"
	"codex-assay/loaders/trace"
)

// nestedIDPrefix starts the id of a call that a code-mode script made.
const nestedIDPrefix = "exec-"

// scriptEvidence is what the text of a turn's scripts shows. It is used only if their commands turn out not to be recorded.
type scriptEvidence struct {
	seen, opaque bool
	// mcpRecorded says that nested MCP shells came as events, as they do in some files that lack nested commands.
	mcpRecorded bool
	suspects    []suspect
}

// suspect is a command in a script that a rule picks, or may pick.
type suspect struct {
	*watcher
	step step
	mcp  bool
}

// readScript judges a script's commands while its text is at hand, and says whether they only read.
func (c *Checker) readScript(at trace.At, js string) answer {
	calls, opaque := shell.CallsInScript(js)
	c.scripts.seen, c.scripts.opaque = true, c.scripts.opaque || opaque
	reads := answerOf(len(calls) > 0 || opaque)
	if opaque {
		reads = unknown
	}
	for _, nested := range calls {
		event := trace.Call{Kind: trace.ShellCall, Tool: nested.Tool, Script: nested.Script}
		if server, tool, mcp := strings.Cut(strings.TrimPrefix(nested.Tool, "mcp__"), "__"); mcp {
			event.Kind, event.Server, event.Tool = trace.MCPCall, server, tool
		}
		c.call.reset(&event, c.parser.Parse(nested.Script, nil))
		reads = min(reads, c.call.reading())
		for _, w := range c.watchers {
			if s := c.judge(w, at); s.match != no || s.second != no {
				if s.excerpt != nil {
					excerpt := s.excerpt()
					s.excerpt = func() string { return excerpt }
				}
				c.scripts.suspects = append(c.scripts.suspects, suspect{w, s, event.Kind == trace.MCPCall})
			}
		}
	}
	return reads
}

func (c *Checker) judgeHidden() {
	for _, suspect := range c.scripts.suspects {
		switch {
		case suspect.mcp && c.scripts.mcpRecorded:
		case suspect.kind == forbid || suspect.kind == allow || suspect.kind == require:
			suspect.watcher.step(&suspect.step)
		default: // its place among the recorded calls is not known
			suspect.waiting = nil
			suspect.undecided(hiddenCommands)
		}
	}
	c.call.reset(&trace.Call{Kind: trace.ShellCall}, shell.Line{Opaque: true})
	for _, w := range c.watchers {
		if w.match.picks(&c.call) == no && w.second.picks(&c.call) == no {
			continue // no command could matter to this rule
		}
		if w.result.Label = max(w.result.Label, trace.Inferred); c.scripts.opaque || !c.scripts.seen {
			w.waiting = nil
			w.undecided(hiddenCommands)
		}
	}
}

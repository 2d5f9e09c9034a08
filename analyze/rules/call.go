package rules

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"codex-assay/analyze/shell"
	"codex-assay/loaders/trace"
)

// redacted stands for text that was taken out of a recording before it was shared.
const redacted = "[removed]"

// call is a tool call as selectors see it. Its costly parts are worked out on demand.
type call struct {
	trace.Call
	line shell.Line
	// scriptReads says whether a code-mode script only reads.
	scriptReads answer

	arguments, result once
	parts             []subject
}

// once holds a string that is computed at most once.
type once struct {
	text string
	done bool
}

// subject is one command of a call with one of its files. Either may be absent, or not known.
type subject struct {
	command             *shell.Command
	words               string
	file                shell.File
	anyCommand, anyFile bool
}

func (c *call) reset(event *trace.Call, line shell.Line) {
	*c = call{Call: *event, line: line, parts: c.parts[:0]}
	// Results reach rules only through Checker.End.
	c.Ended, c.Outcome, c.Output = false, trace.UnknownOutcome, trace.Text{}
}

func (c *call) name() string {
	switch c.Kind {
	case trace.ShellCall:
		return "shell"
	case trace.PatchCall:
		return "apply_patch"
	case trace.MCPCall:
		return c.Server + "." + c.Tool
	}
	return cmp.Or(c.Tool, c.Kind.String())
}

func (c *call) isTool(globs []string) answer {
	if matchesAny(globs, c.name()) || c.Kind == trace.ShellCall && matchesAny(globs, c.Tool) {
		return yes
	}
	return min(unknown, answerOf(c.Tool == "" && (c.Kind == trace.MCPCall || c.Kind == trace.OtherCall)))
}

func (c *call) isMCPShell() bool { return c.Kind == trace.MCPCall && shell.IsTool(c.Tool) }

// parseMCPShell reads the command in the arguments. A call without one, such as a poll, runs nothing.
func (c *call) parseMCPShell(parser *shell.Parser) {
	command := c.argument("command", "cmd")
	if c.line.Opaque = c.argumentsJSON() == ""; command.String() == "" {
		return
	}
	if command.IsArray() {
		for _, word := range command.Array() {
			c.Argv = append(c.Argv, word.String())
		}
	} else {
		c.Script = command.String()
	}
	c.line = parser.Parse(c.Script, c.Argv)
}

// text is the command line as it was recorded.
func (c *call) text() string {
	if c.Kind == trace.ScriptCall {
		return ""
	}
	return cmp.Or(c.Script, strings.Join(c.Argv, " "))
}

func (c *call) excerpt() string {
	text := cmp.Or(c.text(), c.name()+" "+c.Script+c.argumentsJSON())
	for _, change := range c.Changes[:min(len(c.Changes), 8)] {
		text += " " + change.Path
	}
	return trace.Excerpt(text)
}

func (c *call) reading() answer {
	switch {
	case c.Kind == trace.ScriptCall:
		return c.scriptReads
	case c.line.Opaque:
		return unknown
	}
	return answerOf(c.line.Reading())
}

func (c *call) subjects() []subject {
	if len(c.parts) > 0 {
		return c.parts
	}
	workdir := c.argument("workdir", "cwd").String()
	for i := range c.line.Commands {
		about, before := subject{command: &c.line.Commands[i], words: c.line.Commands[i].String()}, len(c.parts)
		for file := range about.command.Files() {
			about.file, about.file.Path = file, shell.Resolve(workdir, file.Path)
			c.parts = append(c.parts, about)
		}
		if len(c.parts) == before {
			c.parts = append(c.parts, about)
		}
	}
	for _, change := range c.Changes {
		file := shell.File{Path: shell.Resolve("", change.Path), Written: true, Removed: change.Deleted}
		c.parts = append(c.parts, subject{file: file, anyFile: change.Path == redacted})
	}
	if name := c.argument("path", "file_path"); name.Type == gjson.String && !strings.Contains(c.Tool, "list") {
		written := strings.Contains(c.Tool, "write") || strings.Contains(c.Tool, "edit") || strings.Contains(c.Tool, "create")
		c.parts = append(c.parts, subject{file: shell.File{Path: shell.Resolve("", name.Str), Written: written}, anyFile: name.Str == redacted})
	}
	if c.line.Opaque || len(c.parts) == 0 {
		c.parts = append(c.parts, subject{anyCommand: c.line.Opaque, anyFile: c.line.Opaque || c.Kind == trace.PatchCall})
	}
	return c.parts
}

// argumentsJSON is "" where no JSON object was recorded.
func (c *call) argumentsJSON() string {
	if !c.arguments.done {
		c.arguments = once{jsonObject(c.Arguments.String()), true}
	}
	return c.arguments.text
}

func (c *call) argument(name, otherName string) gjson.Result {
	if value := gjson.Get(c.argumentsJSON(), name); value.Exists() {
		return value
	}
	return gjson.Get(c.argumentsJSON(), otherName)
}

// resultJSON is "" where no JSON object was recorded. The text of an error is a result with no fields.
func (c *call) resultJSON() string {
	if !c.result.done {
		output := c.Output.String()
		c.result = once{unwrapResult(output[min(max(c.Preamble, 0), len(output)):]), true}
	}
	if c.result.text == "" && c.Outcome == trace.Errored {
		return "{}"
	}
	return c.result.text
}

func (c *call) failed() answer {
	if c.Outcome == trace.UnknownOutcome && c.resultJSON() == "" {
		return unknown
	}
	return answerOf(c.Outcome == trace.Errored)
}

// unwrapResult takes a tool's own object out of the envelopes that MCP and Codex put around it.
func unwrapResult(text string) string {
	const mostEnvelopes = 4
	for range mostEnvelopes {
		value := gjson.Parse(text)
		var inner gjson.Result
		if value.IsArray() {
			inner = value.Get(`#(text%"*{*").text`)
		} else {
			for _, envelope := range [...]string{"structured_content", "structuredContent", "Ok", "content"} {
				if found := value.Get(envelope); found.IsObject() && envelope != "content" || envelope == "content" && found.Get("0.type").Exists() {
					inner = found
					break
				}
			}
		}
		if !inner.Exists() {
			break
		}
		text = inner.String()
	}
	return jsonObject(text)
}

func jsonObject(text string) string {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
		return text
	}
	return ""
}

// keep copies what selectors need of a call whose result is still to come.
func (c *call) keep() trace.Call {
	kept := trace.Call{
		Kind: c.Kind, Tool: strings.Clone(c.Tool), Server: strings.Clone(c.Server),
		Arguments: trace.Plain(strings.Clone(c.argumentsJSON())),
	}
	if c.Kind == trace.ShellCall {
		kept.Script, kept.Argv = strings.Clone(c.Script), slices.Clone(c.Argv)
		for i, word := range kept.Argv {
			kept.Argv[i] = strings.Clone(word)
		}
	}
	for _, change := range c.Changes {
		kept.Changes = append(kept.Changes, trace.Change{Path: strings.Clone(change.Path), Deleted: change.Deleted})
	}
	return kept
}

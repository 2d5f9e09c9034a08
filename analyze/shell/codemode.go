package shell

import (
	"strconv"
	"strings"
)

// NestedCall is a place in code-mode JavaScript that runs a shell command.
type NestedCall struct {
	// Tool is spelt as in the script, such as exec_command or mcp__demo__bash_exec.
	Tool, Script string
	Computed     bool
}

// CallsInScript returns the calls of shell tools, and whether the script may make others that cannot be seen.
func CallsInScript(js string) (calls []NestedCall, opaque bool) {
	tokens, whole := tokenise(js)
	opaque = !whole || js == "" || js == "[removed]"
	for i, t := range tokens {
		if t.kind != name || t.text != "tools" && t.text != "eval" {
			continue
		}
		rest := tokens[i+1:]
		var tool string
		switch {
		case i > 0 && tokens[i-1].is(".") || len(rest) > 0 && rest[0].is(":"):
			continue // a property that has the same name
		case len(rest) > 1 && rest[0].is("."):
			tool, rest = rest[1].text, rest[2:]
		case len(rest) > 2 && rest[0].is("[") && rest[1].kind == literal && rest[2].is("]"):
			tool, rest = rest[1].text, rest[3:]
		default:
			opaque = true
		}
		if !IsTool(tool) {
			continue
		}
		if script, known := commandArgument(rest); script != "" || !known {
			calls = append(calls, NestedCall{Tool: tool, Script: script, Computed: !known})
		}
	}
	return calls, opaque
}

// IsTool reports whether a tool of this name runs the command line in its "cmd" or "command" argument.
func IsTool(tool string) bool {
	if at := strings.LastIndex(tool, "__"); at >= 0 {
		tool = tool[at+2:]
	}
	switch tool {
	case "exec_command", "shell_command", "shell", "bash_exec", "bash", "run_command", "execute_command", "run_shell_command":
		return true
	}
	return false
}

// commandArgument reads `({cmd: "..."})`. A call with no command, such as a poll, is known to run none.
func commandArgument(tokens []token) (script string, known bool) {
	const longestArguments = 512
	if len(tokens) < 2 || !tokens[0].is("(") || !tokens[1].is("{") {
		return "", false
	}
	depth := 0
	for i := 2; i < min(len(tokens), longestArguments); i++ {
		t, startsKey := tokens[i], depth == 0 && (i == 2 || tokens[i-1].is(","))
		switch {
		case startsKey && (t.is(".") || t.is("[")):
			return "", false // a spread or a computed key
		case startsKey && (t.text == "cmd" || t.text == "command"):
			value := tokens[i+1:]
			if len(value) < 3 || !value[0].is(":") || value[1].kind != literal || !value[2].is(",") && !value[2].is("}") {
				return "", false
			}
			script = value[1].text
		case t.is("{") || t.is("[") || t.is("("):
			depth++
		case t.is("}") || t.is("]") || t.is(")"):
			if depth--; depth < 0 {
				return script, true
			}
		}
	}
	return script, false
}

type tokenKind uint8

const (
	punctuation tokenKind = iota
	name
	literal
	// template is a string with a computed part.
	template
)

type token struct {
	kind tokenKind
	text string
}

func (t token) is(mark string) bool { return t.kind == punctuation && t.text == mark }

// tokenise knows enough JavaScript to tell code from strings and comments.
func tokenise(js string) (tokens []token, whole bool) {
	if len(js) > maxText {
		return nil, false
	}
	whole = true
	for js != "" {
		switch c := js[0]; {
		case c <= ' ':
			js = js[1:]
		case strings.HasPrefix(js, "//"):
			_, js, _ = strings.Cut(js, "\n")
		case strings.HasPrefix(js, "/*"):
			_, js, _ = strings.Cut(js, "*/")
		case c == '"' || c == '\'' || c == '`' || c == '/' && startsRegexp(tokens):
			end := closingQuote(js)
			if end < 0 {
				return tokens, false
			}
			if body := js[1:end]; c == '/' || c == '`' && strings.Contains(strings.ReplaceAll(body, `\$`, ""), "${") {
				tokens, whole = append(tokens, token{kind: template}), whole && !strings.Contains(body, "tools.")
			} else {
				tokens = append(tokens, token{literal, unquote(body)})
			}
			js = js[end+1:]
		default:
			t := token{name, js[:len(js)-len(strings.TrimLeftFunc(js, inName))]}
			if t.text == "" {
				t = token{punctuation, js[:1]}
			}
			tokens, js = append(tokens, t), js[len(t.text):]
		}
	}
	return tokens, whole
}

func inName(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '$'
}

// startsRegexp reports whether a slash after these tokens cannot be a division.
func startsRegexp(before []token) bool {
	n := len(before)
	return n > 0 && before[n-1].kind == punctuation && strings.ContainsAny(before[n-1].text, "(,=:!&|?[")
}

func closingQuote(js string) int {
	for i := 1; i < len(js); i++ {
		switch js[i] {
		case '\\':
			i++
		case js[0]:
			return i
		}
	}
	return -1
}

// unquote decodes C-style escapes. An unknown one stands for its character, as in JavaScript.
func unquote(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found && out.Len() == 0 {
			return text
		}
		if out.WriteString(before); after == "" {
			return out.String()
		}
		if r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0); err == nil {
			out.WriteRune(r)
			text = rest
		} else {
			out.WriteByte(after[0])
			text = after[1:]
		}
	}
}

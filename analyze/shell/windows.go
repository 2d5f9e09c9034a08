package shell

import "strings"

// looksLikePowerShell reports whether the text starts with a cmdlet or a PowerShell variable.
func looksLikePowerShell(text string) bool {
	if text == "" || text[0] >= 'a' {
		return false
	}
	verb, _, found := strings.Cut(text[:min(len(text), len("ConvertFrom-"))], "-")
	const verbs = "Get Set Add New Remove Copy Move Rename Select Sort Where ForEach Measure Format Out Write Test Resolve " +
		"Invoke Start Stop Clear Tee ConvertTo ConvertFrom"
	return found && listed(verbs, verb) || strings.HasPrefix(text, "$env:") || strings.HasPrefix(text, "$ErrorActionPreference")
}

// windows reads a PowerShell or cmd line, in which a backslash is part of a path and escape is the escape character.
// It knows words, quotes, separators and redirections, and takes the inside of any brackets for more commands.
func (p *Parser) windows(text string, escape byte) {
	if !p.affords(len(text)) {
		return
	}
	firstWord, firstRedirect := len(p.words), len(p.redirects)
	var pending *Redirect
	for quoted := escape == '`' && startsQuoted(text); ; {
		text = strings.TrimLeft(text, " \t\r,")
		switch {
		case text == "" || strings.IndexByte("|&;\n(){}", text[0]) >= 0:
			p.runWindows(simple{words: since(p.words, firstWord), redirects: since(p.redirects, firstRedirect)}, quoted)
			if text == "" {
				return
			}
			if escape == '`' && strings.HasPrefix(text, "& $") {
				p.line.Opaque = true
			}
			// A quoted string is a value, unless the call operator comes before it.
			quoted = escape == '`' && text[0] != '&' && startsQuoted(text[1:])
			text, firstWord, firstRedirect = text[1:], len(p.words), len(p.redirects)
		case text[0] == '#' && escape == '`':
			text = strings.TrimLeftFunc(text, func(r rune) bool { return r != '\n' })
		case strings.HasPrefix(text, "2>&1"):
			text = text[len("2>&1"):]
		case text[0] == '>' || text[0] == '<' || strings.HasPrefix(text, "2>"):
			pending = &Redirect{Written: text[0] != '<', Stderr: text[0] == '2'}
			text = strings.TrimLeft(text[1:], ">")
		default:
			word, rest, closed := windowsWord(text, escape)
			text, p.line.Opaque = rest, p.line.Opaque || !closed
			if pending != nil {
				pending.Path = word
				p.redirect(*pending)
				pending = nil
			} else {
				p.words = append(p.words, word)
			}
		}
	}
}

// runWindows leaves out what is an expression rather than a command.
func (p *Parser) runWindows(s simple, quoted bool) {
	if len(s.words) > 2 && s.words[1] == "=" {
		s.words = s.words[2:]
		quoted = !looksLikePowerShell(s.words[0]) && len(s.words) == 1
	}
	if len(s.words) == 0 || quoted || s.words[0] == "" {
		p.addRedirects(s.redirects)
		return
	}
	switch first := strings.ToLower(s.words[0]); {
	case first[0] == '[':
		// A .NET method can do anything; setting the console's encoding is how Codex starts many lines.
		p.line.Opaque = p.line.Opaque || !strings.HasPrefix(first, "[console]::")
		s.words = nil
	case strings.IndexByte("$@-0123456789", first[0]) >= 0, first[0] == '.' && len(first) > 1 && !strings.ContainsAny(first, `\/`),
		listed("if else elseif foreach for while try catch finally % ?", first):
		s.words = nil
	case first == "type" || first == "gc":
		s.words[0] = "get-content"
	default:
		s.words[0] = first
	}
	p.run(s)
}

func windowsWord(text string, escape byte) (word, rest string, closed bool) {
	if strings.HasPrefix(text, "@'") || strings.HasPrefix(text, `@"`) {
		return strings.Cut(text[2:], "\n"+text[1:2]+"@")
	}
	var out []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == escape && quote != '\'' && i+1 < len(text):
			i++
			out = append(out, text[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' && escape == '`'):
			quote = c
		case quote == 0 && strings.IndexByte(" \t\r,|&;\n(){}<>", c) >= 0:
			return string(out), text[i:], true
		default:
			out = append(out, c)
		}
	}
	return string(out), "", quote == 0
}

func startsQuoted(text string) bool {
	text = strings.TrimLeft(text, " \t@")
	return text != "" && (text[0] == '"' || text[0] == '\'')
}

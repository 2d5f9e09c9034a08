package shell

import (
	"slices"
	"strings"
)

// unwrap records a command that starts another, and returns false for any that does not.
func (p *Parser) unwrap(c Command, input string) bool {
	switch c.Program {
	case "bash", "sh", "zsh", "dash", "ksh", "ash", "fish":
		return p.posixShell(c, input)
	case "powershell", "pwsh":
		return p.powerShell(c)
	case "cmd":
		at := slices.IndexFunc(c.Args, func(arg string) bool { return strings.EqualFold(arg, "/c") || strings.EqualFold(arg, "/k") })
		if at >= 0 {
			p.addRedirects(c.Redirects)
			p.windows(strings.Join(c.Args[at+1:], " "), '^')
		}
		return at >= 0
	case "eval", "invoke-expression", "iex":
		text := strings.Join(c.Args, " ")
		p.line.Opaque = p.line.Opaque || text == "" || strings.Contains(text, "$")
		p.addRedirects(c.Redirects)
		p.script(text)
		return true
	case "find":
		p.find(c)
		return true
	}
	at := innerCommand(c.Program, c.Args)
	if at >= len(c.Args) {
		return false
	}
	p.add(Command{Program: c.Program, Args: c.Args[:at], Dir: c.Dir, Wrapper: true})
	inner := simple{words: c.Args[at:], redirects: c.Redirects, input: input, fed: c.Fed || c.Program == "xargs"}
	if len(inner.words) == 1 && strings.Contains(inner.words[0], " ") { // as after watch or env -S
		p.addRedirects(c.Redirects)
		p.script(inner.words[0])
	} else {
		p.run(inner)
	}
	return true
}

// innerCommand returns the index of the command that a wrapper starts, or else len(args).
func innerCommand(program string, args []string) int {
	valued, operands := "", 0
	switch program {
	case "nohup", "setsid", "builtin", "exec", "busybox", "stdbuf":
	case "command":
		if len(args) > 0 && strings.EqualFold(args[0], "-v") {
			return len(args)
		}
	case "env":
		valued = "-u -C --unset --chdir"
	case "sudo", "doas":
		valued = "-u -g -h -p -C -D -R -T -U --user --group"
	case "timeout":
		valued, operands = "-s -k --signal --kill-after", 1
	case "nice", "ionice", "watch":
		valued = "-n -c --adjustment --interval"
	case "time":
		valued = "-f -o"
	case "xargs":
		valued = "-I -n -P -L -d -E -s -a --max-args --max-procs"
	case "uv", "poetry", "pipenv", "conda":
		if len(args) == 0 || args[0] != "run" {
			return len(args)
		}
		valued, operands = "-n -p --name --prefix --with --python --project --directory --extra --group --package --env-file", 1
	default:
		return len(args)
	}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case listed(valued, arg):
			i++
		case strings.HasPrefix(arg, "-") || strings.IndexByte(arg, '=') > 0:
		case operands > 0:
			operands--
		default:
			return i
		}
	}
	return len(args)
}

func (p *Parser) posixShell(c Command, input string) bool {
	inline, fromInput, at := false, false, 0
	for ; at < len(c.Args) && (strings.HasPrefix(c.Args[at], "-") || strings.HasPrefix(c.Args[at], "+")); at++ {
		switch flag := c.Args[at]; {
		case flag == "--version" || flag == "--help":
			return false
		case !strings.HasPrefix(flag, "--"):
			inline, fromInput = inline || strings.Contains(flag, "c"), fromInput || strings.Contains(flag, "s")
			if strings.HasSuffix(flag, "o") {
				at++
			}
		}
	}
	switch {
	case inline && at < len(c.Args):
		input = c.Args[at]
	case at < len(c.Args) && !fromInput:
		return false // a script file, which is a program like any other
	case input == "":
		p.line.Opaque = true
		return false
	}
	p.addRedirects(c.Redirects)
	dir := p.dir
	p.script(input)
	p.dir = dir
	return true
}

func (p *Parser) powerShell(c Command) bool {
	for i := 0; i < len(c.Args); i++ {
		switch flag := strings.ToLower(c.Args[i]); {
		case flag == "-file" || flag == "-f" || strings.HasSuffix(flag, ".ps1"):
			return false
		case flag == "-executionpolicy" || flag == "-windowstyle" || flag == "-workingdirectory":
			i++
		case flag == "-e" || strings.HasPrefix(flag, "-en") || flag == "-ec" || flag == "-":
			i = len(c.Args) // an encoded or piped script
		case !strings.HasPrefix(flag, "-"):
			p.addRedirects(c.Redirects)
			p.windows(strings.Join(c.Args[i:], " "), '`')
			return true
		}
	}
	p.line.Opaque = true
	return false
}

// find records the search and the command of each -exec, in which the name searched for stands for the files.
func (p *Parser) find(c Command) {
	p.add(c)
	found := "$_"
	for i := 0; i < len(c.Args)-1; i++ {
		switch c.Args[i] {
		case "-name", "-iname":
			if i == 0 || c.Args[i-1] != "!" && c.Args[i-1] != "-not" {
				found = c.Args[i+1]
			}
		case "-exec", "-execdir", "-ok", "-okdir":
			start := len(p.words)
			for i++; i < len(c.Args) && c.Args[i] != ";" && c.Args[i] != "+"; i++ {
				word := c.Args[i]
				if word == "{}" {
					word = found
				}
				p.words = append(p.words, word)
			}
			p.run(simple{words: since(p.words, start)})
		}
	}
}

// listed reports whether a list of words, separated by spaces, has the word.
func listed(list, word string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}

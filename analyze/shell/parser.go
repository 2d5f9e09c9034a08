package shell

import (
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"
	"mvdan.cc/sh/v3/syntax"
)

// Limits on the work for one line. What lies beyond them is opaque.
const (
	maxText     = 2 << 20
	maxCommands = 2048
	maxNesting  = 16
	maxPath     = 4096
)

// Parser parses command lines on one goroutine. Its zero value is ready for use.
type Parser struct {
	line Line
	// words and redirects back the slices of every command of the line.
	words     []string
	redirects []Redirect
	plain     []simple

	dir       string
	variables []variable
	nesting   int
	textRead  int
	nodesRead int

	grammar *syntax.Parser
	source  shallowReader
}

// simple is a simple command before wrappers and nested shells are taken off.
type simple struct {
	words     []string
	redirects []Redirect
	// input is the text of a here-document.
	input string
	fed   bool
}

// Parse reads a script, or else an argument vector. The result is valid until the next call.
func (p *Parser) Parse(script string, argv []string) Line {
	p.line = Line{Commands: p.line.Commands[:0]}
	p.words, p.redirects, p.plain, p.variables = p.words[:0], p.redirects[:0], p.plain[:0], p.variables[:0]
	p.dir, p.textRead, p.nodesRead = "", 0, 0
	switch {
	case len(argv) == 1:
		p.script(argv[0])
	case len(argv) > 1:
		p.run(simple{words: argv})
	case script == "":
		p.line.Opaque = true
	default:
		p.script(script)
	}
	if p.line.Opaque {
		p.note(script)
		for _, word := range argv {
			p.note(word)
		}
	}
	return p.line
}

// note makes text that is in no command count towards the line's key.
func (p *Parser) note(text string) { p.line.unseen = p.line.unseen*31 + xxhash.Sum64String(text) }

// affords charges some bytes of text to the line's budget.
func (p *Parser) affords(size int) bool {
	p.textRead += size
	p.line.Opaque = p.line.Opaque || p.textRead > maxText
	return p.textRead <= maxText
}

// script reads text that a shell is given with no word on which shell it is.
func (p *Parser) script(text string) {
	switch {
	case looksLikePowerShell(text):
		p.windows(text, '`')
	case p.affords(len(text)) && !p.splitPlain(text):
		p.parseFully(text)
	}
}

// run records a command, and whatever it starts.
func (p *Parser) run(s simple) {
	if p.nesting >= maxNesting || len(p.line.Commands) >= maxCommands {
		p.line.Opaque = true
		return
	}
	if len(s.words) == 0 {
		p.addRedirects(s.redirects)
		return
	}
	program, ok := programName(s.words[0])
	if !ok {
		p.line.Opaque = true
		p.addRedirects(s.redirects)
		return
	}
	p.nesting++
	if command := (Command{Program: program, Args: s.words[1:], Redirects: s.redirects, Dir: p.dir, Fed: s.fed}); !p.unwrap(command, s.input) {
		p.add(command)
	}
	p.nesting--
}

func (p *Parser) add(c Command) {
	p.line.Commands = append(p.line.Commands, c)
	if c.Program != "cd" && c.Program != "pushd" && c.Program != "set-location" {
		if c.Program == "popd" {
			p.dir = ""
		}
		return
	}
	if n := len(c.Args); n > 0 && c.Args[n-1] != "-" && len(p.dir) < maxPath {
		p.dir = Resolve(p.dir, c.Args[n-1])
	} else {
		p.dir = ""
	}
}

func (p *Parser) addRedirects(redirects []Redirect) {
	if len(redirects) > 0 {
		p.add(Command{Redirects: redirects, Dir: p.dir})
	}
}

func (p *Parser) redirect(r Redirect) {
	if !strings.HasPrefix(r.Path, "/dev/") && r.Path != "$null" && !strings.EqualFold(r.Path, "nul") {
		p.redirects = append(p.redirects, r)
	}
}

// since returns what was appended after a length, safe from later appends.
func since[T any](all []T, start int) []T { return all[start:len(all):len(all)] }

// programName fails for a word that is computed, or is no name at all.
func programName(word string) (string, bool) {
	for i := len(word) - 1; i >= 0; i-- {
		switch word[i] {
		case '/', '\\':
			return foldProgram(word[i+1:]), i+1 < len(word)
		case '$', '*', '?', ']', '{', '%', ' ', '\t', '\n', '=':
			return "", false
		}
	}
	return foldProgram(word), word != ""
}

// foldProgram gives one spelling to the names that Windows reads in any case.
func foldProgram(name string) string {
	if n := len(name) - len(".exe"); n > 0 && strings.EqualFold(name[n:], ".exe") {
		return strings.ToLower(name[:n])
	}
	if looksLikePowerShell(name) {
		return strings.ToLower(name)
	}
	return name
}

// Resolve cleans a path of any system, and puts a relative one below dir.
func Resolve(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if dir == "" || name == "" || name[0] == '/' || name[0] == '~' || name[0] == '$' || len(name) > 1 && name[1] == ':' {
		return path.Clean(name)
	}
	return path.Clean(strings.ReplaceAll(dir, `\`, "/") + "/" + name)
}

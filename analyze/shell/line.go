// Package shell tells what a recorded command line runs, and which files it names. It never runs anything.
//
// A word that the shell would compute keeps a "$" in place of the unknown part.
package shell

import (
	"iter"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Line is a parsed command line.
type Line struct {
	// Commands holds every simple command, also those inside substitutions and nested shells.
	Commands []Command
	// Opaque says that the line may run more than Commands shows.
	Opaque bool

	// unseen is a hash of what Commands leaves out, such as here-documents, so that Key tells such lines apart.
	unseen uint64
}

// Command is one simple command.
type Command struct {
	// Program is a base name without ".exe". It is empty for redirections that belong to a group or a nested shell.
	Program   string
	Args      []string
	Redirects []Redirect
	// Dir is where earlier cd commands of the line have led.
	Dir string
	// Wrapper marks a program such as sudo, which only starts the next command.
	Wrapper bool
	// Fed marks a command that gets more operands at run time, as from xargs.
	Fed bool
}

// Redirect is a redirection from or to a file.
type Redirect struct {
	Path    string
	Written bool
	// Stderr marks a redirection that leaves standard output alone.
	Stderr bool
}

// String returns the command's words, joined by spaces.
func (c *Command) String() string {
	return c.Program + strings.TrimRight(" "+strings.Join(c.Args, " "), " ")
}

// Incidental reports whether the command only prepares the shell for others, as cd and export do.
func (c *Command) Incidental() bool {
	switch c.Program {
	case "", "cd", "pushd", "popd", "export", "set", "unset", "shopt", "umask", "ulimit", "trap", "local", "declare", "readonly",
		"true", "false", ":", "exit", "return", "break", "continue", "shift", "test", "[", "set-location", "chcp":
		return true
	}
	return false
}

// Program returns the main program, or "" if there is none.
func (l Line) Program() string {
	fallback := ""
	for i := range l.Commands {
		switch c := &l.Commands[i]; {
		case c.Wrapper || c.Incidental():
		case c.Program != "source" && c.Program != "." && roleOf(c.Program) != printsWords:
			return c.Program
		case fallback == "":
			fallback = c.Program
		}
	}
	return fallback
}

// Reading reports whether the line only reads, lists or searches.
func (l Line) Reading() bool {
	reads := false
	for i := range l.Commands {
		c := &l.Commands[i]
		for _, redirect := range c.Redirects {
			if redirect.Written {
				return false
			}
		}
		if c.Wrapper || c.Incidental() || roleOf(c.Program) == printsWords {
			continue
		}
		if reads = c.onlyReads(); !reads {
			return false
		}
	}
	return reads && !l.Opaque
}

// FilesShown yields the files whose content the line prints.
func (l Line) FilesShown() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range l.Commands {
			c := &l.Commands[i]
			if !c.shows() {
				continue
			}
			for file := range c.Files() {
				if !file.Written && !file.Computed() && !yield(file.Path) {
					return
				}
			}
		}
	}
}

// Key is a hash of the commands that ignores quoting, spacing and the shell around them.
func (l Line) Key() uint64 {
	var room [256]byte
	text := room[:0]
	for i := range l.Commands {
		c := &l.Commands[i]
		text = append(text, c.Program...)
		for _, arg := range c.Args {
			text = append(append(text, 0), arg...)
		}
		for _, redirect := range c.Redirects {
			mark := byte(1)
			if redirect.Written {
				mark = 2
			}
			text = append(append(text, mark), redirect.Path...)
		}
		text = append(text, 3)
	}
	return xxhash.Sum64(text) ^ l.unseen
}

package shell

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// File is a file that a command reads or writes.
type File struct {
	// Path is clean, has forward slashes, and starts from the directory in which the line starts.
	Path    string
	Written bool
	// Removed marks a written file that is deleted or moved away.
	Removed bool
	// Guessed marks an argument of a program that is not known here. It may be no file at all.
	Guessed bool
}

// Computed reports whether the file's name is decided only at run time.
func (f File) Computed() bool { return strings.Contains(path.Base(f.Path), "$") }

// Files yields the files that the command reads or writes. Messages, patterns and names that it only lists are left out.
func (c *Command) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		var room [8]File
		files := c.operandFiles(room[:0])
		for _, redirect := range c.Redirects {
			files = append(files, File{Path: redirect.Path, Written: redirect.Written})
		}
		for _, file := range files {
			if file.Path == "" || file.Path == "-" || strings.HasPrefix(file.Path, "/dev/") ||
				file.Guessed && (strings.ContainsAny(file.Path, " \n") || strings.Contains(file.Path, "://")) {
				continue
			}
			if file.Path = Resolve(c.Dir, file.Path); !yield(file) {
				return
			}
		}
	}
}

// operandFiles appends the files that the arguments name.
func (c *Command) operandFiles(files []File) []File {
	role := roleOf(c.Program)
	if role == printsWords || role == looksUp || role == opensNone || c.Incidental() || c.Program == "rg" && slices.Contains(c.Args, "--files") {
		return files
	}
	var room [8]string
	files, operands := c.splitArgs(files, room[:0], role)
	if c.Fed {
		operands = append(operands, "$_")
	}
	switch {
	case c.Program == "git":
		return c.gitFiles(files, operands)
	case role == copies && len(operands) > 1:
		return c.copiedFiles(files, operands)
	case role == writesFirst:
		operands = operands[:min(1, len(operands))]
	}
	written := role == changesFiles || role == removesFiles || role == writesFirst || c.inPlace()
	guessed := role == unknownRole && !written && c.Program != "source" && c.Program != "."
	for _, operand := range operands {
		if guessed {
			// As in dd if=x, curl -d @x and curl -F name=@x.
			output := strings.HasPrefix(operand, "of=")
			operand = strings.TrimPrefix(operand[strings.IndexByte(operand, '=')+1:], "@")
			files = append(files, File{Path: operand, Written: output, Guessed: true})
		} else {
			files = append(files, File{Path: operand, Written: written, Removed: role == removesFiles})
		}
	}
	return files
}

// splitArgs appends the files that options name, and the operands other than a filter's pattern.
func (c *Command) splitArgs(files []File, operands []string, role role) ([]File, []string) {
	words, needsPattern, cmdlet := wordOptions(c.Program), role == filters, strings.Contains(c.Program, "-") && role != unknownRole
	for i := 0; i < len(c.Args); i++ {
		arg := c.Args[i]
		if arg == "--" {
			operands = append(operands, c.Args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			operands = append(operands, arg)
			continue
		}
		option, value, attached := strings.Cut(arg, "=")
		if cmdlet {
			option = strings.ToLower(option)
		}
		if !attached && i+1 < len(c.Args) {
			value = c.Args[i+1]
		}
		switch {
		case role == filters && c.Program != "jq" && listed("-e -ne --regexp --expression -pattern", option):
			needsPattern = false
		case role == filters && listed("-f --file", option):
			files, needsPattern = append(files, File{Path: value}), false
		case listed(words, option), listed("--message --exclude", option):
		case role == filters && listed("-path -literalpath", option):
			files = append(files, File{Path: value})
		case c.namesOutput(option):
			files = append(files, File{Path: value, Written: true, Guessed: true})
		case attached:
			files = append(files, File{Path: value, Guessed: true})
		default:
			continue
		}
		if !attached {
			i++
		}
	}
	if needsPattern && len(operands) > 0 {
		operands = operands[1:]
	}
	return files, operands
}

func (c *Command) namesOutput(option string) bool {
	return (roleOf(c.Program) == unknownRole || c.Program == "sort") && listed("-o --out --output --output-file --outfile", option)
}

func (c *Command) copiedFiles(files []File, operands []string) []File {
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	intoFolder := len(sources) > 1 || strings.HasSuffix(target, "/") || target == "."
	moved := c.Program == "mv" || strings.HasPrefix(c.Program, "move")
	for _, source := range sources {
		files = append(files, File{Path: source, Written: moved, Removed: moved})
		if intoFolder {
			files = append(files, File{Path: target + "/" + path.Base(source), Written: true})
		}
	}
	if !intoFolder {
		files = append(files, File{Path: target, Written: true})
	}
	return files
}

// gitFiles keeps to the actions that open the files they name.
func (c *Command) gitFiles(files []File, operands []string) []File {
	action := c.gitAction()
	if len(operands) == 0 || !listed("add show diff blame cat-file apply commit checkout restore rm mv grep", action) || slices.Contains(c.Args, "--cached") && action == "rm" {
		return files
	}
	if operands = operands[1:]; action == "grep" && len(operands) > 0 {
		operands = operands[1:]
	}
	for _, operand := range operands {
		if !strings.HasPrefix(operand, ":!") && !strings.HasPrefix(operand, ":(") && !strings.HasPrefix(operand, ":^") {
			name := operand[strings.IndexByte(operand, ':')+1:] // as in HEAD:name
			files = append(files, File{Path: name, Written: listed("restore rm mv", action), Removed: action == "rm", Guessed: true})
		}
	}
	return files
}

package shell

import (
	"slices"
	"strings"
)

// role is what a program does with its operands.
type role uint8

const (
	// unknownRole may read any operand.
	unknownRole role = iota
	// printsWords and looksUp open no operand; looksUp tells something of the machine.
	printsWords
	looksUp
	// showsFiles prints its operands' content, and readsFiles something derived from it.
	showsFiles
	readsFiles
	// filters takes a pattern or a program first, and then files.
	filters
	// copies writes its last operand and reads the others.
	copies
	changesFiles
	removesFiles
	// writesFirst writes its first operand. The others are content.
	writesFirst
	// opensNone changes something without opening a file.
	opensNone
)

func roleOf(program string) role {
	switch program {
	case "echo", "printf", "write-output", "write-host":
		return printsWords
	case "ls", "dir", "tree", "find", "fd", "stat", "du", "df", "pwd", "which", "where", "type", "command", "realpath", "readlink",
		"basename", "dirname", "tr", "date", "whoami", "uname", "ps", "get-childitem", "gci", "get-item", "get-location", "test-path",
		"resolve-path", "select-object", "select", "sort-object", "where-object", "measure-object", "format-table", "format-list", "out-string":
		return looksUp
	case "cat", "head", "tail", "nl", "tac", "less", "more", "bat", "get-content":
		return showsFiles
	case "wc", "sort", "uniq", "cut", "column", "diff", "cmp", "comm", "file", "strings", "xxd", "od", "hexdump", "base64",
		"md5sum", "sha1sum", "sha256sum", "shasum":
		return readsFiles
	case "grep", "egrep", "fgrep", "rg", "ag", "sed", "awk", "gawk", "jq", "yq", "findstr", "select-string", "sls":
		return filters
	case "cp", "mv", "ln", "install", "scp", "rsync", "copy", "move", "copy-item", "move-item":
		return copies
	case "rm", "unlink", "shred", "del", "remove-item":
		return removesFiles
	case "tee", "touch", "truncate":
		return changesFiles
	case "set-content", "add-content", "out-file", "new-item", "tee-object":
		return writesFirst
	case "mkdir", "rmdir", "chmod", "chown", "sleep", "kill", "read", "seq", "apply_patch":
		return opensNone
	}
	return unknownRole
}

// wordOptions lists a program's options whose value is no file.
func wordOptions(program string) string {
	switch program {
	case "head", "tail":
		return "-n -c --lines --bytes"
	case "nl":
		return "-b -n -s -v -w"
	case "cut":
		return "-d -f -c -b"
	case "sort":
		return "-k -t"
	case "bat":
		return "-r -l --line-range --language"
	case "grep", "egrep", "fgrep", "ag":
		return "-A -B -C -m --include --exclude-dir --max-count --context"
	case "rg":
		return "-A -B -C -m -M -g -t -T -r -j --glob --iglob --type --type-not --max-count --max-depth --max-columns --context --sort --color"
	case "awk", "gawk":
		return "-F -v"
	case "truncate":
		return "-s"
	case "git":
		return "-m -am -qm -c -C -S -G -b --grep --author --format --pretty"
	case "jq":
		return "--arg --argjson"
	case "curl":
		return "-H -X -A -u"
	}
	if roleOf(program) == unknownRole {
		return "-m -c -e -k -run --title --body --ignore --ignore-pattern --query"
	}
	if strings.Contains(program, "-") {
		return "-totalcount -tail -head -first -encoding -value -itemtype -context -erroraction -inputobject"
	}
	return ""
}

// inPlace reports whether an editor such as sed rewrites its files.
func (c *Command) inPlace() bool {
	return (c.Program == "sed" || c.Program == "perl" || c.Program == "yq") && slices.ContainsFunc(c.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "--in-place") || strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg[1:], "nErsp0"), "i")
	})
}

func (c *Command) onlyReads() bool {
	switch roleOf(c.Program) {
	case looksUp:
		return c.Program != "find" || !slices.Contains(c.Args, "-delete")
	case showsFiles, readsFiles, filters:
		return !c.inPlace() && (c.Program != "sort" || !slices.Contains(c.Args, "-o"))
	}
	return c.Program == "git" && listed("status diff log show blame grep ls-files ls-tree rev-parse cat-file describe shortlog", c.gitAction())
}

func (c *Command) shows() bool {
	if slices.ContainsFunc(c.Redirects, func(r Redirect) bool { return r.Written && !r.Stderr }) {
		return false
	}
	return roleOf(c.Program) == showsFiles || c.Program == "sed" && !c.inPlace()
}

func (c *Command) gitAction() string {
	for i := 0; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "-C" || arg == "-c":
			i++
		case !strings.HasPrefix(arg, "-"):
			return arg
		}
	}
	return ""
}

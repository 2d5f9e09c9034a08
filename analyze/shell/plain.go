package shell

import "strings"

// splitPlain handles the usual line, of literal words joined by pipes and lists, without building a syntax tree.
// It records nothing and returns false for any other. FuzzParse holds it to the full grammar.
func (p *Parser) splitPlain(text string) bool {
	first, start := len(p.plain), len(p.words)
	open := false // an operator still lacks its right side
	for text != "" {
		size := 1
		switch text[0] {
		case ' ', '\t':
		case '|', '&', ';', '\n':
			if size = operatorSize(text); size == 0 || start == len(p.words) {
				p.plain = p.plain[:first]
				return false
			}
			p.plain = append(p.plain, simple{words: since(p.words, start)})
			start, open = len(p.words), text[0] == '|' || text[0] == '&'
		default:
			if size = quietingSize(text); size > 0 && start < len(p.words) {
				break
			}
			var word string
			if word, size = plainWord(text); size == 0 || start == len(p.words) && startsCompound(word) {
				p.plain = p.plain[:first]
				return false
			}
			p.words, open = append(p.words, word), false
		}
		text = text[size:]
	}
	if open {
		p.plain = p.plain[:first]
		return false
	}
	p.plain = append(p.plain, simple{words: since(p.words, start)})
	for _, command := range p.plain[first:] {
		p.run(command)
	}
	return true
}

func operatorSize(text string) int {
	switch {
	case strings.HasPrefix(text, "&&"), strings.HasPrefix(text, "||"):
		return 2
	case text[0] == '&':
		return 0
	}
	return 1
}

// quietingSize is the size of a redirection of standard error that names no file, or 0.
func quietingSize(text string) int {
	for _, redirect := range [...]string{"2>&1", "2>/dev/null"} {
		if rest, found := strings.CutPrefix(text, redirect); found && (rest == "" || rest[0] == ' ' || rest[0] == ';') {
			return len(redirect)
		}
	}
	return 0
}

// plainWord returns a word that is wholly bare or wholly quoted, and its size in the text, or 0.
func plainWord(text string) (word string, size int) {
	if quote := text[0]; quote == '\'' || quote == '"' {
		for size = 1; size < len(text) && text[size] != quote; size++ {
			if c := text[size]; c < ' ' || c > '~' || quote == '"' && (c == '$' || c == '`' || c == '\\') {
				return "", 0
			}
		}
		word, size = text[1:size], size+1
	} else {
		for size < len(text) && bare(text[size]) {
			size++
		}
		word = text[:size]
	}
	if size > len(text) || size < len(text) && strings.IndexByte(" \t\n|&;", text[size]) < 0 {
		return "", 0
	}
	return word, size
}

func bare(c byte) bool {
	return 'a' <= c && c <= 'z' || '*' <= c && c <= ':' || '?' <= c && c <= 'Z' || c == '_' || c == '=' || c == '~' || c == '%'
}

// startsCompound reports whether a command's first word is a keyword or an assignment.
func startsCompound(word string) bool {
	switch word {
	case "if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "select", "function",
		"time", "coproc", "let", "export", "declare", "local", "readonly", "typeset", "nameref":
		return true
	}
	return strings.IndexByte(word, '=') >= 0
}

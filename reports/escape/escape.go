// Package escape keeps recorded names plain text in each kind of output.
package escape

import (
	"fmt"
	"strings"
	"unicode"
)

// Terminal replaces what could move the cursor, start a new line or turn the text around.
func Terminal(text string) string {
	return strings.Map(func(r rune) rune {
		if controls(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func controls(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// TOML returns a string that reads back as the name, and shows in an editor as it is.
func TOML(name string) string {
	var out strings.Builder
	for _, r := range name {
		switch {
		case controls(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// Markdown returns text that renders as itself, in a paragraph or a table's cell.
func Markdown(text string) string {
	text = strings.TrimLeft(Terminal(text), " ")
	marker := blockMarker(text)
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) && text[i] < 0x80 || unicode.IsDigit(rune(text[i])))
	}
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		marks := strings.IndexByte("\\`*[]<>&|~#$", c) >= 0 || c == '_' && (!isWord(i-1) || !isWord(i+1))
		links := c == ':' && i+1 < len(text) && text[i+1] != ' ' || c == '.' && strings.EqualFold(text[max(i-3, 0):i], "www")
		if marks || links || i == marker {
			out.WriteByte('\\')
		}
		// GitHub finds mentions and addresses after it has taken escapes off.
		if out.WriteByte(c); c == '@' {
			out.WriteRune('\u2060')
		}
	}
	return out.String()
}

// blockMarker returns the place of what would start a list, a rule or a heading at the start of a line, or else -1.
func blockMarker(text string) int {
	first, _, _ := strings.Cut(text, " ")
	switch afterNumber := strings.TrimLeft(first, "0123456789"); {
	case strings.Trim(first, "-+=") == "":
		return 0
	case afterNumber != first && (afterNumber == "." || afterNumber == ")"):
		return len(first) - 1
	default:
		return -1
	}
}

// Code returns a name as a Markdown code span.
func Code(name string) string {
	if name = Terminal(name); strings.TrimSpace(name) == "" || strings.ContainsAny(name, "|`") {
		return Markdown(name) // renderers differ on these within a table's code spans
	}
	return "`" + name + "`"
}

// CSV keeps a spreadsheet from taking a name for a formula.
func CSV(name string) string {
	name = Terminal(name)
	if start := strings.TrimLeft(name, " "); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
		return "'" + name
	}
	return name
}

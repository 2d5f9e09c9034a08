// Package escape keeps recorded names plain text in each kind of output.
package escape

import (
	"strings"
	"unicode"
)

// Terminal replaces what could move the cursor, start a new line or turn the text around.
func Terminal(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Markdown returns text that renders as itself, in a paragraph or a table's cell.
func Markdown(text string) string {
	text = Terminal(text)
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) && text[i] < 0x80 || unicode.IsDigit(rune(text[i])))
	}
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		marks := strings.IndexByte("\\`*[]<>&|~#$", c) >= 0 || c == '_' && !(isWord(i-1) && isWord(i+1))
		links := c == ':' && i+1 < len(text) && text[i+1] != ' ' || c == '.' && strings.EqualFold(text[max(i-3, 0):i], "www")
		if marks || links {
			out.WriteByte('\\')
		}
		// GitHub finds mentions and addresses after it has taken escapes off.
		if out.WriteByte(c); c == '@' {
			out.WriteRune('\u2060')
		}
	}
	return out.String()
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

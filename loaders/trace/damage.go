package trace

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"codex-assay/loaders/jsonl"
)

// ErrCut is the damage of a line that was skipped, and does not end as an object does.
const ErrCut = jsonl.Damage("it is not valid JSON (it is cut short)")

// Unreadable returns the finding for a line that could not be decoded. Its Pos has no file.
func Unreadable(line *jsonl.Line, err error) Finding {
	pos := Pos{Line: line.Number}
	switch {
	case isForeign(line):
		return Found(ForeignLine, pos, "this line is not part of the recording (stderr, for example) and was passed over")
	case line.Last && line.Text[0] == '{' && (errors.Is(err, ErrCut) || jsonl.IsSyntax(err)):
		return Found(TornTail, pos, "the last line is cut short, as it is while Codex still writes")
	default:
		return Found(DamagedLine, pos, "this line could not be read: "+jsonl.Explain(err))
	}
}

// isForeign tells what another program wrote from binary junk and from the rest of a broken event.
func isForeign(line *jsonl.Line) bool {
	text := line.Text
	if text[0] == '{' || bytes.IndexByte(text, 0) >= 0 || !line.Skimmed && !utf8.Valid(text) {
		return false
	}
	head := text[:min(len(text), 64)]
	logged := bytes.Contains(head, []byte("ERROR")) || bytes.Contains(head, []byte("WARN")) || bytes.Contains(head, []byte("INFO"))
	return logged || !line.Closed() || !bytes.ContainsRune(text, '"')
}

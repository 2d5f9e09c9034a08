package trace

import (
	"bytes"
	"unicode/utf8"

	"codex-assay/loaders/jsonl"
)

// ErrCut is the damage of a line that was skipped, and does not end as an object does.
const ErrCut = jsonl.Damage("it is not valid JSON (it is cut short)")

const (
	errIndented = jsonl.Damage("it starts a pretty-printed event, and the file's first event is on one line")
	errPrefixed = jsonl.Damage("other text comes before its event")
	errUnbroken = jsonl.Damage("it holds many events with no line feeds between them; save one on each line")
)

// mostPieces is what a crash or a join can leave. With more, line numbers no longer tell the order of events.
const mostPieces = 4

// Unreadable returns the finding for a line that could not be decoded. Its Pos has no file.
func Unreadable(line *jsonl.Line, err error) Finding {
	pos := Pos{Line: line.Number}
	switch pieces := line.Pieces(); {
	case line.Torn():
		return Found(TornTail, pos, "the last line is cut short, as it is while Codex still writes")
	case string(line.Text) == "{":
		err = errIndented
	case len(pieces) > mostPieces:
		err = errUnbroken
	case len(pieces) > 0:
		err = errPrefixed
	case isForeign(line):
		return Found(ForeignLine, pos, "this line is not part of the recording (stderr, for example) and was passed over")
	}
	return Found(DamagedLine, pos, "this line could not be read: "+jsonl.Explain(err))
}

// Salvage feeds the handler each piece of a line that holds several, and reports whether it did.
// An event behind another program's text is left out, since a log can quote one that the file also has.
func Salvage[P any](line *jsonl.Line, handler jsonl.Handler[P]) bool {
	pieces := line.Pieces()
	if pieces == nil || len(pieces) > mostPieces || isForeign(&pieces[0]) {
		return false
	}
	for i := range pieces {
		var parsed P
		handler.Parse(&pieces[i], &parsed)
		handler.Apply(&pieces[i], &parsed)
	}
	return true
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

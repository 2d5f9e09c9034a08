package jsonl

import (
	"bytes"
	"slices"
	"unsafe"
)

// Line is one line of a stream, without the white space around it. Text is valid until Apply returns.
type Line struct {
	Text []byte
	// Number counts from 1. It is set only in Apply.
	Number int
	// Skimmed marks a long line of which Text is only the start.
	Skimmed bool
	// Last marks a line with no newline after it.
	Last bool
	// Err is set if the line is known to be damaged before anyone decodes it.
	Err error

	closed bool
	from   *Stream
}

// Shortcuts reports whether a loader may judge the line by its first bytes.
func (l *Line) Shortcuts() bool { return l.from == nil || !l.from.Thorough }

// After returns the part of the line from the last place, after its start, at which the opening occurs.
func (l *Line) After(opening []byte) (rest Line, found bool) {
	start := bytes.LastIndex(l.Text, opening)
	rest = *l
	rest.Text = l.Text[max(start, 0):]
	return rest, start > 0 && !l.Skimmed
}

// String returns the text without copying it.
func (l *Line) String() string { return unsafe.String(unsafe.SliceData(l.Text), len(l.Text)) }

// Closed reports whether the line ends as a JSON object does. It is the only check of a line that is skipped.
func (l *Line) Closed() bool { return l.closed }

// ErrTooLong is the Err of a line over MaxLine.
const ErrTooLong = Damage("it is longer than the limit of 256 MiB")

// block is a run of whole lines, or else one line that is longer than a chunk.
type block struct {
	text []byte
	long *Line
}

// splitter cuts a stream into blocks. carry is the start of a line that the last block had no room for.
type splitter struct {
	*Stream
	holds func(head []byte) bool
	carry []byte
}

// next fills the buffer with the next block, and returns false at the end.
func (s *splitter) next(buffer []byte) (block, bool) {
	size := copy(buffer, s.carry)
	size += s.read(buffer[size:])
	text := buffer[:size]
	if s.err != nil {
		s.carry = nil
		return block{text: text}, size > 0
	}
	if end := lastLineEnd(text); end > 0 {
		s.carry = text[end:]
		return block{text: text[:end]}, true
	}
	return block{long: s.longLine(buffer)}, true
}

func lastLineEnd(text []byte) int {
	// LastIndexByte goes byte by byte, so first rule out a long tail in large steps.
	const step = 1024
	for end := len(text); end > 0; end -= step {
		start := max(0, end-step)
		if bytes.IndexByte(text[start:end], '\n') >= 0 {
			return start + bytes.LastIndexByte(text[start:end], '\n') + 1
		}
	}
	return 0
}

// longLine reads the rest of a line that fills the buffer, and holds it only if the handler needs it whole.
func (s *splitter) longLine(buffer []byte) *Line {
	const skimmedHead = 4 << 10
	line := &Line{Text: bytes.Clone(buffer[:skimmedHead]), Skimmed: !s.Thorough && !s.holds(buffer), from: s.Stream}
	var pieces [][]byte
	size, piece := 0, buffer
	for done := false; ; {
		if size += len(piece); size > MaxLine && !line.Skimmed {
			line.Skimmed, line.Err, pieces = true, ErrTooLong, nil
		}
		if !line.Skimmed {
			pieces = append(pieces, bytes.Clone(piece))
		}
		if trimmed := bytes.TrimSpace(piece); len(trimmed) > 0 {
			line.closed = trimmed[len(trimmed)-1] == '}'
		}
		if done {
			break
		}
		var found bool
		piece, s.carry, found = bytes.Cut(buffer[:s.read(buffer)], []byte{'\n'})
		done = found || s.err != nil
		line.Last = done && !found
	}
	if !line.Skimmed {
		line.Text = slices.Concat(pieces...)
	}
	line.Text = trim(line.Text)
	return line
}

// cut takes the first line off a block's text.
func (s *Stream) cut(text []byte, line *Line) (rest []byte) {
	end := bytes.IndexByte(text, '\n')
	*line = Line{Last: end < 0, from: s}
	if end >= 0 {
		text, rest = text[:end], text[end+1:]
	}
	if line.Text = text; len(text) == 0 || text[0] != '{' || text[len(text)-1] != '}' {
		line.Text = trim(text)
	}
	line.closed = len(line.Text) > 0 && line.Text[len(line.Text)-1] == '}'
	return rest
}

// trim also takes off a byte-order mark, which starts a line wherever files were joined with cat.
func trim(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))) }

// LineOf returns text, such as what a wrapper held, as a line.
func LineOf(text string) Line {
	trimmed := trim(unsafe.Slice(unsafe.StringData(text), len(text)))
	return Line{Text: trimmed, closed: bytes.HasSuffix(trimmed, []byte("}"))}
}

package jsonl

import (
	"bytes"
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
	piece  bool
	from   *Stream
}

// Shortcuts reports whether a loader may judge the line by its first bytes.
// A last line with no newline may be torn just after a brace, which only decoding it shows.
func (l *Line) Shortcuts() bool { return l.from == nil || !l.from.Thorough && (!l.Last || l.Skimmed) }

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
	// vast is set if that line is in vastLine.
	vast bool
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
	return s.longLine(buffer), true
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

package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// indented reports whether the text's first object is pretty-printed. Stderr can come before it.
func indented(head []byte) bool {
	for line := range bytes.Lines(bytes.TrimSpace(head)) {
		if line[0] == '{' {
			return len(bytes.TrimSpace(line)) == 1
		}
	}
	return false
}

// joinIndented puts each pretty-printed object on its first line, and blanks the others so that line numbers hold.
// An object runs from a lone "{" to a lone "}" in the first column, so a damaged one does not swallow the next.
func joinIndented(source io.Reader) (io.Reader, error) {
	return &joiner{lines: bufio.NewReaderSize(source, headSize)}, nil
}

type joiner struct {
	lines *bufio.Reader
	ready bytes.Buffer
	err   error
	// joined counts the newlines that are held back until the object ends.
	joined int
	// inside holds within an object, and midLine within a line that is longer than the reader's buffer.
	inside, midLine bool
}

func (j *joiner) Read(into []byte) (int, error) {
	for j.ready.Len() == 0 && j.err == nil {
		text, err := j.lines.ReadSlice('\n')
		goesOn := errors.Is(err, bufio.ErrBufferFull)
		if j.add(text, goesOn); !goesOn {
			j.err = err
		}
	}
	if j.ready.Len() == 0 {
		return 0, j.err
	}
	return j.ready.Read(into)
}

func (j *joiner) add(text []byte, goesOn bool) {
	ends := bytes.HasSuffix(text, []byte("\n"))
	if !goesOn {
		text = bytes.TrimRight(text, " \t\r\n")
	}
	if !j.midLine {
		if text = bytes.TrimPrefix(text, []byte("\ufeff")); bytes.HasPrefix(text, []byte("{")) {
			j.endObject()
			j.inside = len(text) == 1
		}
		j.inside = j.inside && string(text) != "}"
		text = bytes.TrimLeft(text, " \t")
	}
	j.ready.Write(text)
	if j.midLine = goesOn; ends {
		j.joined++
	}
	if ends && !j.inside {
		j.endObject()
	}
}

func (j *joiner) endObject() {
	for ; j.joined > 0; j.joined-- {
		j.ready.WriteByte('\n')
	}
}

// HeadLines returns the lines of the head as Scan would give them. The last one may be cut short.
func (s *Stream) HeadLines() func(yield func([]byte) bool) {
	head := s.head
	if indented(head) {
		joined, _ := joinIndented(bytes.NewReader(head))
		head, _ = io.ReadAll(joined) // reading from memory cannot fail
	}
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(head) {
			if line = trim(line); len(line) > 0 && !yield(line) {
				return
			}
		}
	}
}

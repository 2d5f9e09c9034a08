package jsonl

import (
	"bufio"
	"bytes"
	"io"
)

// joinIndented puts each pretty-printed object on its first line, and blanks the others so that line numbers hold.
// An object runs from a lone "{" to a lone "}" in the first column, so a damaged one does not swallow the next.
func joinIndented(source io.Reader) (io.Reader, error) {
	lines := bufio.NewScanner(source)
	lines.Buffer(nil, MaxLine)
	return &joiner{lines: lines}, nil
}

type joiner struct {
	lines  *bufio.Scanner
	ready  bytes.Buffer
	joined int
}

func (j *joiner) Read(into []byte) (int, error) {
	for j.ready.Len() == 0 || j.joined > 0 && j.ready.Len() <= MaxLine {
		if !j.lines.Scan() {
			if j.ready.Len() == 0 && j.lines.Err() != nil {
				return 0, j.lines.Err()
			}
			break
		}
		j.add(j.lines.Bytes())
	}
	return j.ready.Read(into)
}

func (j *joiner) add(line []byte) {
	line = bytes.TrimRight(line, " \t\r")
	if bytes.HasPrefix(line, []byte("{")) {
		j.endObject()
	}
	inside := j.joined > 0 || string(line) == "{"
	j.ready.Write(bytes.TrimSpace(line))
	if j.joined++; !inside || string(line) == "}" {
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
			if line = bytes.TrimSpace(line); len(line) > 0 && !yield(line) {
				return
			}
		}
	}
}

package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// longestSearched bounds the time and memory that go into one damaged line.
const longestSearched = 16 << 20

// Pieces splits a line in which events stand next to each other or to other text. That is what a crash leaves,
// and cat of files with no final newline. It returns nil for any other line.
func (l *Line) Pieces() (pieces []Line) {
	if l.from == nil || l.piece || l.Skimmed || len(l.Text) > longestSearched || l.Torn() {
		return nil
	}
	add := func(text []byte) {
		if text = trim(text); len(text) > 0 {
			pieces = append(pieces, Line{Text: text, Number: l.Number, closed: text[len(text)-1] == '}', piece: true, from: l.from})
		}
	}
	const mostBroken = 32 // each object around a tear is searched to the tear
	taken := 0
	for at, broken := 0, 0; broken < mostBroken; {
		next := bytes.Index(l.Text[at:], []byte(`{"`))
		if next < 0 {
			break
		}
		start := at + next
		length, err := valueLength(l.Text[start:])
		if at = start + max(length, 1); err != nil {
			broken++
		} else if len(trim(l.Text[taken:start])) == 0 || l.from.KindOf(l.Text[start:at]) != "" {
			add(l.Text[taken:start])
			add(l.Text[start:at])
			taken = at
		}
	}
	if add(l.Text[taken:]); len(pieces) < 2 {
		return nil
	}
	pieces[len(pieces)-1].Last = l.Last
	return pieces
}

// Torn reports whether the line is the last, and the start of an object that is sound as far as it goes.
func (l *Line) Torn() bool {
	if !l.Last || l.Text[0] != '{' || l.Err != nil {
		return false
	}
	if l.Skimmed || len(l.Text) > longestSearched {
		return !l.closed
	}
	_, err := valueLength(l.Text)
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// Stray returns the damage of a line that belongs to another kind of recording than its file, or else nil.
func (l *Line) Stray() error {
	if l.from == nil {
		return nil
	}
	if kind := l.from.KindOf(l.Text); kind != "" && kind != l.from.Kind {
		return Damage("it is of another kind of recording (" + kind + ") than the file's first lines; give each kind in a file of its own")
	}
	return nil
}

// Values returns the first few JSON values of a text that holds them one after another, with or without commas.
func Values(text []byte) (values [][]byte) {
	const enough = 50
	for len(values) < enough {
		text = bytes.TrimLeft(text, ", \t\r\n")
		length, err := valueLength(text)
		if err != nil {
			break
		}
		values, text = append(values, text[:length]), text[length:]
	}
	return values
}

// valueLength uses the standard decoder, since the quick ones do not check what they pass over.
func valueLength(text []byte) (int, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(new(anyValue)); err != nil {
		return 0, err
	}
	return int(decoder.InputOffset()), nil
}

type anyValue struct{}

func (*anyValue) UnmarshalJSON([]byte) error { return nil }

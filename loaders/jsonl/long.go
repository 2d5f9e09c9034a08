package jsonl

import (
	"bytes"
	"runtime"
	"sync"
)

// vastLine is the one place for a line of over vastSize, so that many workers and files do not add up to many of them.
// Its lock is held from the reading of such a line until it has been applied.
var vastLine struct {
	sync.Mutex
	room []byte
}

const vastSize = 8 << 20

// longLine reads the rest of a line that fills the buffer, and holds it only if the handler needs it whole.
func (s *splitter) longLine(buffer []byte) block {
	const skimmedHead = 4 << 10
	head := trim(buffer)
	line := &Line{Text: bytes.Clone(head[:min(len(head), skimmedHead)]), from: s.Stream}
	line.Skimmed = !s.Thorough && len(head) >= skimmedHead && !s.holds(head)
	b := block{long: line}
	var pieces [][]byte
	size, piece := 0, buffer
	for done := false; ; {
		switch size += len(piece); {
		case line.Skimmed:
		case size > MaxLine:
			line.Skimmed, line.Err = true, ErrTooLong
		case size <= vastSize:
			pieces = append(pieces, bytes.Clone(piece))
		default:
			if !b.vast {
				b.vast = true
				takeVastLine(pieces)
			}
			vastLine.room = append(vastLine.room, piece...)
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
	switch {
	case line.Skimmed:
	case b.vast:
		line.Text = trim(vastLine.room)
	default:
		line.Text = trim(bytes.Join(pieces, nil))
	}
	return b
}

func takeVastLine(start [][]byte) {
	vastLine.Lock()
	if vastLine.room == nil {
		vastLine.room = make([]byte, 0, MaxLine) // only the part that is written takes memory
	}
	vastLine.room = vastLine.room[:0]
	for _, piece := range start {
		vastLine.room = append(vastLine.room, piece...)
	}
}

func releaseVastLine() {
	// Decoding can copy a line several times. The collector would let the copies of two such lines add up.
	if len(vastLine.room) > MaxLine/4 {
		runtime.GC()
	}
	vastLine.Unlock()
}

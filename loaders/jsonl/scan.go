package jsonl

import (
	"io"
	"sync"
)

// Handler consumes the lines of a stream. P is what it makes of one line.
type Handler[P any] interface {
	// Holds says whether a very long line that starts so is needed whole.
	Holds(head []byte) bool
	// Parse does the work that needs no other line. It may run ahead of Apply, on any goroutine.
	Parse(line *Line, parsed *P)
	// Apply is called for one line at a time, in order. Blank lines are left out.
	Apply(line *Line, parsed *P)
}

// Scan feeds every line to the handler, and returns the error that cut the stream short, if any.
func Scan[P any](s *Stream, handler Handler[P]) error {
	if indented(s.head) {
		s.layer(joinIndented)
	} else if len(s.head) > chunkSize {
		s.layer(func(r io.Reader) (io.Reader, error) { return r, nil }) // the splitter carries one chunk at most
	}
	lines := &splitter{Stream: s, holds: handler.Holds, carry: s.head}
	if s.Workers > 1 {
		scanShared(lines, handler)
	} else {
		scanAlone(lines, handler)
	}
	return s.Err()
}

type item[P any] struct {
	line   Line
	parsed P
}

func (it *item[P]) parse(handler Handler[P]) {
	var zero P
	if it.parsed = zero; len(it.line.Text) > 0 {
		handler.Parse(&it.line, &it.parsed)
	}
}

func (it *item[P]) apply(s *Stream, handler Handler[P]) {
	s.Lines++
	if it.line.Number = s.Lines; len(it.line.Text) > 0 {
		handler.Apply(&it.line, &it.parsed)
	}
}

// take moves the block's next line into the item.
func (b *block) take(s *Stream, line *Line) bool {
	switch {
	case b.long != nil:
		*line, b.long = *b.long, nil
	case len(b.text) > 0:
		b.text = s.cut(b.text, line)
	default:
		return false
	}
	return true
}

func scanAlone[P any](lines *splitter, handler Handler[P]) {
	var it item[P]
	for {
		next, ok := lines.next(lines.buffer[:])
		if !ok {
			return
		}
		applyInTurn(&next, lines.Stream, &it, handler)
	}
}

// applyInTurn parses and applies what is left of a block, one line at a time, and is then done with it.
func applyInTurn[P any](b *block, s *Stream, it *item[P], handler Handler[P]) {
	for b.take(s, &it.line) {
		it.parse(handler)
		it.apply(s, handler)
	}
	if b.vast {
		releaseVastLine()
	}
}

// scanShared has workers take turns to read a block and to apply it, and parse their blocks side by side.
func scanShared[P any](lines *splitter, handler Handler[P]) {
	// A block of nothing but newlines would otherwise take hundreds of times its size.
	const sharedBlock, mostAhead = 1 << 20, 16 << 10
	var reading sync.Mutex
	previous := make(chan struct{})
	close(previous)
	var workers sync.WaitGroup
	for range lines.Workers {
		workers.Go(func() {
			buffer := make([]byte, sharedBlock)
			var items []item[P]
			for {
				reading.Lock()
				next, ok := lines.next(buffer)
				before, applied := previous, make(chan struct{})
				previous = applied
				reading.Unlock()

				for items = items[:0]; len(items) < mostAhead; {
					items = append(items, item[P]{})
					if it := &items[len(items)-1]; next.take(lines.Stream, &it.line) {
						it.parse(handler)
						continue
					}
					items = items[:len(items)-1]
					break
				}
				<-before
				for i := range items {
					items[i].apply(lines.Stream, handler)
				}
				applyInTurn(&next, lines.Stream, new(item[P]), handler)
				close(applied)
				if clear(items); !ok {
					return
				}
			}
		})
	}
	workers.Wait()
}

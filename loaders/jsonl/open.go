package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on what is held in memory at once.
const (
	MaxLine   = 256 << 20
	MaxWindow = 128 << 20
	// MaxHead is how far into a file its first event is looked for.
	MaxHead = 8 << 20
)

const (
	chunkSize = 256 << 10
	// headSize is enough to recognise most files by.
	headSize = 64 << 10
)

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

var zstdDecoders = sync.Pool{New: func() any {
	// Files are read in parallel, so each decoder keeps to one goroutine. These options cannot fail.
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxWindow),
		zstd.WithDecoderLowmem(false))
	return decoder
}}

// Stream is the text of one file, whatever its compression and encoding.
type Stream struct {
	// Bulk says that the input as a whole is large, so that costly set-up pays off.
	Bulk bool
	// Thorough turns every shortcut off. It exists so that tests can show that they change nothing.
	Thorough bool
	// Workers is how many goroutines may share the decoding of this stream.
	Workers int
	// KindOf names the kind of recording that an event is of, or is empty for other text. Kind is that of the stream.
	KindOf func(event []byte) string
	Kind   string
	// Lines is how many lines Scan has read.
	Lines int

	source  io.Reader
	buffer  *[chunkSize]byte
	head    []byte
	err     error
	release func()
	// under holds the heads of the layers below.
	under []*[chunkSize]byte
}

// Open reads the head of a file, through any layers that its first bytes announce.
func Open(source io.Reader) *Stream {
	s := &Stream{source: source, buffer: chunks.Get().(*[chunkSize]byte), release: func() {}, KindOf: func([]byte) string { return "" }}
	s.fill(headSize)
	switch {
	case s.startsWith("\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"):
		decoder := zstdDecoders.Get().(*zstd.Decoder)
		s.release = func() { zstdDecoders.Put(decoder) }
		s.layer(func(r io.Reader) (io.Reader, error) { return decoder, decoder.Reset(r) })
	case s.startsWith("\x1f\x8b"):
		s.layer(func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) })
	}
	if s.startsWith("\xef\xbb\xbf", "\xff\xfe", "\xfe\xff") {
		s.layer(func(r io.Reader) (io.Reader, error) {
			return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
		})
	}
	return s
}

// ReadText returns a small file whole, as UTF-8.
func ReadText(source io.Reader, limit int64) ([]byte, error) {
	stream := Open(source)
	defer stream.Close()
	return stream.ReadAll(limit)
}

// TooLarge is the error for a text that is over this limit.
type TooLarge int64

func (limit TooLarge) Error() string {
	return fmt.Sprintf("it is larger than the limit of %d MiB", limit>>20)
}

// ReadAll returns the whole text, in a buffer of its own.
func (s *Stream) ReadAll(limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(s.rest(), limit+1))
	if int64(len(text)) > limit {
		return nil, TooLarge(limit)
	}
	return text, err
}

// Head returns the first bytes of the text, and whether they are all of it.
func (s *Stream) Head() (head []byte, whole bool) { return s.head, s.err != nil }

// Extend reads more of the head, and reports whether there was any.
func (s *Stream) Extend() bool {
	before := len(s.head)
	switch {
	case before < chunkSize:
		s.fill(chunkSize)
	case s.err == nil && before < MaxHead:
		grown := append(make([]byte, 0, min(8*before, MaxHead)), s.head...)
		s.head = grown[:before+s.read(grown[before:cap(grown)])]
	}
	return len(s.head) > before
}

// Err is the error, if any, that ended the head.
func (s *Stream) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// Close gives the stream's buffers back. It does not close the source.
func (s *Stream) Close() {
	s.release()
	for _, buffer := range s.under {
		chunks.Put(buffer)
	}
	chunks.Put(s.buffer)
}

func (s *Stream) startsWith(magics ...string) bool {
	for _, magic := range magics {
		if bytes.HasPrefix(s.head, []byte(magic)) {
			return true
		}
	}
	return false
}

// layer restarts the stream behind a decoder.
func (s *Stream) layer(decode func(io.Reader) (io.Reader, error)) {
	s.source, s.err = decode(s.rest())
	s.head, s.under, s.buffer = nil, append(s.under, s.buffer), chunks.Get().(*[chunkSize]byte)
	s.fill(headSize)
}

func (s *Stream) rest() io.Reader {
	if s.err != nil {
		return io.MultiReader(bytes.NewReader(s.head), failed{s.err})
	}
	return io.MultiReader(bytes.NewReader(s.head), s.source)
}

func (s *Stream) fill(size int) {
	have := len(s.head)
	s.head = s.buffer[:have+s.read(s.buffer[have:max(have, size)])]
}

// read fills the buffer, unless the source ends first. Unlike io.ReadFull, it tells a cut frame from the end.
func (s *Stream) read(buffer []byte) (filled int) {
	for filled < len(buffer) && s.err == nil {
		var n int
		n, s.err = s.source.Read(buffer[filled:])
		filled += n
	}
	return filled
}

type failed struct{ err error }

func (f failed) Read([]byte) (int, error) { return 0, f.err }

// ExplainRead says why a stream ended early.
func ExplainRead(err error) string {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "its compressed data is cut short"
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return "its zstd window is larger than the limit of 128 MiB"
	default:
		return err.Error()
	}
}

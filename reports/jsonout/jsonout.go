// Package jsonout streams a JSON document with one key, or one item of a list, on each line, so that it diffs well.
package jsonout

import (
	"bufio"
	"cmp"
	"io"
	"runtime"
	"sync"

	"github.com/goccy/go-json"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/parallel"
)

// Document is the top-level object.
type Document struct {
	out *bufio.Writer
	err error
}

// Start begins a document.
func Start(w io.Writer, schema string) *Document {
	d := &Document{out: bufio.NewWriter(w)}
	d.out.WriteString("{\n\"schema\": ")
	d.out.Write(evidence.Quote(schema))
	return d
}

// End finishes the document, and returns the first error.
func (d *Document) End() error {
	d.out.WriteString("\n}\n")
	return cmp.Or(d.err, d.out.Flush())
}

func (d *Document) key(key string) { d.out.WriteString(",\n\"" + key + "\": ") }

// Field writes a value.
func (d *Document) Field(key string, value any) {
	var b Buffer
	d.key(key)
	b.Value(value)
	d.out.Write(b.bytes)
	d.err = cmp.Or(d.err, b.err)
}

// Figures writes an object of n figures.
func (d *Document) Figures(key string, n int, figure func(int) (string, evidence.Figure)) {
	b := Buffer{separator: "\n  "}
	d.key(key)
	b.Figures(n, figure)
	d.out.Write(b.bytes)
}

// List writes values.
func List[T any](d *Document, key string, items []T) {
	d.Items(key, len(items), func(b *Buffer, i int) { b.Value(&items[i]) })
}

// Items writes a list of n items. They are put together on all cores, a batch at a time, and written in order.
func (d *Document) Items(key string, n int, item func(*Buffer, int)) {
	const batch = 32
	d.key(key)
	d.out.WriteByte('[')
	buffers := make(chan *Buffer, runtime.GOMAXPROCS(0))
	for range cap(buffers) {
		buffers <- &Buffer{}
	}
	written, turn := 0, sync.NewCond(new(sync.Mutex))
	parallel.Each((n+batch-1)/batch, func(number int) {
		b := <-buffers
		for i := number * batch; i < min(n, (number+1)*batch); i++ {
			if i > 0 {
				b.Raw(",")
			}
			item(b.Raw("\n  "), i)
		}
		for turn.L.Lock(); written != number; {
			turn.Wait()
		}
		d.out.Write(b.bytes)
		written, d.err, b.bytes = written+1, cmp.Or(d.err, b.err), b.bytes[:0]
		turn.L.Unlock()
		turn.Broadcast()
		buffers <- b
	})
	if n > 0 {
		d.out.WriteByte('\n')
	}
	d.out.WriteByte(']')
}

// Buffer is JSON that is being put together. A large report has millions of figures, so they avoid reflection.
type Buffer struct {
	bytes     []byte
	err       error
	separator string
	// reasons holds the JSON form of each reason so far. There are few, and they repeat.
	reasons map[string][]byte
}

// Raw appends text that is JSON already.
func (b *Buffer) Raw(text string) *Buffer {
	b.bytes = append(b.bytes, text...)
	return b
}

// Value appends any value.
func (b *Buffer) Value(value any) *Buffer {
	text, err := json.MarshalWithOption(value, json.DisableHTMLEscape())
	b.bytes, b.err = append(b.bytes, text...), cmp.Or(b.err, err)
	return b
}

// Open appends a struct with at least one field, and leaves its object open for more.
func (b *Buffer) Open(value any) *Buffer {
	if b.Value(value); b.err == nil {
		b.bytes = b.bytes[:len(b.bytes)-1]
	}
	return b
}

// Figures appends an object of n figures. Their names need no escaping.
func (b *Buffer) Figures(n int, figure func(int) (string, evidence.Figure)) *Buffer {
	out, quote := append(b.bytes, '{'), b.quote //nolint:gocritic // it is stored back below
	for i := range n {
		if i > 0 {
			out = append(out, ',')
		}
		name, value := figure(i)
		out = append(append(append(append(out, b.separator...), '"'), name...), '"', ':')
		out = value.AppendJSON(out, quote)
	}
	if b.separator != "" {
		out = append(out, '\n')
	}
	b.bytes = out
	return b.Raw("}")
}

func (b *Buffer) quote(reason string) []byte {
	quoted, known := b.reasons[reason]
	if !known {
		if b.reasons == nil {
			b.reasons = map[string][]byte{}
		}
		quoted = evidence.Quote(reason)
		b.reasons[reason] = quoted
	}
	return quoted
}

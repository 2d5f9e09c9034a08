// Package jsonl streams files of JSON lines: it opens and splits them, and decodes their values.
//
// Decoded strings point into the input, so whoever keeps one must copy it.
package jsonl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/bytedance/sonic/decoder"
	"github.com/bytedance/sonic/unquote"
	"github.com/goccy/go-json"
)

// Decode reads one JSON value into target.
func Decode(data []byte, target any) error {
	return json.UnmarshalWithOption(data, target, json.DecodeNoCopyString())
}

// DecodeString is Decode for a string.
func DecodeString(data string, target any) error {
	return Decode(unsafe.Slice(unsafe.StringData(data), len(data)), target)
}

// Sonic passes over strings several times faster and allocates less, but is slower on numbers
// and takes milliseconds to compile each type. Only large inputs repay that.
var bulkDecoders = sync.Pool{New: func() any {
	bulk := decoder.NewDecoder("")
	bulk.SetOptions(decoder.OptionValidateString | decoder.OptionCaseSensitive)
	return bulk
}}

// Decode reads the line into target.
func (l *Line) Decode(target any) error {
	if rest, decoded := l.DecodeQuickly(l.String(), target); decoded && rest == "" {
		return nil
	}
	return Decode(l.Text, target)
}

// DecodeQuickly reads the value that a part of the line starts with, but only in a large input or line.
// If it does not succeed, target may hold some of the value.
func (l *Line) DecodeQuickly(part string, target any) (rest string, decoded bool) {
	if l.from == nil || !l.from.Bulk && len(part) < vastSize {
		return "", false
	}
	return DecodeInBulk(part, target)
}

// DecodeInBulk is DecodeQuickly for a caller that knows the input to be large.
func DecodeInBulk(part string, target any) (rest string, decoded bool) {
	bulk := bulkDecoders.Get().(*decoder.Decoder)
	bulk.Reset(part)
	err, end := bulk.Decode(target), bulk.Pos()
	bulkDecoders.Put(bulk)
	if err != nil || end > len(part) { // mending invalid UTF-8 makes the text longer
		return "", false
	}
	return part[end:], true
}

// Unquote decodes the inside of a JSON string.
func Unquote(escaped string) string { return new(Scratch).Unquote(escaped) }

// Scratch is room for one decoded string at a time.
type Scratch struct{ bytes []byte }

// Unquote decodes the inside of a JSON string. The result is valid until the next call.
func (s *Scratch) Unquote(escaped string) string {
	if strings.IndexByte(escaped, '\\') < 0 {
		return escaped
	}
	if s.bytes = slices.Grow(s.bytes[:0], len(escaped)); unquote.IntoBytes(escaped, &s.bytes) != 0 {
		return "" // a bad escape leaves no text
	}
	return unsafe.String(unsafe.SliceData(s.bytes), len(s.bytes))
}

// Explain says why a value could not be decoded, without quoting it.
func Explain(err error) string {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("a field holds a value of the wrong type or size (byte %d)", mismatch.Offset)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.Contains(syntax.Error(), "depth") {
			return "it nests deeper than the limit of 10,000 levels"
		}
		return fmt.Sprintf("it is not valid JSON (byte %d)", syntax.Offset)
	}
	if cause, ok := errors.AsType[Damage](err); ok {
		return string(cause)
	}
	return "it is not valid JSON"
}

// Damage is a reason why a line is unusable. It holds no recorded text.
type Damage string

func (d Damage) Error() string { return string(d) }

// ExplainIn is Explain for a whole document: it gives the line, and the field where there is one.
func ExplainIn(text []byte, err error) string {
	lineAt := func(offset int64) int {
		return 1 + bytes.Count(text[:min(max(offset, 0), int64(len(text)))], []byte("\n"))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := cmp.Or(mismatch.Field, "the document")
		if strings.Trim(mismatch.Field, "abcdefghijklmnopqrstuvwxyz0123456789_.") != "" {
			field = "a field" // the keys of a map can be any text
		}
		return fmt.Sprintf("line %d: %s holds a value of the wrong type", lineAt(mismatch.Offset), field)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("line %d: %s", lineAt(syntax.Offset), Explain(err))
	}
	return Explain(err)
}

package trace

import (
	"strings"
	"unsafe"

	"codex-assay/loaders/jsonl"
)

// Text is recorded text that is still JSON. It is decoded on demand, since most of it is only measured.
// A JSON string stands for its content; any other value stands for its own source.
type Text struct {
	source string
	quoted bool
}

// Plain wraps text that needs no decoding.
func Plain(text string) Text { return Text{source: text} }

// UnmarshalJSON keeps the value without copying it.
func (t *Text) UnmarshalJSON(value []byte) error {
	if len(value) == 0 || value[0] == 'n' {
		*t = Text{}
		return nil
	}
	*t = Text{unsafe.String(&value[0], len(value)), value[0] == '"'}
	return nil
}

// Absent reports whether nothing, or null, was recorded.
func (t Text) Absent() bool { return t.source == "" }

// Starts reports whether the value is an object ('{'), an array ('[') or a string ('"').
func (t Text) Starts(delimiter byte) bool { return t.source != "" && t.source[0] == delimiter }

// Source is the text as recorded, for hashing and for searching for words that JSON never escapes.
func (t Text) Source() string { return t.source }

// Compact returns an object or an array in the form that Codex writes, whatever has saved it since.
func (t Text) Compact() Text {
	if t.quoted || t.Absent() {
		return t
	}
	return Plain(jsonl.Compact(t.source))
}

// Decode reads the JSON value itself into target.
func (t Text) Decode(target any) error { return jsonl.DecodeString(t.source, target) }

func (t Text) String() string { return t.In(new(jsonl.Scratch)) }

// In is String without garbage. The result is valid until the scratch is used again.
func (t Text) In(scratch *jsonl.Scratch) string {
	if !t.quoted {
		return t.source
	}
	return scratch.Unquote(t.source[1 : len(t.source)-1])
}

// Head returns the start of the text, from about n bytes of its source.
func (t Text) Head(n int) string { return t.HeadIn(new(jsonl.Scratch), n) }

// HeadIn is Head without garbage.
func (t Text) HeadIn(scratch *jsonl.Scratch, n int) string {
	if len(t.source) <= n+2 {
		return t.In(scratch)
	}
	if !t.quoted {
		return t.source[:n]
	}
	// Back off to a place that is not within an escape or a surrogate pair.
	const longestEscape = len(`\ud83d\ude00`)
	head := t.source[1 : n+1]
	if i := strings.IndexByte(head[max(0, n-longestEscape):], '\\'); i >= 0 {
		head = strings.TrimRight(head[:max(0, n-longestEscape)+i], `\`)
	}
	return scratch.Unquote(head)
}

// Len is the length of the text in bytes of UTF-8.
func (t Text) Len() int {
	if !t.quoted {
		return len(t.source)
	}
	return jsonl.UnquotedLen(t.source[1 : len(t.source)-1])
}

// Part is one piece of a content list.
type Part struct {
	Text Text `json:"text"`
}

// Join returns the text of a content list.
func Join(parts []Part) Text {
	if len(parts) == 1 {
		return parts[0].Text
	}
	texts := make([]string, 0, len(parts))
	for _, part := range parts {
		if !part.Text.Absent() {
			texts = append(texts, part.Text.String())
		}
	}
	return Plain(strings.Join(texts, "\n"))
}

// Empty is recorded text of no length, as against text that is absent.
var Empty = Text{`""`, true}

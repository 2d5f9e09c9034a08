package router

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Size is the length of a text.
type Size struct {
	Chars, Bytes int
}

// SizeOf measures a text in code points and in bytes of UTF-8.
func SizeOf(text string) Size { return Size{utf8.RuneCountInString(text), len(text)} }

// Shape is what is kept of a payload's text.
type Shape struct {
	Size
	Hash string
	// Keys gives the code points that each top-level member of an object takes, its key included.
	Keys map[string]int
}

// Measure takes the shape of a payload. JSON counts in its compact form. Other text counts with LF
// line ends and without the last, so that the way a file was saved changes nothing.
func Measure(text string) Shape {
	if !startsWith(text, "{") && !startsWith(text, "[") || !json.Valid([]byte(text)) {
		text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
		return Shape{Size: SizeOf(text), Hash: hash([]byte(text))}
	}
	value := tree(text)
	compact := canonical(nil, value)
	shape := Shape{Size: Size{utf8.RuneCount(compact), len(compact)}, Hash: hash(compact)}
	if object, ok := value.(map[string]any); ok {
		shape.Keys = make(map[string]int, len(object))
		for key, member := range object {
			compact = appendMember(compact[:0], key, member)
			shape.Keys[key] = utf8.RuneCount(compact)
		}
	}
	return shape
}

// HashText is the router's hash of a summary, which covers it as a JSON string.
func HashText(text string) string { return hash(appendString(nil, text)) }

func hash(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// tree decodes valid JSON. Numbers keep their spelling, since 1.0 and 1 hash differently.
func tree(source string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // the caller has checked the syntax
	return value
}

// canonical appends a value as the router serialises it for hashing: compact, with sorted keys and
// only the escapes that JSON requires. Go's encoders also escape U+2028 and U+2029.
func canonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(out, "null"...)
	case string:
		return appendString(out, value)
	case []any:
		out = append(out, '[')
		for i, item := range value {
			out = canonical(separate(out, i), item)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			out = appendMember(separate(out, i), key, value[key])
		}
		return append(out, '}')
	default:
		return fmt.Append(out, value)
	}
}

func separate(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

func appendMember(out []byte, key string, value any) []byte {
	return canonical(append(appendString(out, key), ':'), value)
}

func appendString(out []byte, text string) []byte {
	const special, escapes = "\"\\\b\f\n\r\t", `"\bfnrt`
	out = append(out, '"')
	for _, c := range []byte(text) {
		if c >= ' ' && c != '"' && c != '\\' {
			out = append(out, c)
		} else if i := strings.IndexByte(special, c); i >= 0 {
			out = append(out, '\\', escapes[i])
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(out, '"')
}

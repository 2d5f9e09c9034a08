package jsonl

import (
	"encoding/binary"
	"strings"
	"unsafe"
)

// UnquotedLen is the length of what Unquote returns. It is several times faster, and tool output is only ever measured.
func UnquotedLen(escaped string) (length int) {
	for {
		plain := plainEscapes(escaped)
		length += plain - strings.Count(escaped[:plain], `\`)
		switch escaped = escaped[plain:]; {
		case len(escaped) < 2:
			return length
		case escaped[1] != 'u':
			length, escaped = length+1, escaped[2:]
		default:
			run := 0
			for run+len(`\u0000`) <= len(escaped) && escaped[run:run+2] == `\u` {
				run += len(`\u0000`)
			}
			if run == 0 {
				return length
			}
			length, escaped = length+len(Unquote(escaped[:run])), escaped[run:]
		}
	}
}

// plainEscapes returns the length of the text's start in which each backslash stands for one byte less:
// up to the first \\ or \u. It looks at eight places at a time.
func plainEscapes(text string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// Of the bytes that can follow a backslash, only u and / have bit 0 set, and only a backslash has bit 5 clear.
	suspects := func(span []byte) uint64 {
		here, next := binary.LittleEndian.Uint64(span)^'\\'*ones, binary.LittleEndian.Uint64(span[1:])
		return (here - ones) &^ here & (next<<7 | ^next<<2)
	}
	rest := unsafe.Slice(unsafe.StringData(text), len(text))
	for len(rest) > 32 && (suspects(rest)|suspects(rest[8:])|suspects(rest[16:])|suspects(rest[24:]))&highs == 0 {
		rest = rest[32:]
	}
	for len(rest) > 8 && suspects(rest)&highs == 0 {
		rest = rest[8:]
	}
	for i := len(text) - len(rest); i+1 < len(text); i++ {
		if text[i] == '\\' && (text[i+1] == '\\' || text[i+1] == 'u' || text[i+1] == '/') {
			return i
		}
	}
	return len(text)
}

package jsonl

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestUnquotedLenIsTheLengthOfUnquote(t *testing.T) {
	// Runs of plain text move each escape through every place of a word of eight bytes.
	pieces := rapid.OneOf(rapid.StringMatching(`[u/n\]|é测]{1,3}|a{1,40}`), rapid.SampledFrom([]string{
		`\\`, `\"`, `\/`, `\n`, `\t`, `\r`, `\b`, `\f`, `\u0000`, `\u005c`, `\u00e9`, `\u6D4B`, `\ud83d\ude00`, `\ud83d`, `\ude00`,
	}))
	texts := rapid.SliceOfN(pieces, 0, 30)
	for seed := range 5000 {
		escaped := strings.Join(texts.Example(seed), "")
		if got, want := UnquotedLen(escaped), len(Unquote(escaped)); got != want {
			t.Fatalf("%s has the length %d, not %d", escaped, got, want)
		}
	}
}

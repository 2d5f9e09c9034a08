package jsonl

import (
	"bytes"
	"strings"
	"testing"
)

var sourceCode = strings.Repeat(`\tif err := check(\"path\"); err != nil {\n\t\treturn err\n\t}\n`, 60)

func BenchmarkUnquotedLen(b *testing.B) {
	b.SetBytes(int64(len(sourceCode)))
	for b.Loop() {
		UnquotedLen(sourceCode)
	}
}

// skipper is a handler that needs no line.
type skipper struct{}

func (skipper) Holds([]byte) bool      { return false }
func (skipper) Parse(*Line, *struct{}) {}
func (skipper) Apply(*Line, *struct{}) {}

func BenchmarkScan(b *testing.B) {
	text := bytes.Repeat([]byte(`{"output":"`+sourceCode+"\"}\n"), 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		stream := Open(bytes.NewReader(text))
		if err := Scan(stream, skipper{}); err != nil {
			b.Fatal(err)
		}
		stream.Close()
	}
}

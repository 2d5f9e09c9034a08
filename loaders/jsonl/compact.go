package jsonl

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Matching every escape from the left keeps an escaped backslash from being taken for the start of the next.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\\u[dD][89abAB]..)?\\u....|\\.`)
})

// Compact returns a JSON value without the spaces and the needless escapes that a tool may have added to it.
func Compact(value string) string {
	if value = gjson.Get(value, "@ugly").Raw; !strings.Contains(value, `\u`) && !strings.Contains(value, `\/`) {
		return value
	}
	return escapes().ReplaceAllStringFunc(value, func(escape string) string {
		if plain := Unquote(escape); plain >= " " && plain != `"` && plain != `\` {
			return plain
		}
		return escape
	})
}

package escape

import (
	"bytes"
	"html"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

var pieces = rapid.SliceOfN(rapid.SampledFrom(strings.Split(
	"a¦b¦1¦é¦ ¦.¦-¦+¦=¦:¦!¦(¦)¦[¦]¦<¦>¦*¦_¦~¦`¦|¦\\¦#¦$¦&¦;¦@¦\"¦/¦\n¦\t¦\x1b¦\u202e¦www.¦http://¦x.org¦&amp;¦<b>¦[a](b)¦[ ] ¦---", "¦")), 1, 6)

func TestNamesRenderAsThemselves(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	render := func(source string) string {
		var out bytes.Buffer
		if err := markdown.Convert([]byte(source), &out); err != nil {
			t.Fatal(err)
		}
		return strings.NewReplacer("<code>", "", "</code>", "", "\u2060", "", " ", "").Replace(out.String())
	}
	asHTML := strings.NewReplacer("&#34;", "&quot;", " ", "")
	for seed := range 1500 {
		name := strings.Join(pieces.Example(seed), "")
		if strings.TrimSpace(name) == "" {
			continue
		}
		for _, place := range []string{"%", "- %", "- a: % (b)", "| h |\n|---|\n| % |"} {
			want := strings.Replace(render(strings.Replace(place, "%", "NAME", 1)), "NAME", asHTML.Replace(html.EscapeString(Terminal(name))), 1)
			for _, escaped := range []string{Markdown(name), Code(name)} {
				if got := render(strings.Replace(place, "%", escaped, 1)); got != want {
					t.Fatalf("%q, written as %q in %q, renders as %q", name, escaped, place, got)
				}
			}
		}
	}
}

func TestNamesReadBackFromTOML(t *testing.T) {
	for seed := range 500 {
		name := strings.Join(pieces.Example(seed), "")
		var read struct{ Name string }
		if quoted := TOML(name); toml.Unmarshal([]byte("name = "+quoted), &read) != nil || read.Name != name || Terminal(quoted) != quoted {
			t.Fatalf("%q, written as %s, reads as %q", name, quoted, read.Name)
		}
	}
}

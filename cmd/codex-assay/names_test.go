package main

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"codex-assay/loaders/protocol"
)

var hostileNames = []string{
	"=1+1|a|`b`|**c** ~~d~~ <img src=x onerror=y> [e](f) ![g](h) www.i.org j@k.org",
	"- [ ] \"'><script>]]><!--&lt;\x1b[2J\x07\r\n# a\n\n    b\u202e\u009b\u2028\\",
}

var nameKeys = protocol.SetOf(`model server tool name tool_name thread_id threadId sessionId session_id conversationId turn_id cli_version
	run_id instance_id campaign_id repo job_id scenario_id approval sandbox`)

// workspaceWithNames puts the start before the name of every model, tool, project, thread, skill, scenario and file.
func workspaceWithNames(t *testing.T, start string) *workspace {
	w := newWorkspace(t, "names")
	rename := func(key, text string) string {
		switch {
		case key == "cwd":
			return "/src/" + start
		case nameKeys[key], key == "" && text == "agent_todo_summary":
			return start + text
		default:
			return text
		}
	}
	for _, folder := range []string{"samples", "demo/router"} {
		for name, text := range w.textsBelow(inRepository(t, "testdata/"+folder)) {
			if runtime.GOOS != "windows" { // it allows no such file names
				name = start + name
			}
			w.put(filepath.Join("in", folder, name), rewriteFile(text, rename))
		}
	}
	w.runEveryCommand()
	w.run("show", "hooked", "in")
	return w
}

func markdownShape(source string) (shape []string) {
	document := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Parser().Parse(text.NewReader([]byte(source)))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it only passes on an error of ours
		if kind := node.Kind(); entering && kind != ast.KindText && kind != ast.KindString && kind != ast.KindCodeSpan {
			shape = append(shape, kind.String())
		}
		return ast.WalkContinue, nil
	})
	return shape
}

func htmlShape(source string) (shape []string) {
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken || token.Data == "code" {
			continue
		}
		shape = append(shape, token.Type.String()+" "+token.Data)
		for _, attribute := range token.Attr {
			if attribute.Key != "class" { // it depends on the number of words
				shape = append(shape, attribute.Key)
			}
		}
	}
	return shape
}

func xmlShape(t *testing.T, source string) (shape []string) {
	for tokens := xml.NewDecoder(strings.NewReader(source)); ; {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return shape
		} else if err != nil {
			t.Fatal(err)
		}
		if element, is := token.(xml.StartElement); is {
			shape = append(shape, element.Name.Local, strconv.Itoa(len(element.Attr)))
		}
	}
}

func csvShape(t *testing.T, source string) (shape []string) {
	rows, err := csv.NewReader(strings.NewReader(source)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		shape = append(shape, strconv.Itoa(len(row)))
		for _, cell := range row {
			if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(cell, "=+-@") == 0 {
				shape = append(shape, "formula "+cell)
			}
		}
	}
	return shape
}

// shapeOf lists all of an output that is not its text.
func shapeOf(t *testing.T, name, output string) (shape []string) {
	is := func(formats ...string) bool {
		return !strings.HasPrefix(name, "export") && slices.ContainsFunc(formats, func(f string) bool { return strings.HasSuffix(name, f) })
	}
	for _, r := range output {
		if r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl)) && !is("json") {
			shape = append(shape, strconv.QuoteRune(r))
		}
	}
	switch {
	case is("md", "summary"):
		return append(shape, markdownShape(output)...)
	case is("html"):
		return append(shape, htmlShape(output)...)
	case is("junit"):
		return append(shape, xmlShape(t, output)...)
	case is("csv"):
		return append(shape, csvShape(t, output)...)
	case is("json"):
		return append(shape, strconv.FormatBool(json.Valid([]byte(output))))
	default:
		return shape
	}
}

// Every output must have the shape that it has for harmless names of the same length.
func TestHostileNamesStayText(t *testing.T) {
	for i, hostile := range hostileNames {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			harmless := strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: '0'}[r == '.'] }, hostile)
			want, got := workspaceWithNames(t, harmless).outputs, workspaceWithNames(t, hostile).outputs
			for _, name := range slices.Sorted(maps.Keys(got)) {
				if difference := cmp.Diff(shapeOf(t, name, want[name]), shapeOf(t, name, got[name])); difference != "" {
					t.Errorf("%q:\n%.1500s", name, difference)
				}
			}
			if quoted, _ := json.Marshal(hostile[:5]); !strings.Contains(got["out/gate-report.json"], strings.TrimSuffix(string(quoted), `"`)) {
				t.Error("the report does not hold the names")
			}
		})
	}
}

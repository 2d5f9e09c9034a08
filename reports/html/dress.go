package html

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"codex-assay/reports/chart"
)

// dress adds what Markdown cannot say. It is the only source of raw HTML: goldmark leaves out any other.
func (p Page) dress(document ast.Node, layout *template.Template) error {
	disclosure := regexp.MustCompile(`^(<details>\n<summary>[\w ]+</summary>|</details>)\n?$`)
	bar := regexp.MustCompile(`[█░]{5}│?[█░]{5}`)
	var nodes []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it only passes on an error of ours
		if entering {
			nodes = append(nodes, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range nodes {
		switch parent := node.Parent(); node := node.(type) {
		case *tables.Table:
			parent.InsertBefore(parent, node, raw(`<div class="scroll" tabindex="0">`+"\n"))
			parent.InsertAfter(parent, node, raw("</div>\n"))
		case *tables.TableCell:
			if node.Alignment != tables.AlignRight && len(bytes.Fields(node.Lines().Value(p.Markdown))) >= proseWords {
				node.SetAttributeString("class", "prose")
			}
		case *ast.Emphasis:
			if word, isText := node.FirstChild().(*ast.Text); isText && slices.Contains(alarms, string(word.Value(p.Markdown))) {
				node.SetAttributeString("class", word.Value(p.Markdown))
			}
		case *ast.Text:
			if parent.Kind() == tables.KindTableCell {
				drawBar(node, bar.FindIndex(node.Value(p.Markdown)), p.Markdown)
			}
		case *ast.HTMLBlock:
			block := string(node.Lines().Value(p.Markdown))
			if name, isSlot := strings.CutPrefix(block, slotStart); isSlot {
				figures, err := figuresOf(p.Charts[strings.TrimSuffix(name, slotEnd)], layout)
				if err != nil {
					return err
				}
				parent.ReplaceChild(parent, node, raw(figures))
			} else if disclosure.MatchString(block) {
				parent.ReplaceChild(parent, node, raw(block))
			}
		}
	}
	return nil
}

// alarms lists the statuses that the style sheet colours.
var alarms = []string{"failed", "invalid", "missing"}

// proseWords is the length from which a cell may wrap.
const proseWords = 5

func raw(html string) ast.Node {
	node := ast.NewString([]byte(html))
	node.SetCode(true)
	return node
}

func figuresOf(charts []*chart.Chart, layout *template.Template) (string, error) {
	var figures strings.Builder
	err := layout.ExecuteTemplate(&figures, "figures", struct {
		Charts  []*chart.Chart
		Layouts []chart.Layout
	}{charts, chart.Layouts})
	return figures.String(), err
}

// drawBar replaces the block characters at a place in the text, if there is one, since fonts draw them unevenly.
func drawBar(node *ast.Text, at []int, source []byte) {
	if at == nil {
		return
	}
	whole, parent := node.Segment, node.Parent()
	blocks := strings.NewReplacer("█", "<b></b>", "░", "<i></i>", "│", "<u></u>").Replace(string(whole.Value(source)[at[0]:at[1]]))
	parent.InsertBefore(parent, node, ast.NewTextSegment(whole.WithStop(whole.Start+at[0])))
	parent.InsertBefore(parent, node, raw(`<span class="bar" aria-hidden="true">`+blocks+"</span>"))
	node.Segment = whole.WithStart(whole.Start + at[1])
}

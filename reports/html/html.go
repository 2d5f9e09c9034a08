// Package html turns a report's Markdown into one page that needs nothing else: no script, no network.
package html

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"text/template"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"codex-assay/reports/chart"
	"codex-assay/templates"
)

// Page is a report to be shown.
type Page struct {
	Markdown []byte
	// Verdict colours the heading. It can be empty.
	Verdict string
	// Charts holds those of each Slot in the Markdown.
	Charts map[string][]*chart.Chart
}

const slotStart, slotEnd = "<!-- charts: ", " -->\n"

// Slot is the Markdown that stands for the charts with the name.
func Slot(name string) string { return "\n" + slotStart + name + slotEnd }

// Write writes the page.
func (p Page) Write(w io.Writer) error {
	// The body and the pictures come escaped, and the template passes all else through its html function.
	layout, err := template.ParseFS(templates.Files, "page.html.tmpl")
	if err != nil {
		return err
	}
	style, err := templates.Files.ReadFile("page.css")
	if err != nil {
		return err
	}
	markdown := goldmark.New(goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))
	document := markdown.Parser().Parse(text.NewReader(p.Markdown))
	if err := p.dress(document, layout); err != nil {
		return err
	}
	var body bytes.Buffer
	if err := markdown.Renderer().Render(&body, p.Markdown, document); err != nil {
		return err
	}
	digest := sha256.Sum256(style)
	return layout.ExecuteTemplate(w, "page", struct{ Title, Verdict, Style, StyleHash, Body string }{
		string(document.FirstChild().Lines().Value(p.Markdown)), p.Verdict, string(style), base64.StdEncoding.EncodeToString(digest[:]), body.String(),
	})
}

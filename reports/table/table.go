// Package table lays out figures and names for a terminal and for Markdown. Labels show as signs, never as colour.
package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// Table is rows under a header.
type Table struct {
	header []string
	rows   [][]Cell
}

// New returns a table with no rows.
func New(header ...string) *Table { return &Table{header: header} }

// Add appends a row, which has a cell for each column.
func (t *Table) Add(cells ...Cell) { t.rows = append(t.rows, cells) }

// Len is the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Signs explains the signs of figures.
const Signs = "† inferred, ≈ estimated, – unobservable, ≥ at least, ≤ at most, ? partial"

// Legend explains the signs that the tables use, and is empty if they use none.
func Legend(tables ...*Table) string {
	used := map[rune]bool{}
	for _, t := range tables {
		for _, row := range t.rows {
			for _, cell := range row {
				for _, mark := range cell.marks {
					used[mark] = true
				}
			}
		}
	}
	return strings.Join(slices.DeleteFunc(strings.Split(Signs, ", "), func(sign string) bool { return !used[[]rune(sign)[0]] }), ", ")
}

func (t *Table) texts(form func(Cell) string) [][]string {
	rows := make([][]string, len(t.rows))
	for i, row := range t.rows {
		rows[i] = make([]string, len(row))
		for j, cell := range row {
			rows[i][j] = form(cell)
		}
	}
	return rows
}

func (t *Table) alignment() tw.Alignment {
	alignment := tw.MakeAlign(len(t.header), tw.AlignLeft)
	for j := range alignment {
		if slices.ContainsFunc(t.rows, func(row []Cell) bool { return row[j].numeric }) {
			alignment[j] = tw.AlignRight
		}
	}
	return alignment
}

func (t *Table) render(rows [][]string, options ...tablewriter.Option) string {
	var out strings.Builder
	writer := tablewriter.NewTable(&out, append(options, tablewriter.WithAlignment(t.alignment()), tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off))...)
	writer.Header(t.header)
	for _, row := range rows {
		_ = writer.Append(row) // strings always convert
	}
	_ = writer.Render() // a strings.Builder takes everything
	return out.String()
}

// Markdown returns the table, or nothing if it has no rows.
func (t *Table) Markdown() string {
	if len(t.rows) == 0 {
		return ""
	}
	return t.render(t.texts(Cell.Markdown), tablewriter.WithRenderer(renderer.NewMarkdown()))
}

const gap = "  "

// Terminal returns the table within a width. It gives up digits first, and then the middle of long names.
func (t *Table) Terminal(width int) string {
	rows := t.texts(Cell.String)
	// Names lose least by their short form. Then go the columns of numbers, the widest first.
	widths, alignment := t.widths(rows), t.alignment()
	columns := make([]int, len(widths))
	for j := range columns {
		columns[j] = j
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Or(cmp.Compare(alignment[a], alignment[b]), widths[b]-widths[a]) })
	for _, j := range columns {
		if t.excess(widths, width) > 0 {
			widths[j] = len(t.header[j])
			for i, row := range t.rows {
				rows[i][j] = row[j].narrow()
				widths[j] = max(widths[j], twwidth.Width(rows[i][j]))
			}
		}
	}
	t.clip(rows, width)
	plain := tw.Rendition{
		Borders: tw.BorderNone, Symbols: tw.NewSymbolCustom("plain").WithRow("─").WithColumn(gap).WithCenter(gap),
		Settings: tw.Settings{Lines: tw.Lines{ShowHeaderLine: tw.On}, Separators: tw.Separators{BetweenColumns: tw.On}},
	}
	var out strings.Builder
	for line := range strings.Lines(t.render(rows, tablewriter.WithRenderer(renderer.NewBlueprint(plain)), tablewriter.WithPadding(tw.PaddingNone))) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return out.String()
}

func (t *Table) widths(rows [][]string) []int {
	widths := make([]int, len(t.header))
	for _, row := range append(slices.Clip(rows), t.header) {
		for j, text := range row {
			widths[j] = max(widths[j], twwidth.Width(text))
		}
	}
	return widths
}

func (t *Table) excess(widths []int, width int) int {
	excess := (len(widths)-1)*len(gap) - width
	for _, w := range widths {
		excess += w
	}
	return excess
}

// clip narrows the widest columns of names. Names that differ stay different.
func (t *Table) clip(rows [][]string, width int) {
	const narrowest = 10
	widths, alignment := t.widths(rows), t.alignment()
	for excess := t.excess(widths, width); excess > 0; excess-- {
		widest := -1
		for j, w := range widths {
			if alignment[j] == tw.AlignLeft && w > max(narrowest, len(t.header[j])) && (widest < 0 || w > widths[widest]) {
				widest = j
			}
		}
		if widest >= 0 {
			widths[widest]--
		}
	}
	for j, w := range widths {
		shown, taken := map[string]string{}, map[string]int{}
		for _, row := range rows {
			if twwidth.Width(row[j]) <= w {
				continue
			}
			if shown[row[j]] == "" {
				short := middleOut(row[j], w)
				if taken[short]++; taken[short] > 1 {
					number := "~" + strconv.Itoa(taken[short])
					short = middleOut(row[j], w-len(number)) + number
				}
				shown[row[j]] = short
			}
			row[j] = shown[row[j]]
		}
	}
}

func middleOut(text string, width int) string {
	runes := []rune(text)
	for kept := min(len(runes), width) - 1; ; kept-- {
		if short := string(runes[:kept/3]) + "…" + string(runes[len(runes)-(kept-kept/3):]); twwidth.Width(short) <= width || kept == 0 {
			return short
		}
	}
}

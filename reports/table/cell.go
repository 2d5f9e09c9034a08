package table

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/trace"
	"codex-assay/reports/escape"
)

// Cell is one entry of a table, in each form that it can be shown in.
type Cell struct {
	// text is for a terminal, and short for a narrow one.
	text, short, markdown string
	numeric               bool
	// marks holds the signs that it uses, for the legend.
	marks string
}

// Text is prose. It may hold recorded names.
func Text(text string) Cell {
	return Cell{text: escape.Terminal(text), markdown: escape.Markdown(text)}
}

// Name is an id, a path or a recorded name.
func Name(name string) Cell { return Cell{text: escape.Terminal(name), markdown: escape.Code(name)} }

// Strong is a word of our own that must stand out.
func Strong(word string) Cell { return Cell{text: word, markdown: "**" + word + "**"} }

// ID is the id of a thread or a turn. Ids of one day start alike, so it is their end that a narrow table keeps.
func ID(id string) Cell {
	const distinct = 12
	cell := Name(id)
	if uuid, _, _ := strings.Cut(id, "#"); len(uuid) == 36 && cell.text == id && uuid[23] == '-' {
		cell.short = "…" + id[len(uuid)-distinct:]
	}
	return cell
}

// Place is a file and a line. Of a rollout's long path, Markdown shows only the end, which is what tells it from others.
func Place(pos trace.Pos) Cell {
	if pos.File == "" {
		return Cell{}
	}
	cell := Name(pos.String())
	if name := trace.BaseName(pos.File); strings.HasPrefix(name, "rollout-") && len(pos.File) > 48 {
		brief := Name("…" + name[strings.LastIndexByte(name, '-')+1:] + ":" + strconv.Itoa(pos.Line))
		cell.short, cell.markdown = brief.text, brief.markdown
	}
	return cell
}

// Count is a plain number.
func Count[N int | int32 | int64](n N) Cell { return Number(evidence.Exactly(float64(n))) }

// Number is a number that is written out already.
func Number(text string) Cell { return Cell{text: text, markdown: text, numeric: true} }

// Value is a figure whose label stands beside it.
func Value(figure evidence.Figure, unit string) Cell {
	figure.Label = map[bool]evidence.Label{true: evidence.Observed, false: evidence.Unobservable}[figure.Known()]
	return Figure(figure, unit)
}

// Figure is a figure with the signs of its label and bound.
func Figure(figure evidence.Figure, unit string) Cell {
	label := []string{evidence.Inferred: "†", evidence.Estimated: "≈", evidence.Unobservable: "–"}[figure.Label]
	if !figure.Known() {
		return Cell{text: label, markdown: label, numeric: true, marks: label}
	}
	with := func(number string) string {
		if figure.Label == evidence.Estimated {
			return figure.Bound.Sign() + label + number
		}
		return figure.Bound.Sign() + number + label
	}
	cell := Number(with(evidence.Number(figure.Value, unit)))
	cell.markdown, cell.marks = strings.ReplaceAll(cell.text, "$", `\$`), label+figure.Bound.Sign()
	if unit != "USD" && math.Abs(figure.Value) >= 1e5 {
		cell.short = with(abbreviate(figure.Value))
	}
	return cell
}

// abbreviate keeps four digits.
func abbreviate(value float64) string {
	value, prefix := humanize.ComputeSI(value)
	return strconv.FormatFloat(value, 'f', 3-int(math.Log10(math.Abs(value))), 64) + strings.Replace(prefix, "G", "B", 1)
}

// Bar shows a share from 0 to 1 as ten blocks.
func Bar(share float64) Cell {
	const width = 10
	filled := int(math.Round(min(max(share, 0), 1) * width))
	if math.IsNaN(share) {
		filled = 0
	}
	return Text(strings.Repeat("█", filled) + strings.Repeat("░", width-filled))
}

// Join puts cells side by side in one.
func Join(separator string, cells ...Cell) (joined Cell) {
	for _, cell := range cells {
		if cell.text == "" {
			continue
		}
		if joined.text != "" {
			joined.text, joined.short, joined.markdown = joined.text+separator, joined.short+separator, joined.markdown+separator
		}
		joined.text, joined.short, joined.markdown = joined.text+cell.text, joined.short+cell.narrow(), joined.markdown+cell.markdown
		joined.marks, joined.numeric = joined.marks+cell.marks, joined.numeric || cell.numeric
	}
	return joined
}

// String is the cell for a terminal.
func (c Cell) String() string { return c.text }

// Markdown is the cell for Markdown.
func (c Cell) Markdown() string { return c.markdown }

func (c Cell) narrow() string { return cmp.Or(c.short, c.text) }

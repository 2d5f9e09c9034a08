package tables

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/goccy/go-json"

	"codex-assay/loaders/trace"
)

// A batch ends at either limit, so that memory depends neither on a table's width nor on its texts.
const (
	batchCells = 1 << 19
	batchText  = 16 << 20
)

// Batches hands the rows to use, a bounded number at a time. If escape is set, every text goes through it.
func (t *Table) Batches(schema *arrow.Schema, escape func(string) string, use func(arrow.Record) error) error {
	b := &batcher{Table: t, builder: array.NewRecordBuilder(memory.DefaultAllocator, schema), escape: escape}
	defer b.builder.Release()
	flush := func() error {
		batch := b.builder.NewRecord()
		defer batch.Release()
		b.cells, b.text = 0, 0
		return use(batch)
	}
	for row, figures := range t.rows {
		err := b.add(row, figures)
		if err == nil && (b.cells >= batchCells || b.text >= batchText) {
			reserve := b.sameRoom()
			err = flush()
			reserve()
		}
		if err != nil {
			return err
		}
	}
	if b.cells == 0 {
		return nil
	}
	return flush()
}

type batcher struct {
	*Table
	builder     *array.RecordBuilder
	escape      func(string) string
	cells, text int
	// notes and notesText are those of the latest row that had any. The next row often has the same.
	notes     []Note
	notesText string
}

// sameRoom returns what makes room for another batch like this one. Growing to that would copy every column several times.
func (b *batcher) sameRoom() (reserve func()) {
	rows, sizes := b.builder.Field(0).Len(), map[*array.StringBuilder]int{}
	for _, field := range b.builder.Fields() {
		if texts, is := field.(*array.StringBuilder); is {
			sizes[texts] = texts.DataLen()
		}
	}
	return func() {
		b.builder.Reserve(rows)
		for texts, size := range sizes {
			texts.ReserveData(size)
		}
	}
}

func (b *batcher) add(row reflect.Value, figures *Figures) error {
	fields := b.builder.Fields()
	b.cells += len(fields)
	for i, c := range b.columns {
		if err := b.addField(fields[i], c.kind, row.FieldByIndex(c.index)); err != nil {
			return err
		}
	}
	fields = fields[len(b.columns):]
	for i, signal := range b.signals {
		label := figures.Labels[i]
		switch {
		case label == trace.Unobservable:
			fields[0].AppendNull()
		case signal.Whole:
			fields[0].(*array.Int64Builder).Append(int64(figures.Values[i]))
		default:
			fields[0].(*array.Float64Builder).Append(figures.Values[i])
		}
		fields[1].(*array.StringBuilder).Append(label.String())
		fields[2].(*array.BooleanBuilder).Append(figures.Notes != nil && figures.Notes[i].Bound != "")
		fields = fields[3:]
	}
	if len(b.signals) > 0 {
		if err := b.addNotes(fields[0], figures.Notes); err != nil {
			return err
		}
		fields = fields[1:]
	}
	b.addText(fields[0], b.Export)
	fields[1].(*array.Int64Builder).Append(Version)
	return nil
}

func (b *batcher) addField(to array.Builder, kind columnKind, field reflect.Value) error {
	if (field.Kind() == reflect.Pointer || kind == timeColumn) && field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0 {
		to.AppendNull()
		return nil
	}
	switch kind {
	case textColumn:
		b.addText(to, field.String())
	case integerColumn:
		to.(*array.Int64Builder).Append(reflect.Indirect(field).Int())
	case numberColumn:
		to.(*array.Float64Builder).Append(field.Elem().Float())
	case flagColumn:
		to.(*array.BooleanBuilder).Append(field.Bool())
	case timeColumn:
		to.(*array.TimestampBuilder).Append(arrow.Timestamp(field.Int()))
	case jsonColumn:
		text, err := json.MarshalWithOption(field.Interface(), json.DisableHTMLEscape())
		b.addText(to, string(text))
		return err
	}
	return nil
}

func (b *batcher) addText(to array.Builder, text string) {
	if text == "" {
		to.AppendNull()
		return
	}
	// A file's name can be any bytes, and engines refuse a table with one that is not UTF-8.
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	if b.escape != nil {
		text = b.escape(text)
	}
	b.text += len(text)
	to.(*array.StringBuilder).Append(text)
}

func (b *batcher) addNotes(to array.Builder, notes []Note) error {
	if notes == nil {
		to.AppendNull()
		return nil
	}
	if !slices.Equal(notes, b.notes) {
		byColumn := map[string]Note{}
		for i, note := range notes {
			if note != (Note{}) {
				byColumn[columnOf(b.Signals[i])] = note
			}
		}
		text, err := json.MarshalWithOption(byColumn, json.DisableHTMLEscape())
		if err != nil {
			return err
		}
		b.notes, b.notesText = append(b.notes[:0], notes...), string(text)
	}
	b.addText(to, b.notesText)
	return nil
}

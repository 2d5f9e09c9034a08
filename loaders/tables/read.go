package tables

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/goccy/go-json"

	"codex-assay/loaders/trace"
)

// mostRows is far more than a batch holds. It keeps a damaged count from asking for all memory.
const mostRows = 1 << 20

// Read hands each row of a table to use, with the figures of the signals. It decodes one row group at a time.
func Read[R any, P Row[R]](f *File, need trace.Need, signals []string, use func(P) error) error {
	columns := columnsOf(reflect.TypeFor[R]())
	err := open(f.File, func(reader *file.Reader, manifest Manifest) error {
		if manifest.Export != f.Export {
			return errors.New("it was replaced while it was read")
		}
		left := reader.NumRows()
		for i := range reader.NumRowGroups() {
			g := &group{file: reader, RowGroupReader: reader.RowGroup(i)}
			if left -= g.NumRows(); left < 0 || g.NumRows() > mostRows {
				return errGarbled
			}
			rows := make([]R, g.NumRows())
			if err := g.readFields(columns, need, reflect.ValueOf(rows)); err != nil {
				return err
			}
			if err := g.readFigures(signals, func(row int) *Figures { return P(&rows[row]).figures() }); err != nil {
				return err
			}
			for row := range rows {
				if err := use(&rows[row]); err != nil {
					return err
				}
			}
		}
		if left != 0 {
			return errGarbled
		}
		return nil
	})
	if err != nil {
		return f.Damaged(err)
	}
	return nil
}

// group is a row group.
type group struct {
	file *file.Reader
	*file.RowGroupReader
	// levels and texts are used for one column after another.
	levels []int16
	texts  []parquet.ByteArray
}

func (g *group) readFields(columns []column, need trace.Need, rows reflect.Value) error {
	for _, c := range columns {
		if c.beyondUsage && need == trace.NeedUsage || c.later && g.find(c.name) < 0 {
			continue
		}
		if err := g.readField(c, rows); err != nil {
			return err
		}
	}
	return nil
}

func (g *group) readField(c column, rows reflect.Value) error {
	field := func(row int) reflect.Value { return rows.Index(row).FieldByIndex(c.index) }
	switch c.kind {
	case integerColumn, timeColumn:
		return readColumn(g, c.name, make([]int64, g.NumRows()), func(row int, value *int64) {
			if to := field(row); to.Kind() == reflect.Pointer {
				to.Set(reflect.ValueOf(value))
			} else {
				to.SetInt(*value)
			}
		})
	case numberColumn:
		return readColumn(g, c.name, make([]float64, g.NumRows()), func(row int, value *float64) { field(row).Set(reflect.ValueOf(value)) })
	case flagColumn:
		return readColumn(g, c.name, make([]bool, g.NumRows()), func(row int, value *bool) { field(row).SetBool(*value) })
	case textColumn:
		return readTexts(g, c.name, func(text []byte) (string, error) { return string(text), nil }, func(row int, text string) { field(row).SetString(text) })
	default:
		return readTexts(g, c.name, func(text []byte) (reflect.Value, error) {
			value := reflect.New(field(0).Type())
			return value.Elem(), json.Unmarshal(text, value.Interface())
		}, func(row int, value reflect.Value) { field(row).Set(value) })
	}
}

func (g *group) readFigures(signals []string, of func(row int) *Figures) error {
	n, rows := len(signals), int(g.NumRows())
	if n == 0 {
		return nil
	}
	values, labels := make([]float64, rows*n), make(Labels, rows*n)
	for row := range rows {
		*of(row) = Figures{Values: values[row*n : (row+1)*n], Labels: labels[row*n : (row+1)*n]}
	}
	for i := range labels {
		labels[i] = trace.Unobservable
	}
	integers, numbers, present := make([]int64, rows), make([]float64, rows), make([]bool, rows)
	for i, signal := range signals {
		clear(present)
		var err error
		name := columnOf(signal)
		if index := g.find(name); index >= 0 && g.file.MetaData().Schema.Column(index).PhysicalType() == parquet.Types.Int64 {
			err = readColumn(g, name, integers, func(row int, value *int64) { values[row*n+i], present[row] = float64(*value), true })
		} else {
			err = readColumn(g, name, numbers, func(row int, value *float64) { values[row*n+i], present[row] = *value, true })
		}
		if err != nil {
			return err
		}
		err = readTexts(g, name+labelSuffix, func(text []byte) (trace.Label, error) { return parseLabel(string(text)) }, func(row int, label trace.Label) {
			if present[row] {
				labels[row*n+i] = label
			}
		})
		if err != nil {
			return err
		}
	}
	return readTexts(g, notesColumn, func(text []byte) ([]Note, error) { return parseNotes(text, signals) }, func(row int, notes []Note) { of(row).Notes = notes })
}

func parseNotes(text []byte, signals []string) ([]Note, error) {
	var byColumn map[string]Note
	err := json.Unmarshal(text, &byColumn)
	notes := make([]Note, len(signals))
	for i, signal := range signals {
		notes[i] = byColumn[columnOf(signal)]
	}
	return notes, err
}

func (g *group) find(name string) int { return g.file.MetaData().Schema.ColumnIndexByName(name) }

// readTexts parses each distinct text of a column once, so rows share the result.
func readTexts[T any](g *group, name string, parse func([]byte) (T, error), set func(row int, value T)) error {
	if g.texts == nil {
		g.texts = make([]parquet.ByteArray, g.NumRows())
	}
	var (
		parsed = map[string]T{}
		last   parquet.ByteArray
		value  T
		failed bool
	)
	err := readColumn(g, name, g.texts, func(row int, text *parquet.ByteArray) {
		if last == nil || string(*text) != string(last) {
			var known bool
			if value, known = parsed[string(*text)]; !known {
				var err error
				value, err = parse(*text)
				parsed[string(*text)], failed = value, failed || err != nil
			}
			last = *text
		}
		set(row, value)
	})
	if failed {
		return fmt.Errorf("a value of the column %s does not parse", trace.Name(name))
	}
	return err
}

// readColumn decodes a column into values, and calls set for each row that is not null.
func readColumn[T any](g *group, name string, values []T, set func(row int, value *T)) error {
	index := g.find(name)
	if index < 0 {
		return fmt.Errorf("it has no column %s", trace.Name(name))
	}
	chunk, err := g.Column(index)
	if err != nil {
		return errGarbled
	}
	typed, is := chunk.(interface {
		ReadBatch(size int64, values []T, definitions, repetitions []int16) (int64, int, error)
	})
	if !is || chunk.Descriptor().MaxDefinitionLevel() != 1 {
		return fmt.Errorf("the column %s has another type", trace.Name(name))
	}
	if g.levels == nil {
		g.levels = make([]int16, g.NumRows())
	}
	rows, count, err := typed.ReadBatch(g.NumRows(), values, g.levels, nil)
	if err != nil || chunk.Err() != nil || rows != g.NumRows() {
		return errGarbled
	}
	next := 0
	for row, level := range g.levels {
		if level > 0 {
			set(row, &values[next])
			next++
		}
	}
	if next != count {
		return errGarbled
	}
	return nil
}

package tables

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"reflect"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/cespare/xxhash/v2"
	"github.com/goccy/go-json"
)

// Table is a table to write.
type Table struct {
	Manifest
	signals []Signal
	columns []column
	rows    iter.Seq2[reflect.Value, *Figures]
}

// New returns the table of the rows. They are asked for more than once, and each is done with before the next.
func New[R any, P Row[R]](name Name, signals []Signal, rows iter.Seq[P]) *Table {
	return &Table{
		Manifest: Manifest{Table: name, Signals: NamesOf(signals)}, signals: signals, columns: columnsOf(reflect.TypeFor[R]()),
		rows: func(yield func(reflect.Value, *Figures) bool) {
			for row := range rows {
				if !yield(reflect.ValueOf(row).Elem(), row.figures()) {
					return
				}
			}
		},
	}
}

// Seal makes one export of the tables, with an id that follows from their content.
// Building the long tables twice would double an export's time, so the caller gives a hash of its threads.
func Seal(all []*Table, threads uint64, gap string) error {
	sum := sha256.New()
	_, _ = fmt.Fprint(sum, Version, threads, gap) // a hash takes everything
	for _, table := range all {
		schema, err := table.Schema()
		if err == nil && (table.Table == Payloads || table.Table == Findings || table.Table == Audits) {
			err = table.Batches(schema, nil, func(batch arrow.Record) error {
				_, err := fmt.Fprintln(sum, batch.NumRows(), hashOf(batch))
				return err
			})
		}
		if _, _ = fmt.Fprint(sum, table.Signals); err != nil {
			return err
		}
	}
	for _, table := range all {
		table.Export, table.Gap = fmt.Sprintf("%x", sum.Sum(nil)[:8]), gap
	}
	return nil
}

func hashOf(batch arrow.Record) uint64 {
	sum := xxhash.New()
	for _, values := range batch.Columns() {
		for _, buffer := range values.Data().Buffers() {
			if buffer != nil {
				_, _ = sum.Write(buffer.Bytes()) // a hash takes everything
			}
		}
	}
	return sum.Sum64()
}

// Schema returns the table's columns, with its version and manifest as metadata.
func (t *Table) Schema() (*arrow.Schema, error) {
	var fields []arrow.Field
	var twice string
	taken := map[string]bool{}
	add := func(name string, kind columnKind) {
		if taken[name] && twice == "" {
			twice = name
		}
		taken[name], fields = true, append(fields, arrow.Field{Name: name, Type: kind.arrowType(), Nullable: true})
	}
	for _, c := range t.columns {
		add(c.name, c.kind)
	}
	for _, signal := range t.signals {
		name, kind := columnOf(signal.Name), numberColumn
		if signal.Whole {
			kind = integerColumn
		}
		add(name, kind)
		add(name+labelSuffix, textColumn)
		add(name+partialSuffix, flagColumn)
	}
	if len(t.signals) > 0 {
		add(notesColumn, jsonColumn)
	}
	add("export_id", textColumn)
	if add("schema_version", integerColumn); twice != "" {
		return nil, fmt.Errorf("the table %s would have two columns named %s; give the policy's rule another signal", t.Table, twice)
	}
	manifest, err := json.Marshal(t.Manifest)
	metadata := arrow.NewMetadata([]string{versionKey, manifestKey}, []string{strconv.Itoa(Version), string(manifest)})
	return arrow.NewSchema(fields, &metadata), err
}

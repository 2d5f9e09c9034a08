package export

import (
	"cmp"
	"io"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/csv"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"codex-assay/loaders/tables"
	"codex-assay/reports/escape"
)

func writeCSV(w io.Writer, table *tables.Table) error {
	schema, err := table.Schema()
	if err != nil {
		return err
	}
	out := csv.NewWriter(w, schema, csv.WithHeader(true), csv.WithNullWriter(""))
	// Arrow writes the header with the first batch, and a table may have none.
	empty := array.NewRecordBuilder(memory.DefaultAllocator, schema).NewRecord()
	return cmp.Or(out.Write(empty), table.Batches(schema, escape.CSV, out.Write), out.Flush())
}

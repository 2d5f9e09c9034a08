package export

import (
	"bytes"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"codex-assay/loaders/tables"
)

func TestArrowFileHoldsEveryRowInBoundedBatches(t *testing.T) {
	const rows = 200_000
	table := tables.New(tables.Audits, nil, func(yield func(*tables.Audit) bool) {
		for i := int64(1); i <= rows && yield(&tables.Audit{Count: i}); {
			i++
		}
	})
	var file bytes.Buffer
	if err := writeArrow(&file, table); err != nil {
		t.Fatal(err)
	}
	reader, err := ipc.NewFileReader(bytes.NewReader(file.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	var sum int64
	for i := range reader.NumRecords() {
		batch, err := reader.Record(i)
		if err != nil {
			t.Fatal(err)
		}
		for _, amount := range batch.Column(reader.Schema().FieldIndices("amount")[0]).(*array.Int64).Int64Values() {
			sum += amount
		}
	}
	if reader.NumRecords() < 2 || sum != rows*(rows+1)/2 {
		t.Errorf("%d batches sum to %d", reader.NumRecords(), sum)
	}
}

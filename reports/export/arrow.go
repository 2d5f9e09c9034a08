package export

import (
	"cmp"
	"errors"
	"io"

	"github.com/apache/arrow/go/v17/arrow/ipc"

	"codex-assay/loaders/tables"
)

func writeArrow(w io.Writer, table *tables.Table) error {
	schema, err := table.Schema()
	if err != nil {
		return err
	}
	out, err := ipc.NewFileWriter(&positioned{Writer: w}, ipc.WithSchema(schema))
	if err != nil {
		return err
	}
	return cmp.Or(table.Batches(schema, nil, out.Write), out.Close())
}

// positioned lets Arrow's file writer ask where it is, which is all that it seeks for.
type positioned struct {
	io.Writer
	written int64
}

func (p *positioned) Write(data []byte) (int, error) {
	n, err := p.Writer.Write(data)
	p.written += int64(n)
	return n, err
}

func (p *positioned) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return p.written, nil
}

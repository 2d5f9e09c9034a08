package export

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"codex-assay/loaders/tables"
)

// sharedEncoder is Arrow's zstd codec with one encoder for all pages. By itself it would set up a new one for each.
type sharedEncoder struct {
	compress.Codec
	encoder *zstd.Encoder
}

func (s sharedEncoder) EncodeLevel(to, from []byte, _ int) []byte {
	return s.encoder.EncodeAll(from, to[:0])
}

var shareEncoder = sync.OnceValue(func() error {
	codec, noCodec := compress.GetCodec(compress.Codecs.Zstd)
	// Each page gets a checksum, by which a reader notices damage.
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(true), zstd.WithZeroFrames(true), zstd.WithEncoderConcurrency(1))
	if err = cmp.Or(noCodec, err); err == nil {
		compress.RegisterCodec(compress.Codecs.Zstd, sharedEncoder{codec, encoder})
	}
	return err
})

// writeParquet makes a row group of each batch.
func writeParquet(w io.Writer, table *tables.Table) error {
	columns, err := table.Schema()
	if err != nil {
		return err
	}
	root, err := parquetSchema(columns)
	if err = cmp.Or(err, shareEncoder()); err != nil {
		return err
	}
	out := file.NewParquetWriter(w, root, file.WithWriterProps(propertiesOf(columns)))
	for i, key := range columns.Metadata().Keys() {
		if err := out.AppendKeyValueMetadata(key, columns.Metadata().Values()[i]); err != nil {
			return err
		}
	}
	// One batch is encoded while the next is built.
	var scratch columnScratch
	encoding, failed := errgroup.WithContext(context.Background())
	encoding.SetLimit(1)
	err = table.Batches(columns, nil, func(batch arrow.Record) error {
		batch.Retain()
		encoding.Go(func() error {
			defer batch.Release()
			if err := failed.Err(); err != nil {
				return err
			}
			return writeGroup(out.AppendRowGroup(), batch, &scratch)
		})
		return failed.Err()
	})
	if err = cmp.Or(encoding.Wait(), err); err != nil {
		return err
	}
	return out.Close()
}

func writeGroup(group file.SerialRowGroupWriter, batch arrow.Record, scratch *columnScratch) error {
	for _, values := range batch.Columns() {
		chunk, err := group.NextColumn()
		if err != nil {
			return err
		}
		if err := scratch.write(chunk, values); err != nil {
			return err
		}
	}
	return group.Close()
}

// propertiesOf keeps statistics only for times, by which engines skip row groups, and dictionaries only for text.
func propertiesOf(columns *arrow.Schema) *parquet.WriterProperties {
	properties := []parquet.WriterProperty{parquet.WithCompression(compress.Codecs.Zstd), parquet.WithStats(false)}
	for _, field := range columns.Fields() {
		if field.Type.ID() == arrow.TIMESTAMP {
			properties = append(properties, parquet.WithStatsFor(field.Name, true))
		}
		if field.Type.ID() != arrow.STRING {
			properties = append(properties, parquet.WithDictionaryFor(field.Name, false))
		}
	}
	return parquet.NewWriterProperties(properties...)
}

func parquetSchema(columns *arrow.Schema) (*schema.GroupNode, error) {
	var nodes schema.FieldList
	for _, field := range columns.Fields() {
		logical, physical := schema.LogicalType(schema.NoLogicalType{}), parquet.Types.Int64
		switch field.Type.ID() {
		case arrow.STRING:
			logical, physical = schema.StringLogicalType{}, parquet.Types.ByteArray
		case arrow.FLOAT64:
			physical = parquet.Types.Double
		case arrow.BOOL:
			physical = parquet.Types.Boolean
		case arrow.TIMESTAMP:
			logical = schema.NewTimestampLogicalType(true, schema.TimeUnitMillis)
		default:
		}
		node, err := schema.NewPrimitiveNodeLogical(field.Name, parquet.Repetitions.Optional, logical, physical, -1, -1)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	return schema.NewGroupNode("schema", parquet.Repetitions.Required, nodes, -1)
}

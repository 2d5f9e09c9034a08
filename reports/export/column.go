package export

import (
	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet/file"
)

// columnScratch holds a column as Parquet takes it: a level for each row, and the values that are not null.
type columnScratch struct {
	levels   []int16
	codes    []int32
	integers []int64
	numbers  []float64
	flags    []bool
}

func (s *columnScratch) write(chunk file.ColumnChunkWriter, values arrow.Array) error {
	s.levels = s.levels[:0]
	for row := range values.Len() {
		level := int16(0)
		if values.IsValid(row) {
			level = 1
		}
		s.levels = append(s.levels, level)
	}
	switch values := values.(type) {
	case *array.String:
		return s.writeTexts(chunk.(*file.ByteArrayColumnChunkWriter), values)
	case *array.Float64:
		return writeValues(chunk, s.levels, &s.numbers, values.Value)
	case *array.Boolean:
		return writeValues(chunk, s.levels, &s.flags, values.Value)
	case *array.Timestamp:
		return writeValues(chunk, s.levels, &s.integers, func(row int) int64 { return int64(values.Value(row)) })
	default:
		return writeValues(chunk, s.levels, &s.integers, values.(*array.Int64).Value)
	}
}

func writeValues[T any](chunk file.ColumnChunkWriter, levels []int16, scratch *[]T, value func(row int) T) error {
	*scratch = (*scratch)[:0]
	for row, level := range levels {
		if level > 0 {
			*scratch = append(*scratch, value(row))
		}
	}
	_, err := chunk.(interface {
		WriteBatch(values []T, definitions, repetitions []int16) (int64, error)
	}).WriteBatch(*scratch, levels, nil)
	return err
}

// writeTexts makes the dictionary itself. Most texts repeat the one before, and Arrow would hash and box every one.
func (s *columnScratch) writeTexts(chunk *file.ByteArrayColumnChunkWriter, texts *array.String) error {
	words, codeOf := array.NewStringBuilder(memory.DefaultAllocator), map[string]int32{}
	last, code := "", int32(-1)
	s.codes = s.codes[:0]
	for row, level := range s.levels {
		if text := texts.Value(row); level > 0 && (text != last || code < 0) {
			var known bool
			if code, known = codeOf[text]; !known {
				code = int32(words.Len())
				codeOf[text] = code
				words.Append(text)
			}
			last = text
		}
		s.codes = append(s.codes, code)
	}
	if words.Len() == 0 {
		_, err := chunk.WriteBatch(nil, s.levels, nil)
		return err
	}
	if err := chunk.CurrentEncoder().(interface{ PutDictionary(arrow.Array) error }).PutDictionary(words.NewArray()); err != nil {
		return err
	}
	buffers := []*memory.Buffer{texts.Data().Buffers()[0], memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(s.codes))}
	codes := array.NewInt32Data(array.NewData(arrow.PrimitiveTypes.Int32, texts.Len(), buffers, nil, texts.NullN(), 0))
	return chunk.WriteDictIndices(codes, s.levels, nil)
}

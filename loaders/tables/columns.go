package tables

import (
	"reflect"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
)

// column is a field of a row.
type column struct {
	name  string
	index []int
	kind  columnKind
	// beyondUsage marks a column that usage does without, and later one that the first exports lack.
	beyondUsage, later bool
}

type columnKind uint8

const (
	textColumn columnKind = iota
	integerColumn
	numberColumn
	flagColumn
	timeColumn
	jsonColumn
)

func (k columnKind) arrowType() arrow.DataType {
	switch k {
	case integerColumn:
		return arrow.PrimitiveTypes.Int64
	case numberColumn:
		return arrow.PrimitiveTypes.Float64
	case flagColumn:
		return arrow.FixedWidthTypes.Boolean
	case timeColumn:
		return arrow.FixedWidthTypes.Timestamp_ms
	default:
		return arrow.BinaryTypes.String
	}
}

// columnsOf returns the columns of a row, without its figures.
func columnsOf(row reflect.Type) (columns []column) {
	for _, field := range reflect.VisibleFields(row) {
		if field.Anonymous || row.Field(field.Index[0]).Type == reflect.TypeFor[Figures]() {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		columns = append(columns, column{name, field.Index, kindOf(field.Type), field.Tag.Get("need") == "all", field.Tag.Get("since") == "later"})
	}
	return columns
}

func kindOf(field reflect.Type) columnKind {
	switch field {
	case reflect.TypeFor[string]():
		return textColumn
	case reflect.TypeFor[int64](), reflect.TypeFor[*int64]():
		return integerColumn
	case reflect.TypeFor[*float64]():
		return numberColumn
	case reflect.TypeFor[bool]():
		return flagColumn
	case reflect.TypeFor[Time]():
		return timeColumn
	default:
		return jsonColumn
	}
}

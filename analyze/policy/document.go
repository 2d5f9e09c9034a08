package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"codex-assay/analyze/cost"
	"codex-assay/analyze/rules"
	"codex-assay/loaders/trace"
)

// contents is the language of policies and packs.
type contents struct {
	Extends  rules.Globs  `toml:"extends"`
	Optional rules.Globs  `toml:"optional"`
	Gates    []GateSpec   `toml:"gate"`
	Rules    []rules.Spec `toml:"rule"`
	Prices   []cost.Price `toml:"price"`
}

// document is one policy file or pack.
type document struct {
	contents
	name string
	// lines holds the line of each table and key. The top level is the table "".
	lines map[location]int
}

type location struct {
	table string
	index int
	key   string
}

func parse(name string, text []byte) (*document, error) {
	d := &document{name: name, lines: map[location]int{}}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&d.contents)
	if strict, is := errors.AsType[*toml.StrictMissingError](err); is {
		line, _ := strict.Errors[0].Position()
		key, known := misspelt(strict.Errors[0].Key())
		return nil, fmt.Errorf("%s:%d: %s", name, line, Unknown("key", key, known))
	}
	if failure, is := errors.AsType[*toml.DecodeError](err); is {
		line, _ := failure.Position()
		return nil, fmt.Errorf("%s:%d: %s", name, line, trace.Mask(explain(failure)))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	d.index(text)
	return d, nil
}

// explain says a mismatch of types without Go's names for things.
func explain(failure *toml.DecodeError) string {
	message := strings.TrimPrefix(failure.Error(), "toml: ")
	if match := regexp.MustCompile(`^cannot (?:decode|store) (?:TOML |an? )?(\w+)`).FindStringSubmatch(message); match != nil {
		return fmt.Sprintf("%s cannot be a TOML %s", cmp.Or(strings.Join(failure.Key(), "."), "this key"), match[1])
	}
	return message
}

// misspelt returns the first part of a dotted key that the language lacks, and the keys that could stand there.
func misspelt(key toml.Key) (part string, known []string) {
	table := reflect.TypeFor[contents]()
	for _, part = range key {
		for table.Kind() == reflect.Pointer || table.Kind() == reflect.Slice {
			table = table.Elem()
		}
		if table.Kind() != reflect.Struct {
			break
		}
		fields := slices.DeleteFunc(reflect.VisibleFields(table), func(f reflect.StructField) bool { return f.Tag.Get("toml") == "" })
		known = known[:0]
		for _, field := range fields {
			known = append(known, field.Tag.Get("toml"))
		}
		i := slices.Index(known, part)
		if i < 0 {
			break
		}
		table = fields[i].Type
	}
	return part, known
}

func (d *document) index(text []byte) {
	var parser unstable.Parser
	var table location
	counts := map[string]int{}
	line, offset := 1, 0
	for parser.Reset(text); parser.NextExpression(); {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		first := keys.Node()
		line += bytes.Count(text[offset:first.Raw.Offset], []byte("\n"))
		offset = int(first.Raw.Offset)
		at := location{table.table, table.index, string(first.Data)}
		if expression.Kind == unstable.ArrayTable && keys.IsLast() {
			table = location{table: at.key, index: counts[at.key]}
			counts[at.key]++
			at = table
		}
		d.lines[at] = cmp.Or(d.lines[at], line)
	}
}

// place is a table of a document.
type place struct {
	*document
	table string
	index int
}

// pos returns the line of a key, or else of its table.
func (p place) pos(key string) trace.Pos {
	line := cmp.Or(p.lines[location{p.table, p.index, key}], p.lines[location{p.table, p.index, ""}], p.lines[location{key: p.table}], 1)
	return trace.Pos{File: p.name, Line: line}
}

func (p place) errorf(key, format string, args ...any) error {
	return fmt.Errorf("%s: %s", p.pos(key), fmt.Sprintf(format, args...))
}

func (p place) unknown(key, what, given string, known []string) error {
	return p.errorf(key, "%s", Unknown(what, given, known))
}

// Unknown says that a name is not known, and which known one is nearest.
func Unknown(what, given string, known []string) string {
	given = trace.Name(given)
	nearest := slices.MinFunc(known, func(a, b string) int {
		return cmp.Compare(levenshtein.ComputeDistance(given, a), levenshtein.ComputeDistance(given, b))
	})
	return fmt.Sprintf("unknown %s %q; the nearest is %q", what, given, nearest)
}

// Package export writes tables as Parquet, Arrow IPC or CSV, one folder for each.
package export

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"codex-assay/loaders"
	"codex-assay/loaders/input"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
	"codex-assay/reports/atomic"
)

// Format is a kind of file, and its extension.
type Format string

// The formats.
const (
	Parquet Format = "parquet"
	Arrow   Format = "arrow"
	CSV     Format = "csv"
)

// Part is one export's files within a folder that can hold many.
type Part struct {
	Folder, Name string
	Format       Format
}

// Check refuses a name under which the files would be misplaced or passed over.
func (p Part) Check() error {
	switch {
	case p.Folder == "":
		return errors.New("give the folder to write to with --out")
	case strings.ContainsAny(p.Name, `/\`):
		return errors.New("--name is a name, not a path; give the folder with --out")
	case p.Name == "" || p.Name[0] == '.' || p.Name[0] == '_':
		return errors.New("--name is empty or starts with . or _, and query engines pass over such files")
	case input.IsCredential(p.path(tables.Threads)):
		return errors.New("--name is that of a credential file, and those are never opened")
	}
	return nil
}

func (p Part) path(table tables.Name) string {
	return filepath.Join(p.Folder, string(table), p.Name+"."+string(p.Format))
}

// Write replaces the part with the tables, and returns its paths. It refuses to replace one of the inputs.
func (p Part) Write(all []*tables.Table, inputs []*loaders.Source) (paths []string, err error) {
	write := map[Format]func(io.Writer, *tables.Table) error{Parquet: writeParquet, Arrow: writeArrow, CSV: writeCSV}[p.Format]
	var files []atomic.File
	for _, table := range all {
		path := p.path(table.Table)
		if isAmong(path, inputs) {
			return nil, fmt.Errorf("%s is an input too, and would be written over; choose another --name, or an --out that is not among the inputs",
				trace.ShowPath(path))
		}
		paths, files = append(paths, path), append(files, atomic.File{Path: path, Write: func(w io.Writer) error { return write(w, table) }})
	}
	return paths, atomic.Write(files...)
}

func isAmong(path string, inputs []*loaders.Source) bool {
	existing, err := os.Stat(path)
	if err != nil {
		return false
	}
	for _, source := range inputs {
		if source.Size != existing.Size() {
			continue
		}
		if info, err := os.Stat(source.Path); err == nil && os.SameFile(info, existing) {
			return true
		}
	}
	return false
}

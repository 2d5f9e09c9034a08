package tables

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/apache/arrow/go/v17/parquet/file"

	"codex-assay/loaders/input"
	"codex-assay/loaders/parallel"
	"codex-assay/loaders/trace"
)

// Export holds the file of every table of one export.
type Export map[Name]*File

// File is one table of an export.
type File struct {
	*input.File
	Manifest
}

// Gathered is what some Parquet files turned out to be.
type Gathered struct {
	// Exports holds each once, however many copies there are.
	Exports []Export
	// Foreign marks the files that other programs wrote.
	Foreign map[*input.File]bool
	// Findings reports the files that are too damaged to tell whose they are.
	Findings []trace.Finding
}

// Gather joins files into exports by their id. An export that lacks a table is an error, and so is a newer one.
func Gather(files []*input.File) (*Gathered, error) {
	found, failures := make([]File, len(files)), make([]error, len(files))
	parallel.Each(len(files), func(i int) {
		failures[i] = open(files[i], func(_ *file.Reader, manifest Manifest) error {
			found[i] = File{files[i], manifest}
			return nil
		})
	})
	g := &Gathered{Foreign: map[*input.File]bool{}}
	byID := map[string]Export{}
	var firsts []*File
	for i, in := range files {
		_, newer := errors.AsType[newerError](failures[i])
		switch table, err := &found[i], failures[i]; {
		case newer:
			return nil, fmt.Errorf("%s: %w", in.Name, err)
		case errors.Is(err, errForeign), errors.Is(err, errCut) && !strings.Contains(in.Relative, ".parquet"):
			g.Foreign[in] = true
		case err != nil:
			g.Findings = append(g.Findings, trace.Found(trace.UnreadFile, in.At(1), "the file could not be read: "+cause(err)))
		case byID[table.Export] == nil:
			byID[table.Export], firsts = Export{table.Table: table}, append(firsts, table)
		case byID[table.Export][table.Table] == nil:
			byID[table.Export][table.Table] = table
		}
	}
	for _, first := range firsts {
		if err := g.checkWhole(byID[first.Export], first); err != nil {
			return nil, err
		}
		g.Exports = append(g.Exports, byID[first.Export])
	}
	return g, nil
}

func (g *Gathered) checkWhole(export Export, first *File) error {
	var lacking []string
	for _, name := range Names {
		if export[name] == nil {
			lacking = append(lacking, string(name))
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	message := fmt.Sprintf("the export that %s is part of lacks %s; give its whole folder, or export again", first.Name, strings.Join(lacking, ", "))
	if len(g.Findings) > 0 {
		message += fmt.Sprintf("\n%s: %s", g.Findings[0].File, g.Findings[0].Message)
	}
	return errors.New(message)
}

// Damaged returns the error for a table whose content cannot be used.
func (f *File) Damaged(err error) error {
	return fmt.Errorf("%s is damaged: %s; copy it or export it again", f.Name, cause(err))
}

// cause describes an error without the path that one of the file system has.
func cause(err error) string {
	if failure, is := errors.AsType[*fs.PathError](err); is {
		err = failure.Err
	}
	return err.Error()
}

// PartName is the name that the export was given.
func (f *File) PartName() string {
	name, _, _ := strings.Cut(path.Base(f.Relative), ".parquet")
	return name
}

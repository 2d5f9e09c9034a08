// Package tables owns the layout of exports. It makes Arrow batches of rows, and reads rows back from Parquet.
//
// It uses Arrow's parquet/file and not pqarrow, which would start gRPC and protobuf in every run of the program.
package tables

import "strings"

// Version is that of the schema. It rises only when an earlier release would misread the tables.
// Signals come and go without it, since each file lists its own.
const Version = 1

// The keys of a file's metadata.
const (
	versionKey  = "codex_assay.schema_version"
	manifestKey = "codex_assay.manifest"
)

// Name is a table's, and its folder's.
type Name string

// The tables.
const (
	Threads  Name = "threads"
	Turns    Name = "turns"
	Requests Name = "requests"
	Calls    Name = "tool_calls"
	Payloads Name = "payloads"
	Findings Name = "findings"
	Audits   Name = "audits"
)

// Names lists the tables that every export has.
var Names = []Name{Threads, Turns, Requests, Calls, Payloads, Findings, Audits}

// Manifest is what a file says of itself.
type Manifest struct {
	// Export is the same in all files of an export, and is a hash of their content.
	Export string `json:"export_id"`
	Table  Name   `json:"table"`
	// Signals lists the table's figures, a rule's with @ and its digest after its name.
	Signals []string `json:"signals"`
	// Gap says why the export lacks usage that it cannot even list.
	Gap string `json:"gap,omitempty"`
}

// Signal is a figure that each row of a table has.
type Signal struct {
	// Name is as in Manifest.Signals.
	Name string
	// Whole makes the column one of integers.
	Whole bool
}

// The columns that come with figures.
const (
	labelSuffix   = "_label"
	partialSuffix = "_partial"
	notesColumn   = "notes"
)

func columnOf(signal string) string {
	name, _, _ := strings.Cut(signal, "@")
	return name
}

// NamesOf returns the names of the signals.
func NamesOf(signals []Signal) []string {
	names := make([]string, len(signals))
	for i, signal := range signals {
		names[i] = signal.Name
	}
	return names
}

package input

import (
	"path"
	"slices"
	"strings"
)

// A name never decides how a file is read. It only says whether a file that cannot be read is a loss.

// extension returns a name's extension in lower case, apart from that of a compressor.
func extension(name string) string {
	name = strings.ToLower(name)
	if ext := path.Ext(name); slices.Contains([]string{".gz", ".zst", ".xz", ".bz2", ".lz4", ".br", ".zip", ".7z"}, ext) {
		name = strings.TrimSuffix(name, ext)
	}
	return path.Ext(name)
}

// NamedAsLines reports whether a file is named as one of JSON lines is.
func NamedAsLines(name string) bool {
	return slices.Contains([]string{".jsonl", ".ndjson"}, extension(name))
}

// MayBeArtifact reports whether a file is named as recordings and payloads usually are.
func MayBeArtifact(name string) bool {
	return NamedAsLines(name) || slices.Contains([]string{".json", ".parquet", ".log", ".txt", ".out"}, extension(name))
}

// ScratchSuffix ends the name of a file that this program is still writing.
const ScratchSuffix = ".assay-tmp"

// IsScratch reports whether a name is that of such a file.
func IsScratch(name string) bool { return strings.HasSuffix(name, ScratchSuffix) }

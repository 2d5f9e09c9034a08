package tables

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/goccy/go-json"

	"codex-assay/loaders/input"
	"codex-assay/loaders/trace"
)

const magic = "PAR1"

var (
	errForeign = errors.New("it is not a table of an export")
	errCut     = errors.New("it starts as a Parquet file does, but does not end as one")
	errGarbled = errors.New("its Parquet data does not decode")
)

// newerError is the schema version of a file that a later release wrote.
type newerError int

func (e newerError) Error() string {
	return fmt.Sprintf("it has schema version %d, and this release reads up to %d; use a newer codex-assay", int(e), Version)
}

// open calls use with one of our Parquet files. Arrow reports damage by panicking, which becomes an error here.
func open(in *input.File, use func(*file.Reader, Manifest) error) (err error) {
	opened, err := in.Open()
	if err != nil {
		return err
	}
	defer opened.Close()
	content, err := seekable(in, opened)
	if err != nil {
		return err
	}
	if err := claim(content); err != nil {
		return err
	}
	defer func() {
		if recover() != nil {
			err = errGarbled
		}
	}()
	reader, err := file.NewParquetReader(content)
	if err != nil {
		return errGarbled
	}
	manifest, err := manifestOf(reader)
	if err != nil {
		return err
	}
	return use(reader, manifest)
}

// seekable returns the file itself, unless it is a stream or is compressed once more.
func seekable(in *input.File, opened io.Reader) (parquet.ReaderAtSeeker, error) {
	if plain, is := opened.(parquet.ReaderAtSeeker); is {
		var start [len(magic)]byte
		if _, err := plain.ReadAt(start[:], 0); err != nil || string(start[:]) == magic {
			return plain, err
		}
	}
	content, err := in.ReadText()
	return bytes.NewReader(content), err
}

// claim looks for our keys in the footer without decoding it, since Arrow cannot decode every other program's.
func claim(content parquet.ReaderAtSeeker) error {
	var trailer [4 + len(magic)]byte
	end, err := content.Seek(-int64(len(trailer)), io.SeekEnd)
	if err != nil {
		return errCut
	}
	if _, err := content.ReadAt(trailer[:], end); err != nil {
		return err
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	if string(trailer[4:]) != magic || length > end {
		return errCut
	}
	footer := make([]byte, length)
	if _, err := content.ReadAt(footer, end-length); err != nil {
		return err
	}
	if !bytes.Contains(footer, []byte(versionKey)) {
		return errForeign
	}
	return nil
}

func manifestOf(reader *file.Reader) (manifest Manifest, err error) {
	metadata := reader.MetaData().KeyValueMetadata()
	versionText, text := metadata.FindValue(versionKey), metadata.FindValue(manifestKey)
	if versionText == nil {
		return manifest, errForeign
	}
	version, err := strconv.Atoi(*versionText)
	switch {
	case err == nil && version > Version:
		return manifest, newerError(version)
	case err != nil || text == nil || json.Unmarshal([]byte(*text), &manifest) != nil || manifest.Export == "":
		return manifest, errors.New("its manifest does not parse")
	}
	manifest.Export = trace.Name(manifest.Export)
	return manifest, nil
}

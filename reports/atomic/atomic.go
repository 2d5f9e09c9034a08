// Package atomic writes sets of files so that a kill or a full disk leaves the previous ones whole.
package atomic

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"codex-assay/loaders/input"
	"codex-assay/loaders/trace"
)

// File is a file to write.
type File struct {
	Path  string
	Write func(io.Writer) error
}

// Bytes returns a file with fixed content.
func Bytes(path string, content []byte) File {
	return File{path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}}
}

// staged holds the scratch files of this process.
var staged sync.Map

// Abandon removes every scratch file, for a process that is about to end.
func Abandon() {
	for scratch := range staged.Range {
		_ = os.Remove(scratch.(string)) // one that stays is ignored as input
	}
}

// Vacant returns an error if anything is at one of the paths.
func Vacant(paths ...string) error {
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists already, and nothing is overwritten", trace.ShowPath(path))
		}
	}
	return nil
}

// Write puts the files in place, in order, once all of them are on disk. It creates their folders.
func Write(files ...File) error {
	scratches := make([]string, 0, len(files))
	defer func() {
		for _, scratch := range scratches {
			_ = os.Remove(scratch) // it is gone if it was put in place
			staged.Delete(scratch)
		}
	}()
	for _, file := range files {
		scratch, err := stage(file)
		if scratch != "" {
			scratches = append(scratches, scratch)
		}
		if err != nil {
			return failure(file, err)
		}
	}
	for i, file := range files {
		if err := os.Rename(scratches[i], file.Path); err != nil {
			return failure(file, err)
		}
	}
	return nil
}

func stage(file File) (scratch string, err error) {
	dir := filepath.Dir(file.Path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	scratch = filepath.Join(dir, "."+rand.Text()+input.ScratchSuffix)
	out, err := os.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	staged.Store(scratch, true)
	buffered := bufio.NewWriterSize(out, 64<<10)
	return scratch, cmp.Or(file.Write(buffered), buffered.Flush(), out.Sync(), out.Close())
}

func failure(file File, err error) error {
	return errors.New(trace.ShowPath(file.Path) + " could not be written: " + input.Cause(err))
}

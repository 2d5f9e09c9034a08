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
	"time"

	"codex-assay/loaders/input"
	"codex-assay/loaders/parallel"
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

// staged holds the scratch files of this process. Its lock is held while one is made, and while a set is put in place.
var staged struct {
	sync.Mutex
	paths []string
}

// Abandon removes every scratch file, for a process that is about to end. No Write goes on after it.
func Abandon() {
	staged.Lock()
	for _, scratch := range staged.paths {
		_ = os.Remove(scratch) // one that stays is ignored as input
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

// Write puts the files in place, in order, once all of them are on disk. It creates their folders,
// and calls their Write side by side.
func Write(files ...File) error {
	scratches, failures := make([]string, len(files)), make([]error, len(files))
	defer func() {
		for _, scratch := range scratches {
			_ = os.Remove(scratch) // it is gone if it was put in place, or never made
		}
	}()
	parallel.Each(len(files), func(i int) { scratches[i], failures[i] = stage(files[i]) })
	for i, err := range failures {
		if err != nil {
			return failure(files[i], err)
		}
	}
	return place(files, scratches)
}

// place renames a whole set before any other, so that a report's files are of one run.
func place(files []File, scratches []string) error {
	if len(files) == 0 {
		return nil
	}
	dir := filepath.Dir(files[0].Path)
	defer sweep(dir)
	defer lockFolder(dir)()
	staged.Lock()
	defer staged.Unlock()
	for i, file := range files {
		if err := os.Rename(scratches[i], file.Path); err != nil {
			return failure(file, err)
		}
	}
	return nil
}

// sweep removes the scratch files that killed runs have left. A young one may be that of a run that still writes.
func sweep(dir string) {
	const abandoned = 24 * time.Hour
	entries, _ := os.ReadDir(dir) // they harm nothing where they stay
	for _, entry := range entries {
		if !input.IsScratch(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func stage(file File) (scratch string, err error) {
	if info, err := os.Lstat(file.Path); err == nil && info.IsDir() {
		return "", errors.New("it is a folder") // found at its rename, this would leave half a set in place
	}
	dir := filepath.Dir(file.Path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	scratch = filepath.Join(dir, "."+rand.Text()+input.ScratchSuffix)
	staged.Lock()
	out, err := os.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	staged.paths = append(staged.paths, scratch)
	staged.Unlock()
	if err != nil {
		return "", err
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	return scratch, cmp.Or(file.Write(buffered), buffered.Flush(), out.Sync(), out.Close())
}

func failure(file File, err error) error {
	return errors.New(trace.ShowPath(file.Path) + " could not be written: " + input.Cause(err))
}

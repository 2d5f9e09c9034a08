// Package input turns the paths that a user gives into a list of files.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// MaxDocument is the limit on a file that is read whole, such as a policy or a manifest.
const MaxDocument = 64 << 20

// File is one input file.
type File struct {
	// Path opens the file. It never appears in output.
	Path string
	// Root is the folder that the user gave, or the folder of the file that the user gave.
	Root string
	// Relative is the path below Root, with forward slashes.
	Relative string
	// Name is what output calls the file: Relative, after the root's name if there are several roots.
	Name string
	// Given is the index of the path that the file was found under.
	Given int
	// Size is the number of bytes that the file had when it was read.
	Size int64

	// stream is set for what can be read only once: stdin, or a pipe that the user named.
	stream *stream
}

type stream struct {
	io.Reader
	// kept is the text, once someone has needed it a second time.
	kept []byte
}

// At returns a place in the file.
func (f *File) At(line int) trace.Pos { return trace.Pos{File: f.Name, Line: line} }

// Open returns the file's bytes.
func (f *File) Open() (io.ReadCloser, error) {
	switch {
	case f.stream == nil:
		// Without O_NONBLOCK, a file that has become a pipe since it was listed would hang the run.
		return os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	case f.stream.kept != nil:
		return io.NopCloser(bytes.NewReader(f.stream.kept)), nil
	default:
		return io.NopCloser(f.stream), nil
	}
}

// Once reports whether the file is a stream that can be read only once.
func (f *File) Once() bool { return f.stream != nil }

// Keep makes sure that a file whose head has been read can be opened again.
func (f *File) Keep(opened *jsonl.Stream) (err error) {
	if f.stream != nil {
		f.stream.kept, err = opened.ReadAll(MaxDocument)
	}
	return err
}

// ReadText returns the whole file as UTF-8, or jsonl.TooLarge if it is over MaxDocument.
func (f *File) ReadText() ([]byte, error) { return f.ReadWithin(MaxDocument) }

// ReadWithin is ReadText with another limit.
func (f *File) ReadWithin(limit int64) ([]byte, error) {
	source, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return jsonl.ReadText(source, limit)
}

// Unread returns the finding for a file that could not be read from the given line on.
func (f *File) Unread(line int, err error) trace.Finding {
	return trace.Found(trace.UnreadFile, f.At(line), "the file could not be read to its end: "+Cause(err))
}

// Cause describes an error of the file system or of a decompressor, without the path.
func Cause(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err.Error()
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err.Error()
	}
	return jsonl.ExplainRead(err)
}

// IsCredential reports whether a file name is that of a secret or a key. Such files are never opened.
func IsCredential(name string) bool {
	if name = trace.BaseName(name); strings.HasPrefix(name, "rollout-") && strings.HasSuffix(name, ".jsonl") {
		return false
	}
	name = strings.ToLower(name)
	switch name {
	case "auth.json", "config.toml", "credentials", "credentials.json", ".credentials.json", ".git-credentials",
		".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass":
		return true
	}
	switch path.Ext(name) {
	case ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".kdbx", ".ppk", ".env":
		return true
	}
	for _, prefix := range []string{"auth.json.", "config.toml.", ".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// ReadSetting returns a policy, a map or a baseline as UTF-8. An error calls the file by what it is.
func ReadSetting(what, path string, limit int64) ([]byte, error) {
	if leadsToCredential(path) {
		return nil, fmt.Errorf("the %s %s is named as a credential file is, and those are never opened", what, trace.ShowPath(path))
	}
	text, err := readPath(path, limit)
	if err != nil {
		return nil, fmt.Errorf("the %s %s could not be read: %s", what, trace.ShowPath(path), Cause(err))
	}
	return text, nil
}

func readPath(path string, limit int64) ([]byte, error) {
	// The size spares the memory that finding out by reading would take.
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, jsonl.TooLarge(limit)
	}
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }() // it was only read
	return jsonl.ReadText(source, limit)
}

// leadsToCredential is IsCredential for a path that may be a link.
func leadsToCredential(path string) bool { return IsCredential(path) || IsCredential(resolve(path)) }

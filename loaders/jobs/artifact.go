package jobs

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"codex-assay/loaders/input"
)

// Why a recorded path cannot be followed. Each completes a sentence about the file.
var (
	ErrAbsent     = errors.New("is not there, or cannot be read")
	ErrOutside    = errors.New("leads outside the path given")
	ErrCredential = errors.New("is a credential file")
	ErrIrregular  = errors.New("is not a regular file")
)

// Folder is the directory that a job's paths are resolved in, and never leave.
type Folder struct {
	Dir string
	// Cwd is what the job called that directory, perhaps on another machine.
	Cwd string
}

// Local returns a recorded path as one below the folder, with forward slashes. It touches no file.
func (f Folder) Local(recorded string) (string, error) {
	slashed := func(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
	name := slashed(recorded)
	here, _ := filepath.Abs(f.Dir) // without it, absolute paths are outside
	for _, base := range []string{here, f.Cwd} {
		if below, found := strings.CutPrefix(name, slashed(base)+"/"); found && isAbsolute(name) {
			name = below
		}
	}
	switch {
	case name == "." || isAbsolute(name) || !filepath.IsLocal(name):
		return "", ErrOutside
	case input.IsCredential(name):
		return "", ErrCredential
	}
	return name, nil
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~/") || len(name) > 2 && name[1:3] == ":/"
}

// Find checks that a recorded path names a file or directory within the folder, links included.
func (f Folder) Find(recorded string) error {
	return f.within(recorded, func(*os.Root, string, fs.FileInfo) error { return nil })
}

// Hash returns the SHA-256 of a file within the folder.
func (f Folder) Hash(recorded string) (sum string, err error) {
	err = f.within(recorded, func(root *os.Root, name string, info fs.FileInfo) error {
		if info.IsDir() {
			return ErrIrregular
		}
		// Without O_NONBLOCK, a file that has just become a pipe would hang the run.
		file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			sum, err = Sum(file, info.Size())
		}
		if err != nil {
			return ErrAbsent
		}
		return nil
	})
	return sum, err
}

func (f Folder) within(recorded string, use func(*os.Root, string, fs.FileInfo) error) error {
	name, err := f.Local(recorded)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return ErrAbsent
	}
	defer root.Close()
	info, err := root.Stat(name)
	// os.Root has no exported error for an escape. Every other failure comes from the system.
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem {
		return ErrAbsent
	} else if err != nil {
		return ErrOutside
	}
	switch target, err := filepath.EvalSymlinks(filepath.Join(f.Dir, name)); {
	case err != nil:
		return ErrAbsent
	case input.IsCredential(target):
		return ErrCredential
	case !info.Mode().IsRegular() && !info.IsDir():
		return ErrIrregular
	}
	return use(root, name, info)
}

// Sum returns the SHA-256 of a file's first bytes, in hex, and closes it. The limit ends the read of a growing file.
func Sum(file io.ReadCloser, size int64) (string, error) {
	defer file.Close()
	hash := sha256.New()
	if _, err := io.CopyN(hash, file, size); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

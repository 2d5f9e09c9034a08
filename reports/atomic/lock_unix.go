//go:build linux || darwin || freebsd || netbsd || openbsd

package atomic

import (
	"os"
	"syscall"
)

// lockFolder keeps other processes from putting their files in place until unlock. It leaves no file, and ends with the process.
func lockFolder(dir string) (unlock func()) {
	folder, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX) // on a file system without locks, each file is still whole
	return func() { _ = folder.Close() }
}

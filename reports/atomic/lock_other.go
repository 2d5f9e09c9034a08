//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package atomic

// lockFolder does nothing where a folder cannot be locked. Each file is still whole.
func lockFolder(string) (unlock func()) { return func() {} }

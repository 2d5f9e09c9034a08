package main

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkCommand runs whole commands over the folder that $CORPUS names, or else over the test recordings.
func BenchmarkCommand(b *testing.B) {
	corpus := cmp.Or(os.Getenv("CORPUS"), inRepository(b, "testdata/recordings"))
	var size int64
	err := filepath.WalkDir(corpus, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	discard, openErr := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err := cmp.Or(err, openErr); err != nil {
		b.Fatal(err)
	}
	for _, command := range []struct{ name, args string }{
		{"usage", "usage --by thread --json"}, {"turns", "usage --by turn"}, {"report", "report --json"}, {"markdown", "report --format md"},
		{"html", "report --format html"}, {"export", "export --out " + b.TempDir()}, {"compare", "compare " + corpus},
		{"rules", "report --json --policy " + inRepository(b, "testdata/all-packs.toml")},
	} {
		b.Run(command.name, func(b *testing.B) {
			stdout := os.Stdout
			defer func() { os.Stdout = stdout }()
			os.Stdout = discard
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				root := new(process).root()
				root.SetArgs(append(strings.Fields(command.args), corpus))
				if err := root.Execute(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/testscript"

	"codex-assay/analyze"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/recording"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// alike ARG... = ARG... [+ ARG...] runs report and usage with each side's arguments, and those after the +.
// They must print the same JSON, apart from the names of files.
func alike(ts *testscript.TestScript, _ bool, args []string) {
	sides := [3][]string{}
	side := 0
	for _, arg := range args {
		if arg == "=" || arg == "+" {
			side++
		} else {
			sides[side] = append(sides[side], arg)
		}
	}
	places := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "inputs" || key == "file" || key == "filter" })
	for _, command := range [][]string{{"report", "--json"}, {"usage", "--json", "--by", "turn,day,model,project"}} {
		var printed [2]any
		for i := range printed {
			_ = ts.Exec("codex-assay", append(append(command, sides[i]...), sides[2]...)...) // the verdict is in the JSON, and an error leaves none
			ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &printed[i]))
		}
		if difference := cmp.Diff(printed[0], printed[1], places); difference != "" {
			ts.Fatalf("%s differs:\n%s", command[0], difference)
		}
	}
}

// copyOfExport returns a folder with the version 1 export in it.
func copyOfExport(t *testing.T) string {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(inRepository(t, "testdata/tables/v1"))); err != nil {
		t.Fatal(err)
	}
	return folder
}

// rewrite changes a file until the returned function is called.
func rewrite(t *testing.T, path string, change func([]byte) []byte) (restore func()) {
	content, err := os.ReadFile(path)
	write := func(content []byte) {
		if err == nil {
			err = os.WriteFile(path, content, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	write(change(bytes.Clone(content)))
	return func() { write(content) }
}

func TestDamagedExportIsRefusedOrGivesTheSameTotals(t *testing.T) {
	loaded, err := policy.Load("", "", false)
	if err != nil {
		t.Fatal(err)
	}
	folder := copyOfExport(t)
	totals := func() (figures []evidence.Figure, err error) {
		batch, err := analyze.Load([]string{folder}, analyze.Options{Options: recording.Options{Need: trace.NeedAll}})
		for i := 0; err == nil && i < len(loaded.Catalogue.All); i++ {
			figures = append(figures, loaded.Catalogue.All[i].Aggregate(&batch.Data, signals.Selection{}))
		}
		return figures, err
	}
	want, err := totals()
	if err != nil {
		t.Fatal(err)
	}
	const tries = 25
	for _, table := range []string{"threads", "turns", "requests", "tool_calls", "payloads"} {
		refused := 0
		for try := range tries {
			restore := rewrite(t, filepath.Join(folder, table, "demo.parquet"), func(content []byte) []byte {
				content[len(content)*try/tries] ^= 0x15
				return content
			})
			if got, err := totals(); err != nil {
				refused++
			} else if difference := cmp.Diff(want, got); difference != "" {
				t.Errorf("%s, damaged at %d/%d of its length:\n%s", table, try, tries, difference)
			}
			restore()
		}
		if refused == 0 {
			t.Errorf("no damage to %s was noticed", table)
		}
	}
}

func TestNewerExportIsRefused(t *testing.T) {
	folder := copyOfExport(t)
	rewrite(t, filepath.Join(folder, "turns", "demo.parquet"), func(content []byte) []byte {
		const key = "codex_assay.schema_version\x18\x01" // and Thrift's header of a value of one byte
		return bytes.Replace(content, []byte(key+"1"), []byte(key+"9"), 1)
	})
	if _, err := analyze.Load([]string{folder}, analyze.Options{}); err == nil || !strings.Contains(err.Error(), "turns/demo.parquet: it has schema version 9") {
		t.Errorf("got the error %v", err)
	}
}

// Package properties_test holds what must be true of any input, from the first byte read to the JSON report.
//
// The seed is fixed. For a longer search: go test ./analyze/properties -rapid.seed=0 -rapid.checks=5000
package properties_test

import (
	"bytes"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"codex-assay/analyze"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/summary"
	"codex-assay/analyze/usage"
	"codex-assay/loaders/trace"
	"codex-assay/reports"
)

const testdata = "../../testdata"

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// failer is what testing.TB and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// files holds the text of each file by its path.
type files map[string]string

func (all files) names() []string { return slices.Sorted(maps.Keys(all)) }

// write returns a new folder with the files.
func (all files) write(t failer) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "properties")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(folder)) })
	for name, text := range all {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return folder
}

// recordingsIn returns the plain recordings below a folder.
func recordingsIn(t failer, folder string) files {
	t.Helper()
	all := files{}
	check(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".jsonl") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, path))
		all[path] = string(text)
		return err
	}))
	return all
}

// runFolders lists the folders that each hold one recorded run. PROPERTIES_RUNS is a pattern of others to use instead.
func runFolders(t failer) (folders []string) {
	t.Helper()
	patterns := []string{testdata + "/recordings/*", testdata + "/demo/runs/*"}
	if others := os.Getenv("PROPERTIES_RUNS"); others != "" {
		patterns = []string{others}
	}
	for _, pattern := range patterns {
		found, _ := filepath.Glob(pattern)
		if len(found) == 0 {
			t.Fatalf("%s matches nothing", pattern)
		}
		folders = append(folders, found...)
	}
	return folders
}

// forAllRuns checks a property on generated histories, and on recorded runs of which some files may be missing.
func forAllRuns(t *testing.T, property func(*rapid.T, files)) {
	t.Parallel()
	t.Run("generated", rapid.MakeCheck(func(t *rapid.T) { property(t, drawHistory(t).files) }))
	folders := runFolders(t)
	t.Run("recorded", rapid.MakeCheck(func(t *rapid.T) {
		run := recordingsIn(t, rapid.SampledFrom(folders).Draw(t, "run"))
		for _, name := range run.names() {
			if len(run) > 1 && rapid.IntRange(0, 2).Draw(t, "leaves out "+name) == 2 {
				delete(run, name)
			}
		}
		if len(run) == 0 {
			t.Skip("the run has only compressed files")
		}
		property(t, run)
	}))
}

var allPacks = sync.OnceValue(func() *policy.Loaded {
	loaded, err := policy.Load(testdata+"/all-packs.toml", "", true)
	if err != nil {
		panic(err)
	}
	return loaded
})

func tryLoad(need trace.Need, options analyze.Options, paths ...string) (*analyze.Batch, error) {
	options.Need, options.Rules = need, allPacks().Rules
	return analyze.Load(paths, options)
}

func load(t failer, need trace.Need, options analyze.Options, paths ...string) *analyze.Batch {
	t.Helper()
	batch, err := tryLoad(need, options, paths...)
	check(t, err)
	return batch
}

func judge(batch *analyze.Batch) *summary.Report {
	return summary.New(batch, allPacks(), nil, time.UTC)
}

func report(t failer, paths ...string) *summary.Report {
	t.Helper()
	return judge(load(t, trace.NeedAll, analyze.Options{}, paths...))
}

func reportJSON(t failer, r *summary.Report) string {
	t.Helper()
	var out bytes.Buffer
	check(t, reports.ReportJSON(&out, r))
	return out.String()
}

func group(batch *analyze.Batch, by ...usage.Dimension) *usage.Table {
	return usage.Group(&batch.Data, allPacks().Catalogue, usage.Grouping{By: by, Zone: time.UTC})
}

// usageJSON is the finest table of usage that there is.
func usageJSON(t failer, batch *analyze.Batch, findings []trace.Finding) string {
	t.Helper()
	var out bytes.Buffer
	check(t, reports.UsageJSON(&out, group(batch, usage.Thread, usage.Turn, usage.Model, usage.Project, usage.Day), findings))
	return out.String()
}

func expectSame(t failer, what, want, got string) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n%.3000s", what, cmp.Diff(strings.SplitAfter(want, "},"), strings.SplitAfter(got, "},")))
	}
}

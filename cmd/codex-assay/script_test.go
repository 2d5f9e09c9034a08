package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"codex-assay": main}) }

// inRepository returns the absolute path of a file, given from the top of the repository.
func inRepository(t testing.TB, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join("..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	return absolute
}

// TestScripts runs testdata/scripts. A script that needs the third-party data starts with: [!shared] skip
func TestScripts(t *testing.T) {
	shared := inRepository(t, "../shared")
	testscript.Run(t, testscript.Params{
		Dir: inRepository(t, "testdata/scripts"), UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", inRepository(t, "."))
			env.Setenv("DEMO", inRepository(t, "testdata/demo"))
			env.Setenv("RECORDINGS", inRepository(t, "testdata/recordings"))
			env.Setenv("SHARED", shared)
			env.Setenv("TZ", "UTC")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "shared" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := os.Stat(filepath.Join(shared, "data"))
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": jsonAt, "copydir": copyDir, "replace": replace, "golden": golden, "alike": alike,
		},
	})
}

// exits CODE ARG... runs codex-assay, and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec("codex-assay", args[1:]...)
	if failure, is := errors.AsType[*exec.ExitError](err); is {
		code, err = failure.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, not %s", code, args[0])
	}
}

// json FILE [PATH VALUE]... checks values at GJSON paths. FILE can be stdout, and null stands for an absent key too.
func jsonAt(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !gjson.Valid(text) || len(args)%2 == 0 {
		ts.Fatalf("%s is not JSON, or a path has no value", args[0])
	}
	for i := 1; i < len(args); i += 2 {
		value := gjson.Get(text, args[i])
		got := value.String()
		if value.Type == gjson.Null {
			got = "null"
		}
		if got != args[i+1] {
			ts.Fatalf("%s is %s, not %s", args[i], got, args[i+1])
		}
	}
}

// copydir FROM TO copies a folder.
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// replace FILE OLD NEW changes the first OLD, which must be there.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o644))
}

// golden FILE NAME compares a file with testdata/golden/NAME, or with a path below the repository that has a slash.
func golden(ts *testscript.TestScript, _ bool, args []string) {
	path := filepath.Join(ts.Getenv("REPO"), args[1])
	if !strings.Contains(args[1], "/") {
		path = filepath.Join(ts.Getenv("REPO"), "testdata", "golden", args[1])
	}
	got := ts.ReadFile(args[0])
	if *update {
		ts.Check(os.WriteFile(path, []byte(got), 0o644))
	}
	if difference := cmp.Diff(ts.ReadFile(path), got); difference != "" {
		ts.Fatalf("%s differs; if that is meant, run go test ./cmd/codex-assay -update\n%s", args[1], difference)
	}
}

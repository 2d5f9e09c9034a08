package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// workspace is a working directory that keeps all that the commands run in it print and write.
type workspace struct {
	*testing.T
	dir string
	// outputs holds each text by its command line or file name, which ends in its format.
	outputs map[string]string
}

func newWorkspace(t *testing.T, name string) *workspace {
	return &workspace{t, filepath.Join(t.TempDir(), name), map[string]string{}}
}

func (w *workspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// put writes a file, and returns its absolute path.
func (w *workspace) put(name, text string) string {
	path := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o700))
	w.check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// textsBelow returns the files of a folder by their path in it.
func (w *workspace) textsBelow(folder string) map[string]string {
	texts := map[string]string{}
	w.check(fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, name))
		texts[name] = string(text)
		return err
	}))
	return texts
}

// try runs a command, and returns what it printed and whether it was refused.
func (w *workspace) try(args ...string) (printed string, refused bool) {
	var stdout, stderr strings.Builder
	cmd := exec.Command("codex-assay", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.Env = w.dir, &stdout, &stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	if _, exited := errors.AsType[*exec.ExitError](cmd.Run()); !exited && cmd.ProcessState == nil || strings.Contains(stderr.String(), "goroutine ") {
		w.Fatalf("%q did not run to its end: %s", args, &stderr)
	}
	line := strings.ReplaceAll(strings.Join(args, " "), w.dir, "")
	w.outputs[line], w.outputs[line+" stderr"] = stdout.String(), stderr.String()
	return stdout.String() + stderr.String(), cmd.ProcessState.ExitCode() == exitError
}

func (w *workspace) run(args ...string) string {
	w.Helper()
	printed, refused := w.try(args...)
	if refused {
		w.Fatalf("%q: %s", args, printed)
	}
	return printed
}

// keepFiles adds the files that commands wrote to the folder.
func (w *workspace) keepFiles(folder string) {
	for name, text := range w.textsBelow(filepath.Join(w.dir, folder)) {
		w.outputs[folder+"/"+name] = text
	}
}

// runEveryCommand takes the folder "in" through every command and format. Paths are absolute, as they must not be in output.
func (w *workspace) runEveryCommand() {
	in, out, policy := filepath.Join(w.dir, "in"), filepath.Join(w.dir, "out"), "--policy="+inRepository(w, "testdata/all-packs.toml")
	w.run("report", in, policy, "--out", out)
	w.run("init", in, "--out", out)
	for _, format := range []string{"md", "json", "html", "junit", "summary"} {
		w.run("report", in, policy, "--baseline", filepath.Join(out, "gate-report.json"), "--format", format)
	}
	for _, format := range []string{"table", "md", "csv", "json"} {
		w.run("usage", in, "--by", "thread,turn,model,project", "--format", format)
	}
	for _, format := range []string{"table", "md", "json", "html"} {
		w.run("compare", in, in, policy, "--format", format)
	}
	w.run("export", in, policy, "--out", out, "--format", "csv")
	w.run("export", in, policy, "--out", filepath.Join(w.dir, "parquet"))
	w.run("report", filepath.Join(w.dir, "parquet"), policy, "--format", "json")
	w.keepFiles("out")
}

// showEveryThread gives each thread only its own file, which is quicker.
func (w *workspace) showEveryThread(flags ...string) {
	for i, thread := range gjson.Get(w.run("report", "in", "--json"), "threads").Array() {
		path := filepath.Join(w.dir, "in", thread.Get("file").Str)
		w.try(append([]string{"show", thread.Get("id").Str, path, "--format", []string{"table", "json"}[i%2]}, flags...)...)
	}
}

// rewriteStrings changes each string of a JSON value, and keeps the rest as it is. A key is given with the key "".
func rewriteStrings(value gjson.Result, key string, change func(key, text string) string) string {
	if value.Type == gjson.String {
		return string(gjson.AppendJSONString(nil, change(key, value.Str)))
	}
	if value.Type != gjson.JSON {
		return value.Raw
	}
	var parts []string
	value.ForEach(func(name, field gjson.Result) bool {
		if value.IsArray() {
			parts = append(parts, rewriteStrings(field, key, change))
		} else {
			parts = append(parts, rewriteStrings(name, "", change)+":"+rewriteStrings(field, name.Str, change))
		}
		return true
	})
	return value.Raw[:1] + strings.Join(parts, ",") + map[bool]string{true: "]", false: "}"}[value.IsArray()]
}

// rewriteFile is rewriteStrings for a document, or for each line of a file.
func rewriteFile(text string, change func(key, text string) string) (changed string) {
	gjson.ForEachLine(text, func(line gjson.Result) bool {
		changed += rewriteStrings(line, "", change) + "\n"
		return true
	})
	return changed
}

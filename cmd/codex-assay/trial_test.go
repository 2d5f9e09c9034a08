package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// trial is one run of the binary.
type trial struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

// newTrial prepares a run in a folder. One that hangs is killed, and so fails.
func newTrial(t *testing.T, dir string, args ...string) *trial {
	limited, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	r := &trial{Cmd: exec.CommandContext(limited, "codex-assay", args...), t: t}
	r.Dir, r.Stdout, r.Stderr, r.Env = dir, &r.stdout, &r.stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0", "TZ=UTC")
	return r
}

func (r *trial) fed(input []byte) *trial {
	r.Stdin = bytes.NewReader(input)
	return r
}

func (r *trial) begin() *trial {
	r.t.Helper()
	if err := r.Start(); err != nil {
		r.t.Fatal(err)
	}
	return r
}

// ends runs it to its end, and checks the exit code, which is -1 after a signal.
func (r *trial) ends(code int) *trial {
	r.t.Helper()
	if r.Process == nil {
		r.begin()
	}
	_ = r.Wait() // the state has the code
	if got := r.ProcessState.ExitCode(); got != code || strings.Contains(r.stderr.String(), "goroutine ") {
		r.t.Fatalf("%q: exit code %d, not %d\n%.2000s%.2000s", r.Args, got, code, &r.stderr, r.get("findings").Raw)
	}
	return r
}

func (r *trial) get(path string) gjson.Result { return gjson.GetBytes(r.stdout.Bytes(), path) }

// finds checks that there is a finding with the code whose file and message, together, hold the words.
func (r *trial) finds(code, words string) *trial {
	r.t.Helper()
	for _, finding := range r.get("findings").Array() {
		if finding.Get("code").Str == code && strings.Contains(finding.Get("file").Str+": "+finding.Get("message").Str, words) {
			return r
		}
	}
	r.t.Fatalf("no %s finding says %q: %.2000s", code, words, r.get("findings").Raw)
	return r
}

func (r *trial) says(words string) {
	r.t.Helper()
	if !strings.Contains(r.stderr.String(), words) {
		r.t.Fatalf("%q: stderr lacks %q: %s", r.Args, words, &r.stderr)
	}
}

func (r *trial) tokens() int64 { return r.get("totals.total_tokens.value").Int() }

// counts checks the total of tokens, and whether it is given as a lower bound.
func (r *trial) counts(tokens int64, partial bool) *trial {
	r.t.Helper()
	if r.tokens() != tokens || r.get("totals.total_tokens.partial").Bool() != partial {
		r.t.Fatalf("%q: total_tokens is %s, not %d with partial %t", r.Args, r.get("totals.total_tokens").Raw, tokens, partial)
	}
	return r
}

// matches checks that the figures, labels, gates and verdict are those of another run.
func (r *trial) matches(clean *trial) *trial {
	r.t.Helper()
	const results = `[verdict,gates.#.[id,status],totals,threads.#.[id,kind,signals],rows,payloads.#.[scenario,signals]].@pretty`
	if got, want := r.get(results).Raw, clean.get(results).Raw; got != want || !clean.get("totals").IsObject() {
		r.t.Fatalf("%q differs from the clean input:\n%.3000s", r.Args, cmp.Diff(want, got))
	}
	return r
}

// tree holds files by their path.
type tree map[string][]byte

// sampleTree reads the files below testdata that match the patterns.
func sampleTree(t *testing.T, patterns ...string) tree {
	t.Helper()
	files, top := tree{}, inRepository(t, "testdata")
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(top, pattern))
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			files[path[len(top)+1:]] = contentOf(t, path)
		}
	}
	return files
}

// sampleFile reads the one file below testdata/recordings that matches.
func sampleFile(t *testing.T, pattern string) []byte {
	t.Helper()
	paths, _ := filepath.Glob(inRepository(t, "testdata/recordings/"+pattern))
	if len(paths) != 1 {
		t.Fatalf("%d files match %s", len(paths), pattern)
	}
	return contentOf(t, paths[0])
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	succeed(t, err)
	return content
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// saved writes the files into a new folder.
func (files tree) saved(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		succeed(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		succeed(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return dir
}

func (files tree) changed(change func([]byte) []byte) tree {
	changed := tree{}
	for name, content := range files {
		changed[name] = change(content)
	}
	return changed
}

func (files tree) report(t *testing.T) *trial {
	return newTrial(t, files.saved(t), "report", "--json", ".")
}

func (files tree) usage(t *testing.T) *trial {
	return newTrial(t, files.saved(t), "usage", "--by", "thread", "--json", ".")
}

// eachValue changes every JSON value of a text, and ends each with a newline.
func eachValue(change func([]byte) []byte) func([]byte) []byte {
	return func(text []byte) (changed []byte) {
		for values := json.NewDecoder(bytes.NewReader(text)); values.More(); {
			var value json.RawMessage
			if err := values.Decode(&value); err != nil {
				panic(err)
			}
			changed = append(append(changed, bytes.TrimSpace(change(value))...), '\n')
		}
		return changed
	}
}

func gzipOf(text []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed) // the level is valid, and memory takes every write
	_, _ = w.Write(text)
	_ = w.Close()
	return out.Bytes()
}

func zstdOf(text []byte) []byte {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)) // the options are valid
	return w.EncodeAll(text, nil)
}

// The recordings that most trials start from.
const (
	shellRollout = "0.116.0-shell/sessions/*"
	otherRollout = "0.177.4-shell/sessions/*"
	shellExecLog = "0.177.4-shell/exec.jsonl"
	serverStream = "0.135.0-rollback/app-server.jsonl"
)

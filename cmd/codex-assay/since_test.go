package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"codex-assay/analyze/evidence"
)

// A fork of 0.98 has no turn ids, so only its parent's file shows where its own work starts.
func TestSinceOpensOnlyWhatItNeeds(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, os.CopyFS(dir, os.DirFS(inRepository(t, "testdata/recordings/0.98.0-fork/sessions"))))
	var whole, since struct {
		Verdict string
		Inputs  []struct{ File string }
		Threads []struct {
			Kind    string
			Signals map[string]evidence.Stored
		}
	}
	runJSON(t, dir, &whole, "report", ".")

	// This one would keep the report from passing, if it were opened.
	unreadable := "rollout-2020-01-01T00-00-00-00000000-0000-7000-8000-000000000000.jsonl"
	succeed(t, os.WriteFile(filepath.Join(dir, unreadable), []byte("\x28\xb5\x2f\xfd cut"), 0o644))
	for _, old := range []string{unreadable, whole.Inputs[0].File} {
		succeed(t, os.Chtimes(filepath.Join(dir, old), time.Time{}, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)))
	}
	runJSON(t, dir, &since, "report", ".", "--since", "2021-01-01")
	if since.Verdict != "pass" || !slices.Equal(since.Inputs, whole.Inputs) {
		t.Fatalf("%s after reading %v", since.Verdict, since.Inputs)
	}
	got, _ := since.Threads[1].Signals["total_tokens"].Figure()
	if want, _ := whole.Threads[1].Signals["total_tokens"].Figure(); since.Threads[1].Kind != "fork" || got != want || got.Value == 0 {
		t.Errorf("the fork has %+v, not %+v", got, want)
	}
}

package main

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"codex-assay/analyze/evidence"
)

// TestRecordingsMatchTheirTruth holds each recording to what the mock provider billed, and to what its script did.
func TestRecordingsMatchTheirTruth(t *testing.T) {
	t.Parallel()
	signalOf := map[string]string{
		"input": "input_tokens", "cached_input": "cached_input_tokens", "output": "output_tokens",
		"reasoning_output": "reasoning_tokens", "compactions": "compaction_count",
	}
	paths, _ := filepath.Glob(inRepository(t, "testdata/recordings/*/truth.json"))
	if len(paths) == 0 {
		t.Fatal("no recording has a truth")
	}
	for _, path := range paths {
		var truth struct {
			Note                        string
			Billed, Recoverable, Counts map[string]float64
		}
		succeed(t, json.Unmarshal(contentOf(t, path), &truth))
		var report struct{ Totals map[string]evidence.Stored }
		runJSON(t, filepath.Dir(path), &report, "report", "sessions")
		for _, wanted := range []map[string]float64{truth.Recoverable, truth.Counts} {
			for key, want := range wanted {
				got, err := report.Totals[cmp.Or(signalOf[key], key)].Figure()
				admitted := !got.Known() || got.Partial()
				hidden := strings.Contains(truth.Note, "Not derivable from the rollouts: "+key)
				lost := truth.Billed[key] > truth.Recoverable[key]
				if err != nil || got.Value != want && (!hidden || !admitted) || lost && !admitted {
					t.Errorf("%s: %s is %+v, not %v", filepath.Base(filepath.Dir(path)), key, got, want)
				}
			}
		}
	}
}

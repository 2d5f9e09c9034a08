package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	assay "codex-assay"
	"codex-assay/analyze/evidence"
)

type listedSignal struct {
	Name, Label string
	Total       string `json:"name_in_totals"`
	Map         []string
}

func listSignals(t *testing.T) []listedSignal {
	var catalogue struct{ Signals []listedSignal }
	runJSON(t, t.TempDir(), &catalogue, "signals")
	return catalogue.Signals
}

// TestWorkedValues holds every computed signal to values that were worked out from two small runs, and differ.
// Each line of an archive's values has a signal, its totals in the folders a and b, and how they come about.
func TestWorkedValues(t *testing.T) {
	t.Parallel()
	unworked := map[string]string{}
	for _, signal := range listSignals(t) {
		if signal.Label != "unobservable" {
			unworked[signal.Name] = signal.Total
		}
	}
	archives, _ := filepath.Glob(inRepository(t, "testdata/worked/*.txtar"))
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		dir := t.TempDir()
		if err != nil || txtar.Write(archive, dir) != nil {
			t.Fatal(path, err)
		}
		var runs [2]struct{ Totals map[string]evidence.Stored }
		runJSON(t, dir, &runs[0], "report", "a")
		runJSON(t, dir, &runs[1], "report", "b")
		for line := range strings.Lines(string(archive.Files[0].Data)) {
			fields := strings.Fields(line)
			if fields[1] == fields[2] {
				t.Errorf("%s has one value in both runs", fields[0])
			}
			for i, run := range runs {
				got := run.Totals[unworked[fields[0]]]
				if got.Value == nil {
					t.Errorf("%s has no value in run %c: %s", fields[0], 'a'+i, got.Reason)
				} else if text := strconv.FormatFloat(*got.Value, 'f', -1, 64); text != fields[1+i] {
					t.Errorf("%s is %s in run %c, not %s", fields[0], text, 'a'+i, fields[1+i])
				}
			}
			delete(unworked, fields[0])
		}
	}
	if len(unworked) > 0 {
		t.Errorf("testdata/worked has no values for %v", slices.Sorted(maps.Keys(unworked)))
	}
}

// TestSignalsCoverTheMaps checks that every subsystem, derivation and name of a map caps some signal.
func TestSignalsCoverTheMaps(t *testing.T) {
	t.Parallel()
	capping := map[string]bool{}
	for _, signal := range listSignals(t) {
		for _, entry := range signal.Map {
			capping[entry] = true
		}
	}
	for name, path := range map[string]string{"ours": "observability-map.json", "original": "../shared/spec/observability-map.json"} {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(inRepository(t, path))
			if name == "original" && err != nil {
				t.Skip("the original map is not part of the repository")
			}
			var m struct {
				Subsystems []struct {
					ID          string
					Derivations []string `json:"stable_derivations"`
				}
				Weak         []struct{ Name string } `json:"weakly_inferred"`
				Unobservable []struct{ Name string }
			}
			if err := json.Unmarshal(text, &m); err != nil || len(m.Subsystems) < 11 || len(m.Weak) < 5 || len(m.Unobservable) < 3 {
				t.Fatal("the map lacks entries", err)
			}
			var entries []string
			for _, subsystem := range m.Subsystems {
				entries = append(append(entries, subsystem.ID), subsystem.Derivations...)
			}
			for _, entry := range append(m.Weak, m.Unobservable...) {
				entries = append(entries, entry.Name)
			}
			if idle := slices.DeleteFunc(entries, func(entry string) bool { return capping[entry] }); len(idle) > 0 {
				t.Errorf("no signal lists %v", idle)
			}
		})
	}
}

func TestSignalsListOnlyEntriesOfTheMap(t *testing.T) {
	t.Parallel()
	ceilings, err := evidence.ParseMap(assay.Map)
	if err != nil {
		t.Fatal(err)
	}
	for _, signal := range listSignals(t) {
		for _, entry := range signal.Map {
			if _, listed := ceilings[entry]; !listed {
				t.Errorf("%s lists %s, which the map lacks", signal.Name, entry)
			}
		}
	}
}

// runJSON runs the binary in a folder, and decodes what it prints with --json.
func runJSON(t *testing.T, dir string, target any, args ...string) {
	t.Helper()
	command := exec.Command("codex-assay", append(args, "--json")...)
	var stderr strings.Builder
	command.Dir, command.Stderr = dir, &stderr
	out, _ := command.Output() // a verdict is no error, and an error leaves no JSON
	if err := json.Unmarshal(out, target); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &stderr)
	}
}

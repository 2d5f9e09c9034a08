package properties_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"codex-assay/analyze"
	"codex-assay/loaders/trace"
)

// The sizes beyond which the input has another decoder, a file is shared among workers, and a line may be skimmed.
const bulkSize, sharedSize, longLine = 4 << 20, 8 << 20, 1 << 20

// outputs returns what usage and report print.
func outputs(t failer, options analyze.Options, folder string) string {
	t.Helper()
	batch := load(t, trace.NeedUsage, options, folder)
	return usageJSON(t, batch, batch.Findings) + reportJSON(t, judge(load(t, trace.NeedAll, options, folder)))
}

func expectSameInEveryMode(t failer, run files, workers ...int) {
	t.Helper()
	folder := run.write(t)
	want := outputs(t, analyze.Options{Thorough: true, Workers: 1}, folder)
	for _, n := range workers {
		expectSame(t, fmt.Sprintf("shortcuts on %d workers change the output", n), want, outputs(t, analyze.Options{Workers: n}, folder))
	}
}

func TestShortcutsAndWorkersChangeNoByte(t *testing.T) {
	forAllRuns(t, func(t *rapid.T, run files) {
		if rapid.Bool().Draw(t, "is cut") {
			run = drawCut(t, run)
		}
		expectSameInEveryMode(t, run, rapid.IntRange(1, 8).Draw(t, "workers"))
	})
}

func allRuns(t failer) files {
	all := files{}
	for i, folder := range runFolders(t) {
		for name, text := range recordingsIn(t, folder) {
			all[fmt.Sprintf("%03d/%s", i, name)] = text
		}
	}
	return all
}

func TestTheDecoderOfLargeInputsChangesNoByte(t *testing.T) {
	t.Parallel()
	small := allRuns(t)
	large := maps.Clone(small)
	large["unrelated.jsonl"] = `{"note":"` + strings.Repeat("x", bulkSize) + `"}`
	expectSame(t, "the output differs",
		outputs(t, analyze.Options{Thorough: true, Workers: 1}, small.write(t)), outputs(t, analyze.Options{Workers: 3}, large.write(t)))
}

// Each kind of recording is joined into one file, with blank space between its lines so that they fall into many blocks.
func TestSharingAFileAmongWorkersChangesNoByte(t *testing.T) {
	t.Parallel()
	runs := allRuns(t)
	for _, kind := range []string{"/rollout-", "/exec.", "/app-server."} {
		var lines []string
		for _, name := range runs.names() {
			if strings.Contains(name, kind) {
				lines = slices.AppendSeq(lines, strings.Lines(runs[name]))
			}
		}
		const head = 10
		gap := strings.Repeat(" ", sharedSize/(len(lines)-head-1)+1) + "\n"
		expectSameInEveryMode(t, files{"joined.jsonl": strings.Join(lines[:head], "") + strings.Join(lines[head:], gap)}, 2, 5)
	}
}

// Any line can be long enough to be judged by its start, since a later version can add a field to it.
func TestSkimmingLongLinesChangesNoByte(t *testing.T) {
	padding := `,"added":"` + strings.Repeat("x", longLine/3) + `"`
	forAllRuns(t, func(t *rapid.T, run files) {
		name := rapid.SampledFrom(run.names()).Draw(t, "file")
		lines := slices.Collect(strings.Lines(run[name]))
		for _, i := range rapid.SliceOfN(rapid.IntRange(1, len(lines)-1), 1, 4).Draw(t, "long lines") {
			if end := strings.LastIndex(lines[i], "}"); i > 3 && end > 0 {
				lines[i] = lines[i][:end] + padding + lines[i][end:]
			}
		}
		expectSameInEveryMode(t, files{name: strings.Join(lines, "")}, 1)
	})
}

package compare

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"testing"

	"codex-assay/analyze"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/gates"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/recording"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

func totalTokens(t *testing.T) *signals.Signal {
	t.Helper()
	loaded, err := policy.Load("", "", false)
	if err != nil {
		t.Fatal(err)
	}
	return loaded.Catalogue.Find(signals.TotalTokens)
}

// run returns a root thread. Runs with one prompt are attempts at one task, and 0 is no prompt.
func run(file string, prompt int, tokens float64) *facts.Thread {
	request := facts.Request{Usage: trace.Usage{Input: int64(tokens)}}
	return &facts.Thread{Pos: trace.Pos{File: file, Line: 1}, Turns: []*facts.Turn{
		{Status: trace.Completed, Prompt: uint64(prompt), Requests: []facts.Request{request}},
	}}
}

func designFor(base, head []*facts.Thread, unpaired bool) *Design {
	runs := func(threads []*facts.Thread) []*Run {
		return newSide("", Input{Batch: &analyze.Batch{Data: signals.Data{Threads: threads}}}).Runs
	}
	return new(designOf(runs(base), runs(head), unpaired))
}

// falseAlarms splits one arm at random, again and again, and counts how often the halves seem to differ.
// A gate with no tolerance must stay below the level. Both directions together can have a true rate just below it,
// so their count is allowed its sampling error; TestExactLevel has none.
func falseAlarms(t *testing.T, arm []float64) {
	const splits = 4000
	signal, random := totalTokens(t), seeded()
	strictest := &policy.Gate{GateSpec: policy.GateSpec{MaxIncrease: &policy.Tolerance{Percent: true}}}
	for _, unpaired := range []bool{false, true} {
		alarms, failures := 0, 0
		for range splits {
			random.Shuffle(len(arm), func(i, j int) { arm[i], arm[j] = arm[j], arm[i] })
			var sides [2][]*facts.Thread
			for i, tokens := range arm {
				sides[i%2] = append(sides[i%2], run(fmt.Sprint(i/2), 0, tokens))
			}
			row := designFor(sides[0], sides[1], unpaired).measure(signal, "")
			if !row.Relative.Tested {
				t.Fatalf("no interval: %+v", row)
			} else if row.Relative.Significant() {
				alarms++
			}
			gate := &Gate{Result: &gates.Result{Gate: strictest}, Row: row}
			if gate.holdInterval(Paired); gate.Status == gates.Failed {
				failures++
			}
		}
		t.Logf("unpaired %v: of %d splits, %d are significant and %d fail the gate", unpaired, splits, alarms, failures)
		if failures == 0 || failures > Alpha*splits || float64(alarms) > Alpha*splits+3*math.Sqrt(splits*Alpha*(1-Alpha)) {
			t.Fail()
		}
	}
}

func TestFalseAlarmsOnGeneratedRuns(t *testing.T) {
	falseAlarms(t, draw(18, shapes(seeded())["tokens"]))
}

func TestFalseAlarmsOnRecordedRuns(t *testing.T) {
	const path = "../../../shared/data/ab/baseline"
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		t.Skip("the third-party data is not beside the repository")
	}
	batch, err := analyze.Load([]string{path}, analyze.Options{Options: recording.Options{Need: trace.NeedUsage}})
	if err != nil {
		t.Fatal(err)
	}
	var arm []float64
	signal := totalTokens(t)
	for _, thread := range batch.Threads {
		arm = append(arm, signal.OfThread(thread).Value)
	}
	falseAlarms(t, arm)
}

// Each task has a luck of its own on each side, which all its attempts share. Taken as pairs, they would count that luck ten times.
func TestAttemptsAreNotIndependentPairs(t *testing.T) {
	const trials, tasks, attempts = 500, 8, 10
	signal, random, alarms := totalTokens(t), seeded(), 0
	for range trials {
		var sides [2][]*facts.Thread
		for i := range 2 * tasks {
			usual := math.Exp(11 + random.NormFloat64())
			for attempt := range attempts {
				sides[i%2] = append(sides[i%2], run(fmt.Sprint(i, "-", attempt), 1+i/2, usual+1000*random.Float64()))
			}
		}
		row := designFor(sides[0], sides[1], false).measure(signal, "")
		if row.Base.N != tasks {
			t.Fatalf("%d pairs, not %d", row.Base.N, tasks)
		} else if row.Relative.Significant() {
			alarms++
		}
	}
	if alarms > trials*Alpha {
		t.Errorf("%d false alarms in %d trials", alarms, trials)
	}
}

func TestAttemptsAtOneTaskAreASample(t *testing.T) {
	for _, headPrompt := range []int{1, 2} {
		var base, head []*facts.Thread
		for i := range 5 {
			base, head = append(base, run(fmt.Sprint("a", i), 1, float64(100+i))), append(head, run(fmt.Sprint("b", i), headPrompt, float64(200+i)))
		}
		d := designFor(base, head, false)
		if row := d.measure(totalTokens(t), ""); d.Method != Attempts || !row.Relative.Significant() || row.Absolute.Change != 100 {
			t.Errorf("prompt %d: %s, %+v", headPrompt, d.Method, row.Absolute)
		}
	}
}

func TestPairing(t *testing.T) {
	bench := func(file, instance string) *facts.Thread {
		thread := run(file, 0, 1)
		thread.Study = &trace.Study{Instance: instance}
		return thread
	}
	type threads = []*facts.Thread
	for name, test := range map[string]struct {
		base, head threads
		want       []string
	}{
		"path before prompt":      {threads{run("a", 1, 1), run("b", 2, 1)}, threads{run("a", 2, 1), run("b", 1, 1)}, []string{"a", "b"}},
		"compressed":              {threads{run("a.jsonl.gz", 0, 1)}, threads{run("a.jsonl.zst", 0, 1)}, []string{"a.jsonl"}},
		"many runs in one file":   {threads{run("all", 1, 1), run("all", 2, 1)}, threads{run("all", 2, 1), run("all", 3, 1)}, []string{"prompt-0000000000000002"}},
		"trial with underscores":  {threads{run("a__b-1__Ab3dEf9/x", 0, 1)}, threads{run("j/a__b-1__zzzzzz0/y", 0, 1)}, []string{"a__b-1"}},
		"no trial's suffix":       {threads{run("a__b-11099/x", 0, 1)}, threads{run("a__b-11100/x", 0, 1)}, nil},
		"attempts at an instance": {threads{bench("1/x", "i"), bench("2/x", "i")}, threads{bench("1/x", "i"), bench("2/x", "i")}, []string{"i"}},
	} {
		var got []string
		for _, task := range designFor(test.base, test.head, false).Pairs {
			got = append(got, task.Name)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: the pairs are %q, not %q", name, got, test.want)
		}
	}
}

package properties_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
)

// drawCut returns the run with one file cut short, at the end of a line or within one. The first lines stay, to know it by.
func drawCut(t *rapid.T, run files) files {
	const kept = 8
	name := rapid.SampledFrom(run.names()).Draw(t, "file to cut")
	lines := slices.Collect(strings.Lines(run[name]))
	lost := rapid.IntRange(1, max(1, len(lines)-kept)).Draw(t, "lines lost")
	torn := lines[len(lines)-lost]
	cut := maps.Clone(run)
	cut[name] = strings.Join(lines[:len(lines)-lost], "") + torn[:rapid.IntRange(0, max(0, len(torn)-2)).Draw(t, "bytes left of the next line")]
	return cut
}

// A file that is cut between two turns is a whole file of fewer turns, so the claim is about each turn that is left.
func TestCuttingAFileNeverStrengthensALabel(t *testing.T) {
	forAllRuns(t, func(t *rapid.T, run files) {
		// Between kinds of recording, a cut can hand the lead to the one that knows more.
		kept := rapid.SampledFrom(run.names()).Draw(t, "file whose kind is kept")
		maps.DeleteFunc(run, func(name, _ string) bool { return name != kept && (!isRollout(name) || !isRollout(kept)) })
		whole, cut := report(t, run.write(t)), report(t, drawCut(t, run).write(t))
		type place struct {
			thread *facts.Thread
			turn   *facts.Turn
		}
		before := map[string]place{}
		for _, thread := range whole.Threads {
			for _, turn := range thread.Turns {
				before[thread.ID+turn.ID] = place{thread, turn}
			}
		}
		for _, thread := range cut.Threads {
			for _, turn := range thread.Turns {
				was, known := before[thread.ID+turn.ID]
				// Where turns have no end event, a message with its usage reads as an answer.
				if !known || turn.Implicit || turn.StatusLabel == evidence.Inferred && turn.End != was.turn.End {
					continue
				}
				for _, signal := range cut.Policy.Catalogue.All {
					if signal.OfTurns() {
						expectNoStronger(t, signal, signal.OfTurn(was.thread, was.turn), signal.OfTurn(thread, turn))
					}
				}
			}
		}
	})
}

func isRollout(name string) bool { return strings.Contains(name, "rollout-") }

func TestAFigureOfACutFileIsTrueOrAdmitsItsLack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		h := drawHistory(t)
		if !h.turnIDs {
			t.Skip("without turn ids, nothing shows that a file was cut after a message")
		}
		r := report(t, drawCut(t, h.files).write(t))
		for i, thread := range r.Threads {
			truth := h.threads[i].truth
			hasAllTurns := r.Total(signals.Turns).Signal.OfThread(thread).Value == truth[signals.Turns]
			for name, want := range truth {
				got := r.Total(name).Signal.OfThread(thread)
				if got.Value > want || got.Value < want && hasAllTurns && got.Known() && !got.Partial() {
					t.Fatalf("%s of %s is %+v, and was %g", name, thread.ID, got, want)
				}
			}
		}
	})
}

func expectNoStronger(t failer, signal *signals.Signal, whole, cut evidence.Figure) {
	t.Helper()
	switch {
	case !cut.Known() || cut.Partial():
	case cut.Label < whole.Label || whole.Partial():
		t.Fatalf("%s was %+v, and is %+v after the cut", signal.Name, whole, cut)
	}
}

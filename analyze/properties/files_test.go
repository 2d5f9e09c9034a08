package properties_test

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"codex-assay/analyze/signals"
	"codex-assay/analyze/summary"
)

// figures lists all that a report says, apart from the places in the input.
func figures(r *summary.Report) string {
	var out strings.Builder
	for _, gate := range r.Gates {
		fmt.Fprintf(&out, "{%s %s},", gate.ID, gate.Status)
	}
	for _, total := range r.Totals {
		fmt.Fprintf(&out, "{%s %+v},", total.Signal.Name, total.Figure)
	}
	for _, thread := range r.Threads {
		fmt.Fprintf(&out, "{%s %s %s %s %+v},", thread.ID, thread.Parent, thread.Kind, thread.Project, thread.Config)
		for _, signal := range r.Policy.Catalogue.Of(signals.Thread) {
			fmt.Fprintf(&out, "{%s %+v},", signal.Name, signal.OfThread(thread))
		}
	}
	return out.String()
}

func TestOrderAndDuplicationOfFilesChangeNothing(t *testing.T) {
	forAllRuns(t, func(t *rapid.T, run files) {
		names := run.names()
		names = append(names, rapid.SliceOfN(rapid.SampledFrom(names), 0, 3).Draw(t, "copies")...)
		shuffled := files{}
		for i, name := range rapid.Permutation(names).Draw(t, "order") {
			shuffled[fmt.Sprintf("%02d/%s", i, path.Base(name))] = run[name]
		}
		folder := shuffled.write(t)
		paths := []string{folder}
		if rapid.Bool().Draw(t, "are named one by one") {
			paths = nil
			for _, name := range rapid.Permutation(shuffled.names()).Draw(t, "order of the paths") {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
		expectSame(t, "the figures differ", figures(report(t, run.write(t))), figures(report(t, paths...)))
	})
}

// An exec log's older copy reads as a killed run of the same thread, which can make a figure partial, but never wrong.
func TestAnOlderCopyOfAFileChangesNoUsage(t *testing.T) {
	forAllRuns(t, func(t *rapid.T, run files) {
		both := files{}
		for name, text := range drawCut(t, run) {
			both["older/"+name], both["whole/"+name] = text, run[name]
		}
		want, got := report(t, run.write(t)), report(t, both.write(t))
		for _, name := range signals.UsageNames {
			if got, want := got.Total(name).Figure, want.Total(name).Figure; got.Value > want.Value || got.Value < want.Value && got.Known() && !got.Partial() {
				t.Fatalf("%s is %+v, not %+v", name, got, want)
			}
		}
	})
}

package behaviour

import (
	"path"

	"github.com/cespare/xxhash/v2"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/shell"
	"codex-assay/loaders/trace"
)

// memory is what the thread has already looked at, so that looking again after a loss of context shows.
type memory struct {
	// breaks counts the compactions and rollbacks so far.
	breaks int32
	// seen holds, for each file shown and each command, the number of breaks before it was last seen.
	seen map[uint64]int32
}

// Break takes in a compaction or a rollback.
func (w *Watcher) Break(at trace.At, rollback bool) {
	w.breaks++
	w.turn.Work.Breaks = append(w.turn.Work.Breaks, facts.Break{Time: at.Time, Line: int32(at.Line), Rollback: rollback})
}

func (w *Watcher) recall(call *facts.Call, line shell.Line, command uint64) {
	if w.seen == nil {
		w.seen = map[uint64]int32{}
	}
	see := func(key uint64) {
		if before, known := w.seen[key]; known && before < w.breaks {
			call.Rediscovery = true
		}
		w.seen[key] = w.breaks
	}
	showsFiles := false
	for file := range line.FilesShown() {
		showsFiles = true
		see(xxhash.Sum64String(file))
		if dir, name := path.Split(file); name == "SKILL.md" && dir != "" {
			w.useSkill(path.Base(dir))
		}
	}
	if !showsFiles && command != 0 {
		see(command)
	}
	call.AfterBreak, call.Untold = w.breaks > 0, line.Opaque
}

// sizeBreaks sizes the context at each break by the requests on either side of it.
func (w *Watcher) sizeBreaks() {
	if w.breaks == 0 {
		return
	}
	var waiting []*facts.Break
	for _, turn := range w.Thread.Turns {
		for i := range turn.Work.Breaks {
			waiting = append(waiting, &turn.Work.Breaks[i])
		}
	}
	var before trace.Measure
	for _, request := range w.Thread.Requests() {
		if request.Lump {
			continue
		}
		for ; len(waiting) > 0 && waiting[0].Line < request.Line; waiting = waiting[1:] {
			waiting[0].Before, waiting[0].After = before, trace.Measured(float64(request.Input), request.Label)
		}
		before = trace.Measured(float64(request.Input), request.Label)
	}
	for _, last := range waiting {
		last.Before = before
	}
}

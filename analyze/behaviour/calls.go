package behaviour

import (
	"cmp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/shell"
	"codex-assay/loaders/trace"
)

type calls struct {
	// byID finds a call again when its result comes, which can be after its turn.
	byID map[uint64]started
	// failing holds the commands whose last run failed.
	failing map[uint64]bool
	touched []touch
}

// touch is a file that a patch names. It was changed if the patch turns out to have been applied.
type touch struct {
	turn *facts.Turn
	file uint64
	call int32
}

type started struct {
	turn    *facts.Turn
	command uint64
	index   int32
	// whole marks a call that was first seen with its result, so that the time between the two is unknown.
	whole bool
}

// Call takes in news of a call. If that starts the call, it returns true, and the parsed line of a command.
func (w *Watcher) Call(at trace.At, event *trace.Call) (line shell.Line, starts bool) {
	key := xxhash.Sum64String(event.ID)
	ref, known := w.byID[key]
	if starts = !known || event.ID == "" || ref.reusedBy(event); starts {
		if event.Tool == "" {
			return line, false
		}
		line, ref = w.start(at, event)
		if w.byID == nil {
			w.byID = map[uint64]started{}
		}
		w.byID[key] = ref
	}
	if event.Ended {
		w.end(at, ref, event)
	}
	return line, starts
}

// reusedBy reports whether a provider that numbers its calls anew in each response has used a finished call's id again.
func (ref started) reusedBy(event *trace.Call) bool {
	return !event.Ended && !ref.whole && ref.turn.Work.Calls[ref.index].OutputBytes >= 0
}

func (w *Watcher) start(at trace.At, event *trace.Call) (line shell.Line, ref started) {
	work := w.turn.Work
	ref = started{turn: w.turn, index: int32(len(work.Calls)), whole: event.Ended}
	call := facts.Call{Kind: event.Kind, Time: at.Time, Line: int32(at.Line), OutputBytes: -1}
	switch event.Kind {
	case trace.ShellCall:
		line = w.Parser.Parse(event.Script, event.Argv)
		call.Name = programName(line.Program())
		if !line.Opaque {
			ref.command = line.Key()
		}
		if w.Local {
			call.Excerpt = trace.Excerpt(cmp.Or(event.Script, strings.Join(event.Argv, " ")))
		}
		w.recall(&call, line, ref.command)
	case trace.PatchCall:
		call.Name = "apply_patch"
		call.Added, call.Removed = countLines(event.Changes)
		for _, change := range event.Changes {
			w.touched = append(w.touched, touch{ref.turn, xxhash.Sum64String(change.Path), ref.index})
		}
	default:
		call.Name, call.Server = trace.Name(event.Tool), trace.Name(event.Server)
	}
	if event.Kind != trace.SearchCall && event.Kind != trace.ScriptCall {
		w.couple()
	}
	work.Calls = append(work.Calls, call)
	return line, ref
}

// Names of commands that have no program to be called by.
const (
	otherProgram    = "(other)"
	notFoundProgram = "(not found)"
)

// programName lets through only what can be the name of a program, since the first word of a broken command can be anything.
func programName(program string) string {
	const longest = 40
	plain := func(r rune) bool {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_' || r == '.' || r == '+'
	}
	if program == "" || len(program) > longest || strings.ContainsFunc(program, func(r rune) bool { return !plain(r) }) {
		return otherProgram
	}
	return trace.Name(program)
}

func (w *Watcher) end(at trace.At, ref started, event *trace.Call) {
	call := &ref.turn.Work.Calls[ref.index]
	if !event.Echo && !event.Output.Absent() {
		call.OutputBytes = max(call.OutputBytes, 0) + int64(max(event.Output.Len()-event.Preamble, 0))
	}
	call.Duration = call.Duration.Better(event.Duration)
	late := ref.turn != w.turn || ref.turn.Status != trace.Unfinished
	if !ref.whole && !late && call.Time != 0 && at.Time >= call.Time {
		call.Span = trace.Measured(float64(at.Time-call.Time)/1000, trace.Inferred)
	}
	outcome := event.Outcome
	if late && event.ExitCode.Value == -1 {
		outcome = trace.Interrupted // Codex shut down what its turn had left running
	}
	decided := call.Outcome != trace.UnknownOutcome
	if outcome == trace.UnknownOutcome || decided && (call.Outcome == trace.Interrupted || call.Label <= event.Label) {
		return
	}
	call.Outcome, call.Label = outcome, event.Label
	call.ExitCode, call.HasExitCode = int32(event.ExitCode.Value), event.ExitCode.Known
	if call.Kind == trace.ShellCall && !decided {
		w.judge(call, ref.command)
	}
}

func (w *Watcher) judge(call *facts.Call, command uint64) {
	const notFound = 127
	if call.ExitCode == notFound {
		call.Name = notFoundProgram
	}
	switch {
	case command == 0:
	case call.Outcome == trace.Errored:
		if w.failing == nil {
			w.failing = map[uint64]bool{}
		}
		call.Repeat, w.failing[command] = w.failing[command], true
	case call.Outcome == trace.Succeeded:
		delete(w.failing, command)
	}
}

// countLines returns the lines that a patch adds and removes. Added is negative if the patch could not be read.
func countLines(changes []trace.Change) (added, removed int32) {
	if len(changes) == 0 {
		return -1, 0
	}
	for _, change := range changes {
		inHunk := false
		for line := range strings.Lines(change.Diff.String()) {
			header := !inHunk && (strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- "))
			switch inHunk = !header; {
			case change.Added || !change.Deleted && !header && line[0] == '+':
				added++
			case change.Deleted || !header && line[0] == '-':
				removed++
			}
		}
	}
	return added, removed
}

// countFiles counts each file once in the thread, in the turn whose patch first changed it.
func (w *Watcher) countFiles() {
	changed := map[uint64]bool{}
	for _, t := range w.touched {
		if work := t.turn.Work; work.Calls[t.call].Outcome == trace.Succeeded && !changed[t.file] {
			changed[t.file] = true
			work.Counts[facts.FilesChanged]++
		}
	}
}

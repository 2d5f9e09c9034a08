package recording

import (
	"cmp"

	"github.com/cespare/xxhash/v2"

	"codex-assay/analyze/behaviour"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/ledger"
	"codex-assay/analyze/rules"
	"codex-assay/loaders/trace"
)

// recorder hands one thread's events to the ledger, the watcher and the checker. The last two are nil if only usage is needed.
type recorder struct {
	options *Options
	thread  *facts.Thread
	// file is where the thread's events now come from.
	file    string
	ledger  ledger.Ledger
	watcher *behaviour.Watcher
	checker *rules.Checker
	printed printed
	turns

	requested, damagedThroughout bool
}

func (r *recorder) Configure(_ trace.At, settings trace.Settings) {
	given := facts.Config{
		Model: settings.Model, Provider: settings.Provider, Tier: settings.Tier, Approval: settings.Approval,
		Sandbox: settings.Sandbox, Personality: settings.Personality, Effort: settings.Effort,
	}
	active := r.thread.Config.Fields()
	for i, field := range given.Fields() {
		if *field == *active[i] {
			*field = *active[i] // the copy that is already fit to keep
		} else {
			*field = trace.Name(*field)
		}
	}
	if settings.Requested {
		if r.requested = true; r.watcher != nil {
			r.watcher.Request(given)
		}
		return
	}
	r.ledger.Configure(given.Model, given.Tier, settings.Upcoming)
	for i, field := range given.Fields() {
		*active[i] = cmp.Or(*field, *active[i])
	}
	if r.thread.Project == "" && settings.Directory != "" {
		r.thread.Project = projectOf(settings.Directory)
	}
}

func (r *recorder) Snapshot(at trace.At, snapshot trace.Snapshot) {
	if r.watcher != nil && !snapshot.Inherited {
		r.watcher.Snapshot(snapshot)
	}
	switch before := len(r.turn.Requests); {
	case !snapshot.HasTotal:
	case snapshot.Inherited:
		r.ledger.Inherit(snapshot)
	default:
		if r.ledger.Snapshot(r.turn, at, snapshot); len(r.turn.Requests) > before {
			r.bill(at)
		}
	}
}

func (r *recorder) Response(at trace.At, response trace.Response) {
	r.ledger.Response(r.turn, at, response)
	r.bill(at)
}

func (r *recorder) bill(at trace.At) {
	r.billed, r.unbilled = true, false
	r.working(at)
}

func (r *recorder) Message(at trace.At, message trace.Message) {
	switch message.Role {
	case trace.Prompt:
		// A prompt tells a task, and a copy of a turn that has no id.
		if r.turn.Prompt == 0 && (r.started <= 1 || !r.turn.Named()) {
			r.turn.Prompt = xxhash.Sum64String(message.Text.String())
		}
	case trace.Assistant, trace.Reasoning:
		r.working(at)
	case trace.Instruction:
	}
	if r.watcher != nil {
		r.watcher.Message(message)
	}
}

func (r *recorder) Call(at trace.At, event *trace.Call) {
	if r.watcher == nil {
		return
	}
	r.working(at)
	if line, starts := r.watcher.Call(at, event); starts {
		r.checker.Begin(at, event, line)
	}
	if event.Ended {
		r.checker.End(at, event)
		r.printed.look(event, trace.Pos{File: r.file, Line: at.Line})
	}
}

func (r *recorder) Mark(at trace.At, mark trace.Mark) {
	switch turn := r.turn; mark.Kind {
	case trace.Acted, trace.Answered:
		r.answered, r.unbilled = mark.Kind == trace.Answered, r.billed
		r.ledger.Prompted()
	case trace.CompactedRemotely:
		r.ledger.RemoteCompaction(turn)
		fallthrough
	case trace.Compacted:
		turn.Compactions++
		r.breakContext(at, false)
	case trace.RolledBack:
		turn.Rollbacks++
		r.breakContext(at, true)
	case trace.Spawned:
		turn.Spawns++
	case trace.Reviewing:
		turn.Review = true
	case trace.Guarded:
		turn.Guarded = true
	case trace.Damaged:
		turn.Damaged, r.damagedThroughout = true, r.damagedThroughout || mark.Name == trace.Throughout
		r.ledger.Damage(turn)
	case trace.Unrecorded:
		r.thread.Unknown = mark.Name
	default:
		if r.watcher != nil {
			r.markWork(mark)
		}
	}
}

func (r *recorder) markWork(mark trace.Mark) {
	switch mark.Kind {
	case trace.CallsHidden:
		r.turn.Work.CallsHidden = true
	case trace.SkillListed:
		r.watcher.ListSkill(mark.Name)
	case trace.Probed:
		r.watcher.Probe(mark.Label)
	default:
	}
}

func (r *recorder) breakContext(at trace.At, rollback bool) {
	if r.ledger.Break(); r.watcher != nil {
		r.watcher.Break(at, rollback)
	}
}

func (r *recorder) Close(coverage trace.Coverage) {
	thread := r.thread
	r.leave()
	r.ledger.Close()
	if r.watcher != nil {
		r.checker.Close(thread.Kind)
		r.watcher.Close()
	}
	if thread.Coverage = coverage; r.requested {
		thread.Coverage[trace.Requested] = trace.Observed
	}
	thread.Turns[0].Continues = thread.History == trace.Continued && r.ledger.Inherits()
	for _, turn := range thread.Turns {
		if turn.Status == trace.Unfinished && !turn.Implicit && !recordsInterrupts(thread) {
			turn.StatusLabel = trace.Unobservable
		}
		if r.damagedThroughout {
			turn.Damaged, turn.Gap = true, cmp.Or(turn.Gap, "events of the run were dropped before they were recorded")
		}
	}
	if thread.ID == "" {
		thread.ID, thread.Anonymous = anonymousID(thread), true
	}
}

// recordsInterrupts reports whether a turn with no end is known not to have been interrupted.
func recordsInterrupts(thread *facts.Thread) bool {
	return thread.Format != trace.BareRollout && thread.Format != trace.HookLog && !thread.Format.IsExec()
}

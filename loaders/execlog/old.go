package execlog

import (
	"strings"

	"codex-assay/loaders/trace"
)

// oldKeys are those of a log up to 0.42: a line of settings, one with the prompt, and then protocol events.
type oldKeys struct {
	Model     string     `json:"model"`
	Provider  string     `json:"provider"`
	Approval  string     `json:"approval"`
	Sandbox   string     `json:"sandbox"`
	Effort    string     `json:"reasoning effort"`
	Directory string     `json:"workdir"`
	Prompt    trace.Text `json:"prompt"`
	Message   trace.Text `json:"msg"`
}

func (k *oldKeys) isSettings() bool { return k.Model != "" && k.Directory != "" && k.Approval != "" }

func (e *event) isOld() bool {
	return e.Type == "" && (e.isSettings() || !e.Prompt.Absent() || e.Message.Starts('{'))
}

// applyOld treats each process as a thread, since these logs name none.
func (r *reader) applyOld(at trace.At, e *entry) error {
	keys := &e.event.oldKeys
	if keys.isSettings() || r.thread == nil {
		coverage := trace.EventStream.Best().With(trace.Inferred, trace.TurnEnds).
			With(trace.Unobservable, trace.Requested, trace.Instructions, trace.Probes, trace.Compactions)
		if at.Time != 0 {
			coverage[trace.Timestamps] = trace.Inferred
		}
		r.start(trace.Identity{Format: trace.EventStream, Line: at.Line}, coverage)
		r.thread.Endless = true
	}
	switch {
	case keys.isSettings():
		sandbox, _, _ := strings.Cut(keys.Sandbox, " ") // its writable folders follow
		r.thread.Configure(at, trace.Settings{
			Model: keys.Model, Provider: keys.Provider, Approval: keys.Approval, Sandbox: sandbox, Effort: keys.Effort,
			Directory: keys.Directory,
		})
	case !keys.Prompt.Absent():
		r.prompt = strings.Clone(keys.Prompt.String())
	default:
		if err := e.wrapped.Apply(r.thread, at); err != nil || !e.wrapped.Starts() || r.prompt == "" {
			return err
		}
		r.thread.Prompt(at, trace.Plain(r.prompt))
		r.prompt = ""
	}
	return nil
}

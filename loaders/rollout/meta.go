package rollout

import (
	"cmp"

	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// The versions at which the recording of forks changed.
const (
	firstFork     = 80
	firstForkLink = 93
	firstTurnID   = 101
)

type sessionMeta struct {
	ID          string     `json:"id"`
	ForkedFrom  string     `json:"forked_from_id"`
	Parent      string     `json:"parent_thread_id"`
	Version     string     `json:"cli_version"`
	Directory   string     `json:"cwd"`
	Provider    string     `json:"model_provider"`
	Source      trace.Text `json:"source"`
	HistoryMode string     `json:"history_mode"`
	OwnOrdinal  int64      `json:"subagent_history_start_ordinal"`
	Base        *struct {
		Thread string `json:"thread_id"`
	} `json:"history_base"`
}

// Apply does nothing: the reader decides whether such a line starts a thread.
func (*sessionMeta) Apply(*protocol.Thread, trace.At) error { return nil }

func (m *sessionMeta) identity() trace.Identity {
	identity := trace.Identity{ID: m.ID, Version: m.Version, Format: trace.LegacyRollout}
	identity.Kind, identity.Parent, identity.Guardian = protocol.ReadSource(m.Source)
	identity.Parent = cmp.Or(identity.Parent, m.Parent, m.ForkedFrom)
	if identity.Kind == trace.Root && m.ForkedFrom != "" {
		identity.Kind = trace.Fork
	}
	if m.HistoryMode == "paginated" {
		identity.Format = trace.PaginatedRollout
	}
	return identity
}

// reverts reports whether the file goes on from an earlier point of its own thread.
func (m *sessionMeta) reverts() bool {
	return m.Base != nil && (m.ForkedFrom == "" || m.Base.Thread == m.ID)
}

// coverage is what the file is sure to record. Its events can show that it records more.
func coverage(format trace.Format, minor int) trace.Coverage {
	const firstTimelyCall, firstToolEnd, firstTurnError = 66, 130, 146
	covered := format.Best()
	if minor < firstTurnError {
		covered[trace.TurnEnds] = trace.Inferred
	}
	if format != trace.LegacyRollout {
		return covered
	}
	covered = covered.With(trace.Inferred, trace.ShellOutcomes, trace.ShellTimes)
	if minor < firstToolEnd {
		covered = covered.With(trace.Inferred, trace.PatchOutcomes, trace.MCPOutcomes, trace.MCPTimes)
	}
	if minor > 0 && minor < firstTimelyCall {
		covered[trace.MCPTimes] = trace.Unobservable
	}
	return covered
}

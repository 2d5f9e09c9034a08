package exchange

import (
	"codex-assay/analyze/facts"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

func threadRow(t *facts.Thread) *tables.Thread {
	return &tables.Thread{
		ThreadID: t.ID, ParentID: t.Parent, Kind: t.Kind.String(), Project: t.Project, Started: tables.Time(t.Start()),
		Model: t.Config.Model, Provider: t.Config.Provider, Tier: t.Config.Tier, Approval: t.Config.Approval,
		Sandbox: t.Config.Sandbox, Personality: t.Config.Personality, Effort: t.Config.Effort,
		Version: t.Version, Format: t.Format.String(), Place: placeOf(t.Pos), Study: t.Study, Skills: t.Skills,
		Guardian: t.Guardian, Anonymous: t.Anonymous, Continued: t.History == trace.Continued, Filtered: t.Filtered,
		Unknown: t.Unknown, Coverage: tables.Coverage(t.Coverage),
	}
}

func (m *importer) addThread(row *tables.Thread) error {
	thread := &facts.Thread{
		ID: row.ThreadID, Parent: row.ParentID, Kind: parse(m, trace.ParseKind, row.Kind), Project: row.Project,
		Config: facts.Config{
			Model: row.Model, Provider: row.Provider, Tier: row.Tier, Approval: row.Approval,
			Sandbox: row.Sandbox, Personality: row.Personality, Effort: row.Effort,
		},
		Version: row.Version, Format: parse(m, trace.ParseFormat, row.Format), Pos: posOf(row.Place), Study: row.Study, Skills: row.Skills,
		Guardian: row.Guardian, Anonymous: row.Anonymous, Filtered: row.Filtered, Imported: true,
		Unknown: row.Unknown, Coverage: trace.Coverage(row.Coverage),
	}
	if row.Continued {
		thread.History = trace.Continued
	}
	if row.Fork != nil {
		thread.Trim = m.trimOf(row.Fork)
	}
	m.require(thread.ID != "" && m.byID[thread.ID] == nil, "a thread has no id of its own")
	m.Threads, m.byID[thread.ID] = append(m.Threads, thread), thread
	return m.err
}

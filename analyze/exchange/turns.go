package exchange

import (
	"cmp"
	"fmt"
	"strconv"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

func turnRow(t placed) *tables.Turn {
	row := &tables.Turn{
		InTurn: t.in, TurnID: t.ID, Started: tables.Time(t.Start), Ended: tables.Time(t.End), Place: placeOf(t.Pos),
		Status: t.Status.String(), StatusLabel: t.StatusLabel.String(),
		Implicit: t.Implicit, Review: t.Review, Guarded: t.Guarded, ChildMissing: t.ChildMissing, Damaged: t.Damaged,
		Cut: t.Cut, Doubtful: t.Doubtful, Continues: t.Continues, Gap: t.Gap, Unreconciled: t.Unreconciled,
		Spawns: int64(t.Spawns), Guardians: int64(t.Guardians), Compactions: int64(t.Compactions), Rollbacks: int64(t.Rollbacks),
	}
	row.Duration, row.DurationLabel = measureCells(t.Duration)
	row.FirstToken, row.FirstTokenLabel = measureCells(t.FirstToken)
	if t.Prompt != 0 {
		row.PromptHash = fmt.Sprintf("%016x", t.Prompt)
	}
	if !t.thread.Filtered {
		row.Unsettled = recordedRequests(t.Turn, t.Unsettled)
	}
	if t.Work == nil {
		return row
	}
	if row.Skills, row.CallsHidden = t.Work.Skills, t.Work.CallsHidden; t.Work.File != t.Pos.File {
		row.CallsFile = t.Work.File
	}
	row.FilesChanged = int64(t.Work.Counts[facts.FilesChanged])
	for _, b := range t.Work.Breaks {
		cell := tables.Break{Time: tables.Time(b.Time), Line: b.Line, Rollback: b.Rollback}
		cell.Before, cell.BeforeLabel = measureCells(b.Before)
		cell.After, cell.AfterLabel = measureCells(b.After)
		row.Breaks = append(row.Breaks, cell)
	}
	return row
}

func (m *importer) addTurn(row *tables.Turn) error {
	thread := m.byID[row.ThreadID]
	if m.require(thread != nil && valueOr(row.TurnNumber, int64(0)) == int64(len(thread.Turns)+1), "a turn is not the next of a thread") {
		thread.Turns = append(thread.Turns, m.turnOf(row))
	}
	return m.err
}

func (m *importer) turnOf(row *tables.Turn) *facts.Turn {
	turn := &facts.Turn{
		ID: row.TurnID, Start: int64(row.Started), End: int64(row.Ended), Pos: posOf(row.Place),
		Status: parse(m, trace.ParseStatus, row.Status), StatusLabel: parse(m, trace.ParseLabel, row.StatusLabel),
		Implicit: row.Implicit, Review: row.Review, Guarded: row.Guarded, ChildMissing: row.ChildMissing, Damaged: row.Damaged,
		Cut: row.Cut, Doubtful: row.Doubtful, Continues: row.Continues, Gap: row.Gap, Unreconciled: row.Unreconciled,
		Spawns: int32(row.Spawns), Guardians: int32(row.Guardians), Compactions: int32(row.Compactions), Rollbacks: int32(row.Rollbacks),
		Duration: m.measure(row.Duration, row.DurationLabel), FirstToken: m.measure(row.FirstToken, row.FirstTokenLabel),
		Unsettled: m.requestsOf(row.Unsettled),
	}
	if row.PromptHash != "" {
		var err error
		turn.Prompt, err = strconv.ParseUint(row.PromptHash, 16, 64)
		m.require(err == nil, "a prompt's hash does not parse")
	}
	if m.need == trace.NeedUsage {
		return turn
	}
	turn.Work = &facts.Work{File: cmp.Or(row.CallsFile, row.File), CallsHidden: row.CallsHidden, Skills: row.Skills, Rules: m.noResults}
	turn.Work.Counts[facts.FilesChanged] = int32(row.FilesChanged)
	for _, b := range row.Breaks {
		turn.Work.Breaks = append(turn.Work.Breaks, facts.Break{
			Time: int64(b.Time), Line: b.Line, Rollback: b.Rollback, Before: m.measure(b.Before, b.BeforeLabel), After: m.measure(b.After, b.AfterLabel),
		})
	}
	figures, places := row.Figures, m.turnSignals
	held := figures.Holds(len(places))
	turn.Stored = func(signal string) (evidence.Figure, bool) {
		if i, exported := places[signal]; exported && held {
			return figureAt(&figures, i), true
		}
		return evidence.Figure{}, false
	}
	turn.Work.ImportedRules = &facts.ImportedRules{Stored: turn.Stored}
	return turn
}

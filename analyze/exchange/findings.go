package exchange

import (
	"strings"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/lineage"
	"codex-assay/analyze/rules"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

// violationPrefix starts the code of every finding that a rule was broken.
var violationPrefix = signals.ViolationCode(&rules.Rule{})

func findingRow(finding trace.Finding, in tables.InTurn) *tables.Finding {
	return &tables.Finding{Code: finding.Code, Message: finding.Message, Count: int64(max(finding.Count, 1)), InTurn: in, Place: placeOf(finding.Pos)}
}

func findingOf(row *tables.Finding) trace.Finding {
	finding := trace.Found(row.Code, posOf(row.Place), row.Message)
	if row.Count > 1 {
		finding.Count = int(row.Count)
	}
	return finding
}

func (m *importer) addFinding(row *tables.Finding) error {
	switch all := m.need == trace.NeedAll; {
	case row.TurnNumber == nil && (all || !row.Document):
		m.Findings = append(m.Findings, facts.FileFinding{Finding: findingOf(row), Thread: row.ThreadID, Document: row.Document})
	case all:
		if _, turn := m.find(row.InTurn); turn != nil {
			m.addToTurn(turn, row)
		}
	}
	return m.err
}

// addToTurn leaves out the findings that are made anew from the turn, and those of rules that the reader's policy lacks.
func (m *importer) addToTurn(turn *facts.Turn, row *tables.Finding) {
	switch work := turn.Work; {
	case m.sharedRules[row.Code]:
		work.ImportedRules.Violations = append(work.ImportedRules.Violations, findingOf(row))
	case row.Code != lineage.MissingChild && row.Code != signals.Unreconciled && !strings.HasPrefix(row.Code, violationPrefix):
		work.Findings = append(work.Findings, findingOf(row))
	}
}

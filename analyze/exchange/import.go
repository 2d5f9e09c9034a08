package exchange

import (
	"errors"
	"fmt"
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/rules"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

// Imported is one export, as facts. Its threads are recordings, which lineage has yet to settle against all others.
type Imported struct {
	Threads []*facts.Thread
	Loose
	// name is that of its files.
	name string
}

type importer struct {
	*Imported
	export tables.Export
	need   trace.Need
	byID   map[string]*facts.Thread
	// turnSignals gives the place of each signal among a turn's figures.
	turnSignals map[string]int
	// sharedRules holds the violation code of each rule that the export and the reader's policy both have.
	sharedRules map[string]bool
	// noResults gives every turn as many results as the policy has rules, all empty.
	noResults []facts.RuleResult
	billing   *facts.Billing
	// err is the first thing that was wrong with a row.
	err error
}

// Import reads an export. For usage, it reads only the tables and columns that usage needs.
func Import(export tables.Export, need trace.Need, policyRules []*rules.Rule) (*Imported, error) {
	threads := export[tables.Threads]
	m := &importer{
		Imported: &Imported{Loose: Loose{Gap: threads.Gap}, name: threads.PartName()}, export: export, need: need,
		byID: map[string]*facts.Thread{}, turnSignals: map[string]int{}, sharedRules: map[string]bool{},
		noResults: make([]facts.RuleResult, len(policyRules)),
	}
	var stored []string
	if need == trace.NeedAll {
		stored = export[tables.Turns].Signals
	}
	for i, name := range stored {
		m.turnSignals[name] = i
	}
	for _, rule := range policyRules {
		signal := signals.Signal{Name: rule.Signal, Digest: rule.Digest}
		m.sharedRules[signals.ViolationCode(rule)] = slices.Contains(stored, signal.StoredName())
	}
	steps := []func() error{
		reading(m, tables.Threads, nil, m.addThread), reading(m, tables.Turns, stored, m.addTurn), m.checkTurns,
		reading(m, tables.Requests, tables.Tokens, m.addRequest), reading(m, tables.Findings, nil, m.addFinding),
	}
	if need == trace.NeedAll {
		steps = append(steps, reading(m, tables.Calls, tables.NamesOf(tables.CallSignals), m.addCall),
			reading(m, tables.Payloads, export[tables.Payloads].Signals, m.addPayload), reading(m, tables.Audits, nil, m.addAudit))
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return m.Imported, nil
}

func reading[R any, P tables.Row[R]](m *importer, table tables.Name, signals []string, add func(P) error) func() error {
	return func() error { return tables.Read(m.export[table], m.need, signals, add) }
}

func (m *importer) checkTurns() error {
	if slices.ContainsFunc(m.Threads, func(t *facts.Thread) bool { return len(t.Turns) == 0 }) {
		return m.export[tables.Turns].Damaged(errors.New("a thread has no turn"))
	}
	return nil
}

func (m *importer) addAudit(row *tables.Audit) error {
	m.Audits = append(m.Audits, facts.Audit{Signal: row.Signal, Key: row.Item, Count: int(row.Count), Pos: posOf(row.Place)})
	return nil
}

// find returns the turn that a row belongs to, or nil with m.err set.
func (m *importer) find(in tables.InTurn) (*facts.Thread, *facts.Turn) {
	thread, number := m.byID[in.ThreadID], valueOr(in.TurnNumber, int64(0))
	if !m.require(thread != nil && number >= 1 && number <= int64(len(thread.Turns)), "a row names a turn that the export lacks") {
		return nil, nil
	}
	return thread, thread.Turns[number-1]
}

func (m *importer) require(condition bool, otherwise string) bool {
	if !condition && m.err == nil {
		m.err = errors.New(otherwise)
	}
	return condition
}

func parse[T any](m *importer, lookup func(string) (T, bool), name string) T {
	value, known := lookup(name)
	if !known {
		m.require(false, fmt.Sprintf("this release does not know the value %q", trace.Name(name)))
	}
	return value
}

func (m *importer) measure(value *float64, label string) trace.Measure {
	if value == nil {
		return trace.Measure{}
	}
	return trace.Measured(*value, parse(m, trace.ParseLabel, label))
}

package analyze

import (
	"codex-assay/analyze/exchange"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/rules"
	"codex-assay/analyze/signals"
	"codex-assay/loaders"
	"codex-assay/loaders/input"
	"codex-assay/loaders/parallel"
	"codex-assay/loaders/tables"
	"codex-assay/loaders/trace"
)

// Tables returns the batch as the tables of one export.
func (b *Batch) Tables(catalogue *signals.Catalogue, policyRules []*rules.Rule) ([]*tables.Table, error) {
	return exchange.Export(&b.Data, b.fileFindings, catalogue, func(turn *facts.Turn) []trace.Finding { return appendFindings(nil, turn, policyRules) })
}

// readExports adds the threads of the exports among the sources to the recordings. Other Parquet files become unrelated ones.
func (l *loading) readExports(sources []*loaders.Source) error {
	var files []*input.File
	for _, source := range sources {
		if source.Kind == loaders.Export {
			files = append(files, source.File)
		}
	}
	gathered, err := tables.Gather(files)
	if err != nil {
		return err
	}
	for _, source := range sources {
		if gathered.Foreign[source.File] {
			source.Kind = loaders.Unrelated
		}
	}
	l.Findings = append(l.Findings, gathered.Findings...)
	l.imports = make([]*exchange.Imported, len(gathered.Exports))
	failures := make([]error, len(l.imports))
	parallel.Each(len(l.imports), func(i int) { l.imports[i], failures[i] = exchange.Import(gathered.Exports[i], l.Need, l.Rules) })
	for i, imported := range l.imports {
		if failures[i] != nil {
			return failures[i]
		}
		l.recordings = append(l.recordings, imported.Threads...)
	}
	return nil
}

// mergeExports adds what the exports hold beside their threads. The findings so far must be those of no turn.
func (l *loading) mergeExports(threadIn map[string]string) {
	documents := map[string]bool{}
	for _, source := range l.Sources {
		if source.Kind == loaders.Payload || source.Kind == loaders.Job {
			documents[source.Name] = true
		}
	}
	all := exchange.Loose{Scenarios: l.Scenarios, Audits: l.Audits, Gap: l.Untimed}
	for _, finding := range l.Findings {
		all.Findings = append(all.Findings, facts.FileFinding{Finding: finding, Thread: threadIn[finding.File], Document: documents[finding.File]})
	}
	all.Merge(l.imports)
	l.Scenarios, l.Audits, l.Untimed, l.fileFindings, l.Findings = all.Scenarios, all.Audits, all.Gap, all.Findings, l.Findings[:0]
	for _, finding := range all.Findings {
		l.Findings = append(l.Findings, finding.Finding)
	}
}

// firstThreads returns the id of the first thread of each file that is not an export.
func firstThreads(recordings []*facts.Thread) map[string]string {
	ids := make(map[string]string, len(recordings))
	for _, recording := range recordings {
		if !recording.Imported && ids[recording.Pos.File] == "" {
			ids[recording.Pos.File] = recording.ID
		}
	}
	return ids
}

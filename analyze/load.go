// Package analyze drives the one pass over the input: find, read, settle lineage, filter. What it returns holds no recorded text.
package analyze

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"codex-assay/analyze/exchange"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/jobs"
	"codex-assay/analyze/lineage"
	"codex-assay/analyze/payloads"
	"codex-assay/analyze/recording"
	"codex-assay/analyze/signals"
	"codex-assay/loaders"
	"codex-assay/loaders/input"
	"codex-assay/loaders/trace"
)

// Options says what to read, and how.
type Options struct {
	recording.Options
	Filter Filter
	Stdin  io.Reader
	// Output is the file that the process prints to, or nil.
	Output fs.FileInfo
	// Workers defaults to the number of cores.
	Workers int
	// Thorough turns every shortcut off.
	Thorough bool
	Progress func(done, total int64)
	// RunningJob is the id of the job that this process is. It cannot have a result yet.
	RunningJob string
}

// Batch is all that was read.
type Batch struct {
	signals.Data
	Filter Filter
	// Sources lists the artifacts by name.
	Sources []*loaders.Source
	// Stale counts the files that --since left unopened.
	Stale int
	// Local says that turns, calls and findings hold excerpts.
	Local bool

	// fileFindings holds those of the findings that belong to no turn.
	fileFindings []facts.FileFinding
}

// Load reads the files below the paths, or the Codex homes if there are none.
func Load(paths []string, options Options) (*Batch, error) {
	listing, err := input.Find(paths, options.Stdin)
	if err != nil {
		return nil, err
	}
	l := &loading{Options: options, Batch: &Batch{Filter: options.Filter, Local: options.Local}}
	l.Findings = listing.Findings
	sources := l.read(listing.Files, options.Filter.Since)
	if err := l.readExports(sources); err != nil {
		return nil, err
	}
	l.readAncestors(sources)
	l.readDocuments(sources)
	if err := l.account(listing, sources, len(paths) == 0); err != nil {
		return nil, err
	}
	threadIn := firstThreads(l.recordings)
	forest := lineage.Settle(l.recordings)
	l.Findings = append(l.Findings, forest.Findings...)
	l.Threads, l.Untimed = options.Filter.apply(forest.Threads)
	l.mergeExports(threadIn)
	l.collect(options.Rules)
	return l.Batch, nil
}

type loading struct {
	Options
	*Batch
	recordings []*facts.Thread
	imports    []*exchange.Imported
}

func (l *loading) read(files []*input.File, since int64) []*loaders.Source {
	var guard sync.Mutex
	sinks := make(map[*input.File]*recording.File, len(files))
	sources := loaders.Read(files, loaders.Options{
		Need: l.Need, Since: since, Workers: cmp.Or(l.Workers, runtime.GOMAXPROCS(0)), Thorough: l.Thorough, Progress: l.Progress,
		Output: l.Output,
		Sink: func(file *input.File) trace.Sink {
			sink := recording.NewFile(file.Name, &l.Options.Options)
			guard.Lock()
			defer guard.Unlock()
			sinks[file] = sink
			return sink
		},
	})
	for _, source := range sources {
		if sink := sinks[source.File]; sink != nil {
			l.recordings, l.Findings = append(l.recordings, sink.Threads...), append(l.Findings, sink.Findings...)
		}
		l.Findings = append(l.Findings, source.Findings...)
		for _, tally := range source.Tallies {
			l.Audits = append(l.Audits, facts.Audit(tally))
		}
	}
	return sources
}

// readAncestors reads, of the files that --since left unopened, those that show where a fork's own work starts.
func (l *loading) readAncestors(sources []*loaders.Source) {
	for l.Options.Filter.Since != 0 {
		wanted := lineage.Wanted(l.recordings)
		var files []*input.File
		var places []int
		for i, source := range sources {
			if source.Stale && slices.ContainsFunc(wanted, func(id string) bool { return strings.Contains(source.Relative, id) }) {
				files, places = append(files, source.File), append(places, i)
			}
		}
		if len(files) == 0 {
			return
		}
		for i, source := range l.read(files, 0) {
			sources[places[i]] = source
		}
	}
}

// readDocuments reads the artifacts that are not streamed.
func (l *loading) readDocuments(sources []*loaders.Source) {
	byKind := map[loaders.Kind][]*input.File{}
	for _, source := range sources {
		if !source.Stale && !source.Own {
			byKind[source.Kind] = append(byKind[source.Kind], source.File)
		}
	}
	if l.Need == trace.NeedAll {
		scenarios, used, findings := payloads.Load(byKind[loaders.Payload], byKind[loaders.Unrelated])
		items, jobFindings := jobs.Audit(byKind[loaders.Job], l.RunningJob)
		l.Scenarios, l.Audits, l.Findings = scenarios, append(l.Audits, items...), slices.Concat(l.Findings, findings, jobFindings)
		isPayload := map[*input.File]bool{}
		for _, file := range used {
			isPayload[file] = true
		}
		for _, source := range sources {
			if isPayload[source.File] {
				source.Kind = loaders.Payload
			}
		}
	}
}

// account lists what was read, and refuses a path that gave nothing. Of the default homes, one with an artifact is enough.
func (l *loading) account(listing *input.Listing, sources []*loaders.Source, homes bool) error {
	fruitful := slices.Clone(listing.Covered)
	for _, source := range sources {
		switch {
		case source.Stale:
			l.Stale++
		case source.Kind == loaders.Unrelated:
			continue
		default:
			l.Sources = append(l.Sources, source)
		}
		fruitful[source.Given] = true
	}
	barren := slices.Index(fruitful, false)
	if barren < 0 || homes && len(l.Sources)+l.Stale > 0 {
		return nil
	}
	cause := ""
	if homes {
		cause = "\nof a Codex home, only sessions/ and archived_sessions/ are read"
	}
	if i := slices.IndexFunc(l.Findings, func(f trace.Finding) bool { return f.Code == trace.UnreadFile || f.Code == trace.PassedOver }); i >= 0 {
		cause = fmt.Sprintf("\n%s: %s", l.Findings[i].Pos, l.Findings[i].Message)
	}
	return fmt.Errorf("no artifact found in %s; looked for %s%s", listing.Roots[barren], loaders.LookedFor, cause)
}

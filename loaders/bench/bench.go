// Package bench reads what a run folder of the Codex testing bench holds beside its event stream.
// The bench's own derived files are passed over: every figure comes from the raw events.
package bench

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"codex-assay/loaders/input"
	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// Names of the files of a run.
const (
	manifestName    = "manifest.json"
	eventsName      = "raw-agent-events.jsonl"
	probesName      = "codex-probe-events.jsonl"
	diagnosticsName = "raw-diagnostics.jsonl"
)

// Run is one attempt at one task.
type Run struct {
	// Files lists what was read of it beside the stream.
	Files    []*input.File
	Findings []trace.Finding

	manifest manifest
	probes   []protocol.Probe
	lost     bool
	prepared bool
}

type manifest struct {
	trace.Study
	Schema      string `json:"schema_version"`
	Model       string `json:"model"`
	Provider    string `json:"provider"`
	Personality string `json:"personality_mode"`
}

// Runs returns the run of each event stream, and the runs whose stream is not there, by their manifest.
func Runs(files []*input.File) (byStream, streamless map[*input.File]*Run) {
	byStream, streamless = map[*input.File]*Run{}, map[*input.File]*Run{}
	named := map[string]*input.File{}
	for _, file := range files {
		if name := plainName(file); name == manifestName || name == eventsName || name == probesName || name == diagnosticsName {
			named[filepath.Join(filepath.Dir(file.Path), name)] = file
		}
	}
	streamed := map[*input.File]bool{}
	for path, file := range named {
		if plainName(file) != eventsName {
			continue
		}
		attempt, run := filepath.Dir(path), &Run{}
		described := cmp.Or(named[filepath.Join(attempt, manifestName)], named[filepath.Join(filepath.Dir(attempt), manifestName)])
		streamed[described] = run.readManifest(described)
		run.readDiagnostics(named[filepath.Join(attempt, diagnosticsName)])
		run.readProbes(named[filepath.Join(attempt, probesName)])
		byStream[file] = run
	}
	for _, file := range named {
		if run := (&Run{}); plainName(file) == manifestName && !streamed[file] && run.readManifest(file) {
			streamless[file] = run
		}
	}
	return byStream, streamless
}

func plainName(file *input.File) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(file.Path), ".gz"), ".zst")
}

func (r *Run) read(file *input.File) []byte {
	if file == nil {
		return nil
	}
	text, err := file.ReadText()
	if err != nil {
		r.Findings = append(r.Findings, file.Unread(1, err))
	}
	return text
}

func (r *Run) readManifest(file *input.File) bool {
	text := r.read(file)
	if !bytes.Contains(text, []byte(`"codex-bench.`)) {
		return false
	}
	r.Files = append(r.Files, file)
	if err := jsonl.Decode(text, &r.manifest); err != nil {
		r.Findings = append(r.Findings, trace.Found(trace.UnreadFile, file.At(1), "the bench manifest could not be read: "+jsonl.Explain(err)))
		return false
	}
	return strings.HasPrefix(r.manifest.Schema, "codex-bench.")
}

func (r *Run) readDiagnostics(file *input.File) {
	number := 0
	for line := range bytes.Lines(r.read(file)) {
		var diagnostic struct {
			Kind string `json:"kind"`
		}
		if number++; bytes.Contains(line, []byte("lagged")) && jsonl.Decode(line, &diagnostic) == nil && diagnostic.Kind == "lagged" {
			r.lost = true
			r.Findings = append(r.Findings, trace.Found(trace.DamagedLine, file.At(number), "the bench fell behind and dropped events of this run"))
		}
	}
}

func (r *Run) readProbes(file *input.File) {
	for line := range bytes.Lines(r.read(file)) {
		// The stream has each probe too, and reports its damage.
		if p := (protocol.Probe{}); jsonl.Decode(line, &p) == nil && p.Code != "" {
			r.probes = append(r.probes, p)
		}
	}
}

// Start gives a thread of the run its metadata. The first is the one that the manifest's settings were requested for.
func (r *Run) Start(t *protocol.Thread) {
	if m := &r.manifest; m.Schema != "" {
		t.Identify(trace.Identity{Study: &m.Study})
		if !r.prepared {
			t.Configure(trace.At{Line: 1}, trace.Settings{Model: m.Model, Provider: m.Provider, Personality: m.Personality, Requested: true})
		}
	}
	r.prepared = true
}

// Finish adds what the stream itself lacks. Probes count from the stream, or else from their own file, never from both.
func (r *Run) Finish(t *protocol.Thread) {
	at := trace.At{Line: 1}
	if r.lost {
		t.Mark(at, trace.Mark{Kind: trace.Damaged, Name: trace.Throughout})
	}
	if t.Coverage[trace.Probes] == trace.Unobservable {
		for i := range r.probes {
			_ = r.probes[i].Apply(t, at) // a probe with odd settings still counts
		}
	}
	r.probes = nil
}

// Report emits a run that left no event stream as a thread of which nothing is known.
func (r *Run) Report(sink trace.Sink) {
	m := &r.manifest
	id := strings.Join([]string{m.Campaign, m.Cohort, m.Run}, ":")
	thread := sink.Thread(trace.Identity{ID: id, Format: trace.EventStream, Line: 1, Study: &m.Study})
	thread.Mark(trace.At{Line: 1}, trace.Mark{Kind: trace.Unrecorded, Name: "the bench run has no " + eventsName})
	thread.Close(trace.EventStream.Best())
}

// Package recording reduces the events of each file to facts: one thread for each recording of one.
package recording

import (
	"cmp"
	"fmt"
	"slices"

	"codex-assay/analyze/behaviour"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/ledger"
	"codex-assay/analyze/rules"
	"codex-assay/analyze/shell"
	"codex-assay/loaders/trace"
)

// Options says what to keep.
type Options struct {
	Need  trace.Need
	Rules []*rules.Rule
	// Local keeps short excerpts, with credentials masked.
	Local bool
}

// listedFindings is how many findings of one kind a file lists. The last then stands for all that follow.
const listedFindings = 100

// File receives the events of one file.
type File struct {
	// Threads and Findings are complete once the file is read.
	Threads  []*facts.Thread
	Findings []trace.Finding

	name    string
	options *Options
	parser  *shell.Parser
	kinds   map[string]*findingKind
}

type findingKind struct{ listed, last int }

// NewFile returns the sink of the file that output calls by the name.
func NewFile(name string, options *Options) *File { return &File{name: name, options: options} }

// Thread starts the recording of a thread.
func (f *File) Thread(identity trace.Identity) trace.Recorder {
	thread := &facts.Thread{
		Format: identity.Format, History: identity.History, Pos: trace.Pos{File: cmp.Or(identity.File, f.name), Line: identity.Line},
	}
	f.Threads = append(f.Threads, thread)
	r := &recorder{options: f.options, thread: thread, file: thread.Pos.File, ledger: ledger.New(identity.History)}
	if f.options.Need == trace.NeedAll {
		if f.parser == nil {
			f.parser = &shell.Parser{}
		}
		r.watcher = &behaviour.Watcher{Local: f.options.Local, Thread: thread, Parser: f.parser}
		r.checker = rules.NewChecker(f.options.Rules, f.options.Local)
	}
	r.Identify(identity)
	r.enter(trace.At{Line: identity.Line}, r.newTurn())
	return r
}

// Problem keeps a finding about the file.
func (f *File) Problem(finding trace.Finding) {
	finding.File = cmp.Or(finding.File, f.name)
	f.keep(finding.Code, finding, listedFindings)
}

// Unknown counts a line of an unknown type.
func (f *File) Unknown(kind string, line int) {
	const listedTypes = 50
	if kind = trace.Name(kind); f.kinds["type "+kind] == nil && len(f.kinds) >= listedTypes || !isTypeName(kind) {
		kind = "(other)"
	}
	message := fmt.Sprintf("lines of the type %s are not known to this release, and were passed over", kind)
	f.keep("type "+kind, trace.Found(trace.UnknownType, trace.Pos{File: f.name, Line: line}, message), 1)
}

// isTypeName keeps free text that stands in a type's place out of reports.
func isTypeName(kind string) bool {
	const longest = 64
	return kind != "" && len(kind) <= longest && !slices.ContainsFunc([]byte(kind), func(c byte) bool {
		return (c|0x20 < 'a' || c|0x20 > 'z') && (c < '-' || c > '9') && c != '_'
	})
}

func (f *File) keep(key string, finding trace.Finding, limit int) {
	if f.kinds == nil {
		f.kinds = map[string]*findingKind{}
	}
	kind := f.kinds[key]
	if kind == nil {
		kind = &findingKind{}
		f.kinds[key] = kind
	}
	if kind.listed == limit {
		last := &f.Findings[kind.last]
		last.Count = max(last.Count, 1) + 1
		return
	}
	kind.listed, kind.last = kind.listed+1, len(f.Findings)
	f.Findings = append(f.Findings, finding)
}

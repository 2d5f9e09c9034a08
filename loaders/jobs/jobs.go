// Package jobs reads the files by which CLI agents and their orchestrator track a job:
// its manifest, its terminal result and the wakeup flag.
package jobs

import (
	"encoding/json"
	"errors"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"codex-assay/loaders/input"
	"codex-assay/loaders/trace"
)

// ResultSchema marks the terminal results that we write.
const ResultSchema = "codex-assay.job-result.v1"

const (
	loopManifestSchema = "single_agent_job_manifest_v1"
	loopResultSchema   = "single_agent_job_result_v1"
	// FinishedReason starts the reason of a wakeup that a job wrote. The job's id follows.
	FinishedReason = "job_finished:"
)

// Kind is what a file holds.
type Kind uint8

// The kinds.
const (
	Unrelated Kind = iota
	KindManifest
	KindResult
	KindWakeup
)

// Record is one job file. Unless it is Broken, the field for its Kind is filled.
type Record struct {
	File *input.File
	Kind Kind
	// JobID is fit to publish. It is empty if the file names no job.
	JobID string
	// Broken says why the file cannot be decoded, and BrokenAt where.
	Broken   string
	BrokenAt trace.Pos

	Manifest Manifest
	Result   Result
	Wakeup   Wakeup

	source string
}

// Claims reports whether a file that starts with head is a manifest, a terminal result or a wakeup flag.
func Claims(file *input.File, head []byte) bool {
	return kindOf(file.Relative, string(head)) != Unrelated
}

// IsFlag reports whether a path names a wakeup flag. Whatever it holds, it wakes the orchestrator.
func IsFlag(name string) bool {
	name = trace.BaseName(name)
	return path.Ext(name) == ".flag" && strings.Contains(name, "wakeup")
}

// kindOf needs only the start of the text. Many tools write a job_id and a status, so those alone are not enough.
func kindOf(name, text string) Kind {
	if IsFlag(name) {
		return KindWakeup
	}
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return Unrelated
	}
	object := gjson.Parse(text)
	has := func(key string) bool { return object.Get(key).Exists() }
	name = trace.BaseName(name)
	switch schema := object.Get("schema_version").Str; {
	case schema == ResultSchema, schema == loopResultSchema, strings.HasPrefix(name, "orchestrator_job_result_"):
		return KindResult
	case schema == loopManifestSchema:
		return KindManifest
	case strings.HasPrefix(object.Get("reason").Str, FinishedReason):
		return KindWakeup
	case !has("job_id"):
		if has("expected_outputs") && has("wake_on_exit") {
			return KindManifest
		}
	case has("wakeup_written"), has("status") && has("generated_at_utc"), has("exit_code") && has("ended_at"),
		strings.HasSuffix(name, ".result.json"):
		return KindResult
	case has("expected_outputs"), has("wake_on_exit"), has("signed_live_allowed"), strings.HasSuffix(name, ".manifest.json"):
		return KindManifest
	}
	return Unrelated
}

// Parse decodes a file that Claims took.
func Parse(file *input.File, text []byte) *Record {
	return ParseAs(kindOf(file.Relative, string(text)), file, text)
}

// ParseAs decodes a file whose kind is known.
func ParseAs(kind Kind, file *input.File, text []byte) *Record {
	r := &Record{File: file, Kind: kind, source: string(text)}
	// The id of a file that is cut short still says which job it belongs to.
	r.JobID = gjson.Get(r.source, "job_id").Str
	switch kind {
	case KindManifest:
		r.decode(text, &r.Manifest)
	case KindResult:
		r.decode(text, &r.Result)
	case KindWakeup:
		if json.Unmarshal(text, &r.Wakeup) != nil {
			r.Wakeup = Wakeup{Reason: strings.TrimSpace(r.source)}
		}
		if id, finished := strings.CutPrefix(r.Wakeup.Reason, FinishedReason); finished {
			r.JobID, _, _ = strings.Cut(id, "\n")
		}
	}
	r.JobID = trace.Name(strings.TrimSpace(r.JobID))
	return r
}

func (r *Record) decode(text []byte, target any) {
	err := json.Unmarshal(text, target)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		r.Broken, r.BrokenAt = "it is not valid JSON", r.atOffset(int(syntax.Offset)-1)
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		r.Broken, r.BrokenAt = mismatch.Field+" holds a value of the wrong type", r.At(mismatch.Field)
	} else if err != nil {
		r.Broken, r.BrokenAt = "it is not a JSON object", r.File.At(1)
	}
}

// At returns the place of the field at a dotted path, or the first line if there is no such field.
func (r *Record) At(field string) trace.Pos { return r.atOffset(gjson.Get(r.source, field).Index) }

func (r *Record) atOffset(offset int) trace.Pos {
	return r.File.At(1 + strings.Count(r.source[:max(0, min(offset, len(r.source)))], "\n"))
}

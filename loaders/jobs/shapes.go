package jobs

import (
	"encoding/json"
	"time"
)

// Manifest is what a job declares before it starts. A nil field was not recorded.
type Manifest struct {
	Kind       string   `json:"kind"`
	Command    any      `json:"command"` // a line or a list of arguments; only its presence matters
	Cwd        string   `json:"cwd"`
	StartedAt  string   `json:"started_at"`
	Expected   []string `json:"expected_outputs"`
	WakeOnExit bool     `json:"wake_on_exit"`
	PaperOnly  *bool    `json:"paper_only"`
	SignedLive *bool    `json:"signed_live_allowed"`
}

// Result is a terminal result. Ours has the fields of both the job loop's and the orchestrator's, so either can read it.
type Result struct {
	Schema   string `json:"schema_version"`
	JobID    string `json:"job_id"`
	Kind     string `json:"kind,omitempty"`
	Status   string `json:"status"`
	ExitCode *int   `json:"exit_code"`
	Verdict  string `json:"verdict,omitempty"`
	// GateStatus is the job as one gate item: satisfied, missing, invalid or failed.
	GateStatus string `json:"gate_status,omitempty"`
	// Error and Report are text in ours. Other writers give them any form.
	Error       any     `json:"error,omitempty"`
	StartedAt   string  `json:"started_at"`
	EndedAt     string  `json:"ended_at"`
	GeneratedAt string  `json:"generated_at_utc"`
	Seconds     float64 `json:"duration_sec"`
	Woke        bool    `json:"wakeup_written"`
	PaperOnly   *bool   `json:"paper_only,omitempty"`
	SignedLive  *bool   `json:"signed_live_allowed,omitempty"`

	ManifestPath string       `json:"manifest_path,omitempty"`
	Report       any          `json:"report,omitempty"`
	OutputPath   string       `json:"output_path,omitempty"`
	Outputs      []Artifact   `json:"outputs"`
	Gates        []GateStatus `json:"gates"`
	Inputs       []Artifact   `json:"inputs"`
}

// Timed reports whether the result is of a shape that always has a manifest, a start and an exit code.
func (r *Result) Timed() bool { return r.Schema == ResultSchema || r.Schema == loopResultSchema }

// End returns when the job ended, and the field that says so.
func (r *Result) End() (recorded, field string) {
	if r.EndedAt == "" && r.GeneratedAt != "" {
		return r.GeneratedAt, "generated_at_utc"
	}
	return r.EndedAt, "ended_at"
}

// GateStatus is how one gate of a report came out.
type GateStatus struct {
	ID     string `json:"id"`
	Status string `json:"status"`
}

// Artifact is a file that a job read or wrote.
type Artifact struct {
	Path string `json:"path"`
	// Outside marks a file that is not below the job's working directory. Path is then only its name.
	Outside  bool   `json:"outside,omitempty"`
	Modified string `json:"modified_at,omitempty"`
	Bytes    int64  `json:"bytes,omitempty"`
	SHA256   string `json:"sha256,omitempty"`
}

// UnmarshalJSON also takes a bare path.
func (a *Artifact) UnmarshalJSON(value []byte) error {
	if value[0] == '"' {
		return json.Unmarshal(value, &a.Path)
	}
	type fields Artifact
	return json.Unmarshal(value, (*fields)(a))
}

// Wakeup is the content of a wakeup flag.
type Wakeup struct {
	Reason   string `json:"reason"`
	Time     string `json:"ts"`
	Artifact string `json:"artifact,omitempty"`
}

// ParseTime reads an ISO 8601 time. One without a zone is UTC, as the protocol says all are.
func ParseTime(recorded string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", time.DateTime, "20060102T150405Z"} {
		if parsed, err := time.Parse(layout, recorded); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

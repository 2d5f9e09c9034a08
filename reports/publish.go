package reports

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"codex-assay/analyze/jobs"
	"codex-assay/analyze/summary"
	"codex-assay/loaders/trace"
	"codex-assay/reports/atomic"
)

// The folders that reports go to.
const (
	PublicFolder = "DEX_REPORTS"
	LocalFolder  = "DEX_REPORTS_LOCAL"
)

// Destination is where a report's files go. Empty fields take their defaults.
type Destination struct {
	Folder, Name string
	Local        bool
	// Job, if set, is the job whose manifest can say where.
	Job *jobs.Run
}

// Paths returns those of the Markdown and the JSON report.
func (d Destination) Paths() (markdown, json string) {
	folder, name := PublicFolder, "gate-report"
	if d.Job != nil {
		if expectedFolder, expectedName, expects := d.Job.ReportPath(); expects {
			folder, name = expectedFolder, expectedName
		}
	}
	if d.Local {
		folder = LocalFolder
	}
	stem := filepath.Join(cmp.Or(d.Folder, folder), cmp.Or(d.Name, name))
	return stem + ".md", stem + ".json"
}

// Check refuses a name that is a path, and a report that would replace a file that is in use.
func (d Destination) Check(inUse ...string) error {
	if strings.ContainsAny(d.Name, `/\`) {
		return errors.New("--name is a name, not a path; give the folder with --out")
	}
	markdown, json := d.Paths()
	for _, used := range inUse {
		for _, path := range []string{markdown, json} {
			usedInfo, usedErr := os.Stat(used)
			if info, err := os.Stat(path); err == nil && usedErr == nil && os.SameFile(info, usedInfo) {
				return fmt.Errorf("the report would be written over %s, which is in use; choose another --out or --name", trace.ShowPath(used))
			}
		}
	}
	return nil
}

// Publish writes the report's files, and returns their paths.
func (d Destination) Publish(r *summary.Report) ([]string, error) {
	markdown, json := d.Paths()
	var files []atomic.File
	if folder := filepath.Dir(markdown); filepath.Base(folder) == LocalFolder {
		files = append(files, atomic.Bytes(filepath.Join(folder, ".gitignore"), []byte("*\n")))
	}
	err := atomic.Write(append(files,
		atomic.File{Path: json, Write: func(w io.Writer) error { return ReportJSON(w, r) }},
		atomic.File{Path: markdown, Write: func(w io.Writer) error { return ReportMarkdown(w, r) }},
	)...)
	if err != nil {
		return nil, err
	}
	return []string{markdown, json}, nil
}

// FinishJob writes the terminal result of a job, and then its wakeup flag. The report is nil if none could be made.
func FinishJob(job *jobs.Run, r *summary.Report, outcome jobs.Outcome) error {
	if r != nil {
		outcome.Verdict = string(r.Verdict)
		for _, gate := range r.Gates {
			outcome.Gates = append(outcome.Gates, jobs.GateStatus{ID: gate.ID, Status: gate.Status.String()})
		}
		for _, source := range r.Sources {
			outcome.Inputs = append(outcome.Inputs, source.File)
		}
	}
	var files []atomic.File
	for _, output := range job.Finish(outcome, time.Now()) {
		files = append(files, atomic.Bytes(output.Path, output.Content))
	}
	return atomic.Write(files...)
}

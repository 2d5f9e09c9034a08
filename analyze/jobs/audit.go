// Package jobs audits CLI agent jobs against their protocol, and lets a report run as such a job.
package jobs

import (
	"maps"
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/input"
	jobfile "codex-assay/loaders/jobs"
	"codex-assay/loaders/trace"
)

// Status is how a job came out. Of several faults, the greatest decides.
type Status uint8

// The statuses. A failed job usually lacks outputs too, and evidence that is invalid cannot show a failure.
const (
	Satisfied Status = iota
	Missing
	Failed
	Invalid
)

var statusNames = []string{"satisfied", "missing", "failed", "invalid"}

func (s Status) String() string { return statusNames[s] }

// Signal names the count of jobs with this status.
func (s Status) Signal() string { return "jobs_" + s.String() }

// Code is that of the findings which explain this status.
func (s Status) Code() string { return "job_" + s.String() }

// CountSignal names the count of all jobs.
const CountSignal = "jobs"

// Audit joins job files by id and gives each job a status. SkipJobID is the job that is running now, if any.
func Audit(files []*input.File, skipJobID string) (items []facts.Audit, findings []trace.Finding) {
	byID := map[string]*job{}
	for _, file := range files {
		text, err := file.ReadText()
		if err != nil {
			findings = append(findings, file.Unread(1, err))
			continue
		}
		record := jobfile.Parse(file, text)
		id := record.JobID
		if record.Kind == jobfile.Unrelated || id == "" && record.Kind == jobfile.KindWakeup {
			continue // a watchdog's flag belongs to no job
		} else if id == "" {
			id = file.Name
		}
		if byID[id] == nil {
			byID[id] = &job{}
		}
		byID[id].records = append(byID[id].records, record)
	}
	delete(byID, trace.Name(skipJobID))

	for _, id := range slices.Sorted(maps.Keys(byID)) {
		status, pos, causes := byID[id].judge()
		items = append(items, facts.Audit{Signal: CountSignal, Key: id, Count: 1, Pos: pos})
		for each := Satisfied; each <= Invalid; each++ {
			item := facts.Audit{Signal: each.Signal(), Key: id, Pos: pos}
			if each == status {
				item.Count = 1
			}
			items = append(items, item)
		}
		for _, cause := range causes {
			findings = append(findings, trace.Found(status.Code(), cause.pos, "job "+id+": "+cause.message))
		}
	}
	slices.SortFunc(findings, trace.Finding.Compare)
	return items, slices.Compact(findings)
}

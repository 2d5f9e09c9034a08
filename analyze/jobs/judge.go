package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	jobfile "codex-assay/loaders/jobs"
	"codex-assay/loaders/trace"
)

// job is the files that name one id, and what is wrong with them.
type job struct {
	records []*jobfile.Record
	faults  []fault
}

type fault struct {
	status  Status
	pos     trace.Pos
	message string
}

func (j *job) fault(status Status, pos trace.Pos, message string) {
	j.faults = append(j.faults, fault{status, pos, message})
}

func (j *job) of(kind jobfile.Kind) []*jobfile.Record {
	return slices.DeleteFunc(slices.Clone(j.records), func(r *jobfile.Record) bool { return r.Kind != kind })
}

// judge returns the job's status, the place that shows it, and the faults of that status.
func (j *job) judge() (Status, trace.Pos, []fault) {
	slices.SortFunc(j.records, func(a, b *jobfile.Record) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.File.Name, b.File.Name))
	})
	for _, record := range j.records {
		if record.Broken != "" {
			j.fault(Invalid, record.BrokenAt, "its file cannot be decoded: "+record.Broken)
		}
	}
	if len(j.faults) == 0 {
		j.check()
	}
	if len(j.faults) == 0 {
		return Satisfied, j.records[0].At("job_id"), nil
	}
	worst := slices.MaxFunc(j.faults, func(a, b fault) int { return cmp.Compare(a.status, b.status) })
	return worst.status, worst.pos, slices.DeleteFunc(j.faults, func(f fault) bool { return f.status != worst.status })
}

func (j *job) check() {
	manifests, results := j.of(jobfile.KindManifest), j.of(jobfile.KindResult)
	if len(results) == 0 {
		j.fault(Missing, j.records[0].At("job_id"), "it has no terminal result")
	}
	cwd := ""
	for _, manifest := range manifests {
		cwd = manifest.Manifest.Cwd
		j.checkManifest(manifest)
		for _, result := range results {
			j.checkAgainst(manifest, result)
		}
	}
	for _, result := range results {
		j.checkExit(result)
		j.checkTimes(result)
		j.checkSafety(result, result.Result.PaperOnly, result.Result.SignedLive)
		j.checkOutputs(result, jobfile.Folder{Dir: result.File.Root, Cwd: cwd})
		// The orchestrator's own jobs have none.
		if len(manifests) == 0 && result.Result.Timed() {
			j.fault(Missing, result.At("manifest_path"), "its manifest is not among the inputs")
		}
	}
}

func (j *job) require(record *jobfile.Record, field string, present bool) {
	if !present {
		j.fault(Invalid, record.At(field), "the required field "+field+" is absent or empty")
	}
}

func (j *job) checkManifest(record *jobfile.Record) {
	manifest := record.Manifest
	j.require(record, "job_id", record.JobID != "")
	j.require(record, "kind", manifest.Kind != "")
	j.require(record, "command", manifest.Command != nil && manifest.Command != "")
	j.require(record, "started_at", manifest.StartedAt != "")
	j.require(record, "expected_outputs", manifest.Expected != nil)
	j.require(record, "signed_live_allowed", manifest.SignedLive != nil)
	j.checkTime(record, "started_at", manifest.StartedAt)
	j.checkSafety(record, manifest.PaperOnly, manifest.SignedLive)

	folder := jobfile.Folder{Dir: record.File.Root, Cwd: manifest.Cwd}
	for i, expected := range manifest.Expected {
		// The orchestrator deletes a flag once it has seen it.
		if !jobfile.IsFlag(expected) {
			j.checkFile(folder, jobfile.Artifact{Path: expected}, record.At(fmt.Sprint("expected_outputs.", i)), fmt.Sprint("expected output ", i+1))
		}
	}
}

func (j *job) checkSafety(record *jobfile.Record, paperOnly, signedLive *bool) {
	if paperOnly != nil && !*paperOnly {
		j.fault(Failed, record.At("paper_only"), "paper_only is false")
	}
	if signedLive != nil && *signedLive {
		j.fault(Failed, record.At("signed_live_allowed"), "signed_live_allowed is true")
	}
}

// checkAgainst compares a result with what the manifest promised.
func (j *job) checkAgainst(manifest, record *jobfile.Record) {
	result := record.Result
	if result.Kind != "" && trace.Name(result.Kind) != trace.Name(manifest.Manifest.Kind) {
		j.fault(Invalid, record.At("kind"), "its result and its manifest give different kinds")
	}
	if end, field := result.End(); before(end, manifest.Manifest.StartedAt) {
		j.fault(Invalid, record.At(field), "it ended before its manifest's started_at")
	}
	if manifest.Manifest.WakeOnExit && !result.Woke && len(j.of(jobfile.KindWakeup)) == 0 {
		j.fault(Missing, manifest.At("wake_on_exit"), "neither its result nor a flag shows that it woke the orchestrator")
	}
}

func (j *job) checkExit(record *jobfile.Record) {
	result := record.Result
	j.require(record, "job_id", record.JobID != "")
	j.require(record, "status", result.Status != "" || result.ExitCode != nil && !result.Timed())
	exit := 0
	if result.ExitCode != nil {
		exit = *result.ExitCode
	}
	switch status := result.Status; {
	case status == "queued" || status == "running":
		j.fault(Missing, record.At("status"), "it is still "+status)
		return
	case slices.Contains([]string{failed, "cancelled", "failed_to_start", "failed_or_no_result"}, status) && exit == 0:
		j.fault(Failed, record.At("status"), "its status is "+status)
	case status == succeeded && exit == exitContinue && result.Schema == jobfile.ResultSchema:
		j.fault(Missing, record.At("exit_code"), "its report lacked the evidence for a verdict")
	case status == succeeded && exit != 0:
		j.fault(Invalid, record.At("exit_code"), fmt.Sprint("its status is succeeded, but it exited with ", exit))
	case exit != 0:
		j.fault(Failed, record.At("exit_code"), fmt.Sprint("it exited with ", exit))
	case status != succeeded && status != "":
		j.fault(Invalid, record.At("status"), "its status is none that the protocol knows")
	default:
		j.require(record, "exit_code", result.ExitCode != nil || !result.Timed())
		if stated := slices.Index(statusNames, result.GateStatus); stated > int(Satisfied) {
			j.fault(Status(stated), record.At("gate_status"), "its result gives its gate item as "+result.GateStatus)
		}
	}
	if result.Status == succeeded || result.Status == "" {
		end, field := result.End()
		j.require(record, field, end != "")
		j.require(record, "started_at", result.StartedAt != "" || !result.Timed())
	}
}

func (j *job) checkTimes(record *jobfile.Record) {
	start := record.Result.StartedAt
	end, field := record.Result.End()
	j.checkTime(record, "started_at", start)
	j.checkTime(record, field, end)
	if before(end, start) {
		j.fault(Invalid, record.At(field), "it ended before it started")
	}
	for _, flag := range j.of(jobfile.KindWakeup) {
		if before(flag.Wakeup.Time, start) {
			j.fault(Invalid, flag.At("ts"), "its wakeup flag is older than its start")
		}
	}
}

func (j *job) checkTime(record *jobfile.Record, field, recorded string) {
	if _, ok := jobfile.ParseTime(recorded); !ok && recorded != "" {
		j.fault(Invalid, record.At(field), field+" is not an ISO 8601 time")
	}
}

// before compares two recorded times in whole seconds, since some writers keep no more.
func before(a, b string) bool {
	first, hasFirst := jobfile.ParseTime(a)
	second, hasSecond := jobfile.ParseTime(b)
	return hasFirst && hasSecond && first.Before(second.Truncate(time.Second))
}

func (j *job) checkOutputs(record *jobfile.Record, folder jobfile.Folder) {
	result := record.Result
	for i, output := range result.Outputs {
		if !output.Outside {
			j.checkFile(folder, output, record.At(fmt.Sprint("outputs.", i)), fmt.Sprint("output ", i+1))
		}
	}
	if result.OutputPath != "" {
		j.checkFile(folder, jobfile.Artifact{Path: result.OutputPath}, record.At("output_path"), "its output_path")
	}
	// The orchestrator takes any value as a report, a sentence included.
	if report, _ := result.Report.(string); len(path.Ext(report)) > 1 && !strings.ContainsAny(report, " \n") {
		j.checkFile(folder, jobfile.Artifact{Path: report}, record.At("report"), "its report")
	}
}

// checkFile looks for a file that a job names. The message says which by its place, as the path is recorded text.
func (j *job) checkFile(folder jobfile.Folder, file jobfile.Artifact, pos trace.Pos, which string) {
	err := folder.Find(file.Path)
	if err == nil && file.SHA256 != "" {
		var sum string
		if sum, err = folder.Hash(file.Path); err == nil && sum != strings.TrimPrefix(strings.ToLower(file.SHA256), "sha256:") {
			err = errors.New("does not have its recorded hash")
		}
	}
	if errors.Is(err, jobfile.ErrAbsent) {
		j.fault(Missing, pos, which+" "+err.Error())
	} else if err != nil {
		j.fault(Invalid, pos, which+" "+err.Error())
	}
}

package jobs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codex-assay/loaders/input"
	jobfile "codex-assay/loaders/jobs"
	"codex-assay/loaders/trace"
)

const (
	succeeded = "succeeded"
	failed    = "failed"

	exitFail     = 1
	exitContinue = 3

	resultSuffix = ".result.json"
	flagName     = "wakeup.flag"
)

// Run is this process as a job.
type Run struct {
	ID string

	manifest     jobfile.Manifest
	manifestPath string
	// work is the working directory. A manifest can send no output outside it.
	work    jobfile.Folder
	started time.Time
}

// GateStatus is how one gate of the report came out.
type GateStatus = jobfile.GateStatus

// Outcome is what the report did.
type Outcome struct {
	ExitCode int
	// Error must be fit to publish.
	Verdict, Error string
	Gates          []GateStatus
	// Outputs lists the paths written.
	Outputs []string
	Inputs  []*input.File
}

// Output is a file for the caller to write. Its folder may not exist yet.
type Output struct {
	Path    string
	Content []byte
}

// Start reads the manifest of the job that this process is. It asks only for an id; the audit asks for more.
func Start(manifestPath string, now time.Time) (*Run, error) {
	file := &input.File{Path: manifestPath, Name: trace.ShowPath(manifestPath)}
	target, _ := filepath.EvalSymlinks(manifestPath) // reading reports the failure
	if input.IsCredential(manifestPath) || input.IsCredential(target) {
		return nil, fmt.Errorf("job manifest %s %w", file.Name, jobfile.ErrCredential)
	}
	text, err := file.ReadText()
	if err != nil {
		return nil, fmt.Errorf("job manifest %s: %s", file.Name, input.Cause(err))
	}
	record := jobfile.ParseAs(jobfile.KindManifest, file, text)
	switch {
	case record.Broken != "":
		return nil, fmt.Errorf("job manifest %s: %s", record.BrokenAt, record.Broken)
	case record.JobID == "":
		return nil, fmt.Errorf("job manifest %s has no job_id", file.Name)
	}
	work := jobfile.Folder{Dir: ".", Cwd: record.Manifest.Cwd}
	return &Run{ID: record.JobID, manifest: record.Manifest, manifestPath: manifestPath, work: work, started: now}, nil
}

// ReportPath returns where the manifest expects the Markdown report. The name has no extension.
func (r *Run) ReportPath() (dir, name string, ok bool) {
	report, ok := r.expected(".md")
	if !ok {
		return "", "", false
	}
	return filepath.FromSlash(path.Dir(report)), strings.TrimSuffix(path.Base(report), ".md"), true
}

// expected returns the first expected output with the suffix that is safe to write.
func (r *Run) expected(suffix string) (string, bool) {
	for _, recorded := range r.manifest.Expected {
		name, err := r.work.Local(recorded)
		if err != nil || !strings.HasSuffix(name, suffix) || path.Base(name) == ".md" || r.isManifest(name) {
			continue
		}
		if err := r.work.Find(name); err == nil || errors.Is(err, jobfile.ErrAbsent) {
			return name, true
		}
	}
	return "", false
}

func (r *Run) isManifest(name string) bool {
	// A file that is not there has no info, and is the same as no other.
	manifest, _ := os.Stat(r.manifestPath)
	other, _ := os.Stat(name)
	return os.SameFile(manifest, other)
}

func (r *Run) resultPath() string {
	if name, ok := r.expected(resultSuffix); ok {
		return filepath.FromSlash(name)
	}
	safe := strings.Map(func(c rune) rune {
		if c == '-' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '.' {
			return c
		}
		return '_'
	}, r.ID)
	return filepath.Join(filepath.Dir(r.manifestPath), cmp.Or(strings.TrimLeft(safe, "."), "job")+resultSuffix)
}

// Finish returns the terminal result and then, if the manifest asks for it, the wakeup flag.
// They must be written in that order, so that whoever wakes finds the result.
func (r *Run) Finish(outcome Outcome, now time.Time) []Output {
	result := jobfile.Result{
		Schema: jobfile.ResultSchema, JobID: r.ID, Kind: trace.Name(r.manifest.Kind),
		Status: failed, ExitCode: &outcome.ExitCode, Verdict: outcome.Verdict, GateStatus: gateItem(outcome).String(),
		StartedAt: stamp(r.started), EndedAt: stamp(now), GeneratedAt: stamp(now),
		Seconds: float64(now.Sub(r.started).Milliseconds()) / 1000,
		Woke:    r.manifest.WakeOnExit,
		Outputs: []jobfile.Artifact{}, Gates: append([]GateStatus{}, outcome.Gates...), Inputs: describeInputs(outcome.Inputs),
	}
	if outcome.ExitCode == 0 || outcome.ExitCode == exitContinue {
		result.Status = succeeded
	}
	if outcome.Error != "" {
		result.Error = outcome.Error
	}
	result.ManifestPath = r.local(r.manifestPath)
	resultPath := r.resultPath()
	artifact := r.local(resultPath)
	for _, written := range outcome.Outputs {
		output := r.describeOutput(written)
		result.Outputs = append(result.Outputs, output)
		if result.Report == nil && !output.Outside && path.Ext(output.Path) == ".md" {
			result.Report, artifact = output.Path, output.Path
		}
	}

	outputs := []Output{{resultPath, encode(result)}}
	if r.manifest.WakeOnExit {
		wakeup := jobfile.Wakeup{Reason: jobfile.FinishedReason + " " + r.ID, Time: stamp(now), Artifact: artifact}
		outputs = append(outputs, Output{flagName, encode(wakeup)})
	}
	return outputs
}

// gateItem is the whole report as one item of the orchestrator's gate.
func gateItem(outcome Outcome) Status {
	has := func(status Status) bool {
		return slices.ContainsFunc(outcome.Gates, func(gate GateStatus) bool { return gate.Status == status.String() })
	}
	switch {
	case outcome.ExitCode == 0:
		return Satisfied
	case outcome.ExitCode == exitContinue:
		return Missing
	case outcome.ExitCode == exitFail && has(Invalid) && !has(Failed):
		return Invalid
	default:
		return Failed
	}
}

// local returns a path of this machine relative to the working directory, or "" if it is outside.
func (r *Run) local(name string) string {
	here := jobfile.Folder{Dir: r.work.Dir}
	absolute, _ := filepath.Abs(name) // without it, the path counts as outside
	below, err := here.Local(absolute)
	if err != nil || errors.Is(here.Find(below), jobfile.ErrOutside) {
		return ""
	}
	return below
}

func (r *Run) describeOutput(written string) jobfile.Artifact {
	output := jobfile.Artifact{Path: r.local(written)}
	if output.Path == "" {
		output.Path, output.Outside = filepath.Base(written), true
	}
	if info, err := os.Stat(written); err == nil {
		output.Bytes = info.Size()
		output.SHA256 = digest(&input.File{Path: written, Size: info.Size()})
	}
	return output
}

func describeInputs(files []*input.File) []jobfile.Artifact {
	inputs := make([]jobfile.Artifact, len(files))
	for i, file := range files {
		inputs[i] = jobfile.Artifact{Path: file.Name, Bytes: file.Size, SHA256: digest(file)}
		if info, err := os.Stat(file.Path); err == nil {
			inputs[i].Modified = stamp(info.ModTime())
		}
	}
	return inputs
}

// digest hashes a file at the size it had when it was listed. A pipe, or a file that has gone, has no hash.
func digest(file *input.File) string {
	if info, err := os.Stat(file.Path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	source, err := file.Open()
	if err != nil {
		return ""
	}
	sum, _ := jobfile.Sum(source, file.Size) // empty if the file has shrunk
	return sum
}

func stamp(moment time.Time) string { return moment.UTC().Format("2006-01-02T15:04:05.000Z") }

func encode(value any) []byte {
	text, _ := json.MarshalIndent(value, "", "  ") // these types always have a JSON form
	return append(text, '\n')
}

package jobs

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codex-assay/loaders/input"
	jobfile "codex-assay/loaders/jobs"
	"codex-assay/loaders/trace"
)

const (
	manifestPath = "jobs/scan.manifest.json"
	resultPath   = "jobs/scan.result.json"
	reportPath   = "DEX_REPORTS/ready/scan.md"

	manifest = `{"job_id":"scan","kind":"report","command":"run MARKER","cwd":"/MARKER",
"started_at":"2026-06-01T12:00:00.5Z",
"expected_outputs":["DEX_REPORTS/ready/scan.md"],
"wake_on_exit":true,"paper_only":true,"signed_live_allowed":false}`
	loopResult = `{"schema_version":"single_agent_job_result_v1","job_id":"scan","kind":"report","summary":"MARKER",
"status":"succeeded","exit_code":0,
"started_at":"2026-06-01T12:00:00.5Z","ended_at":"2026-06-01T12:00:02Z",
"wakeup_written":true}`
	orchestratorResult = "\ufeff" + `{"job_id":"scan","status":"succeeded","generated_at_utc":"2026-06-01T12:00:00Z","report":"DEX_REPORTS/ready/scan.md"}`
)

var started = time.Date(2026, 6, 1, 12, 0, 1, 0, time.UTC)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// audit returns the statuses of the jobs in the working directory, and the findings.
func audit(t *testing.T, skip string) (string, []trace.Finding) {
	t.Helper()
	var files []*input.File
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		file := &input.File{Path: path, Root: ".", Relative: path, Name: path}
		if text, _ := file.ReadText(); jobfile.Claims(file, text) {
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	items, findings := Audit(files, skip)
	var statuses []string
	for _, item := range items {
		if item.Count == 1 && item.Signal != CountSignal {
			statuses = append(statuses, strings.TrimPrefix(item.Signal, "jobs_"))
		}
	}
	if len(items) != 5*len(statuses) {
		t.Errorf("%d items for %d jobs", len(items), len(statuses))
	}
	return strings.Join(statuses, " "), findings
}

func TestAudit(t *testing.T) {
	type files map[string]string // an empty text removes the file
	inManifest := func(old, replacement string) files {
		return files{manifestPath: strings.Replace(manifest, old, replacement, 1)}
	}
	inResult := func(old, replacement string) files {
		return files{resultPath: strings.Replace(loopResult, old, replacement, 1)}
	}
	unwoken := strings.Replace(loopResult, "true", "false", 1)
	for name, c := range map[string]struct {
		changes     files
		want, place string
	}{
		"whole":              {nil, "satisfied", ""},
		"orchestrator's":     {files{manifestPath: "", resultPath: orchestratorResult}, "satisfied", ""},
		"its report gone":    {files{manifestPath: "", resultPath: orchestratorResult, reportPath: ""}, "missing", resultPath + ":1"},
		"flag as the proof":  {files{resultPath: unwoken, flagName: `{"reason":"job_finished:scan"}`}, "satisfied", ""},
		"a watchdog's flag":  {files{resultPath: unwoken, flagName: `{"reason":"idle"}`}, "missing", manifestPath + ":4"},
		"stale flag":         {files{flagName: `{"reason":"job_finished: scan","ts":"2026-05-01T00:00:00Z"}`}, "invalid", flagName + ":1"},
		"no result":          {files{resultPath: ""}, "missing", manifestPath + ":1"},
		"no manifest":        {files{manifestPath: ""}, "missing", resultPath + ":1"},
		"no output":          {files{reportPath: ""}, "missing", manifestPath + ":3"},
		"running":            {inResult("succeeded", "running"), "missing", resultPath + ":2"},
		"failed":             {inResult(`succeeded","exit_code":0`, `failed","exit_code":3`), "failed", resultPath + ":2"},
		"never started":      {inResult("succeeded", "failed_to_start"), "failed", resultPath + ":2"},
		"signed":             {inManifest("false", "true"), "failed", manifestPath + ":4"},
		"not on paper":       {inManifest(`only":true`, `only":false`), "failed", manifestPath + ":4"},
		"success with error": {inResult(`code":0`, `code":1`), "invalid", resultPath + ":2"},
		"no exit code":       {inResult(`"exit_code":0,`, ""), "invalid", resultPath + ":1"},
		"unknown status":     {inResult("succeeded", "MARKER"), "invalid", resultPath + ":2"},
		"other kind":         {inResult("report", "MARKER"), "invalid", resultPath + ":1"},
		"ends first":         {inResult("12:00:02", "11:59:59"), "invalid", resultPath + ":3"},
		"cut short":          {files{resultPath: loopResult[:120]}, "invalid", resultPath + ":2"},
		"no time":            {inManifest("2026-06-01", "MARKER"), "invalid", manifestPath + ":2"},
		"mistyped":           {inManifest(`exit":true`, `exit":"MARKER"`), "invalid", manifestPath + ":4"},
		"no command":         {inManifest("run MARKER", ""), "invalid", manifestPath + ":1"},
		"output outside":     {inManifest("DEX_REPORTS", "../MARKER"), "invalid", manifestPath + ":3"},
		"output under cwd":   {inManifest("DEX_REPORTS", "/MARKER/DEX_REPORTS"), "satisfied", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			all := files{manifestPath: manifest, resultPath: loopResult, reportPath: "report"}
			for path, text := range c.changes {
				all[path] = text
			}
			for path, text := range all {
				if text != "" {
					write(t, path, text)
				}
			}
			got, findings := audit(t, "")
			if got != c.want || (len(findings) == 0) != (c.place == "") {
				t.Fatalf("%s, with %#v", got, findings)
			}
			for _, finding := range findings {
				if finding.Code != "job_"+c.want || finding.String() != c.place || strings.Contains(finding.Message, "MARKER") {
					t.Errorf("%#v", finding)
				}
			}
		})
	}
}

// runJob acts as the command does, in a new working directory.
func runJob(t *testing.T, manifestText string, exitCode int) []Output {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	write(t, manifestPath, manifestText)
	write(t, "run.jsonl", "abc")
	if err := os.Chtimes("run.jsonl", started, started); err != nil {
		t.Fatal(err)
	}
	run, err := Start(filepath.Join(dir, manifestPath), started)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := audit(t, run.ID); got != "" {
		t.Errorf("the running job audits itself as %s", got)
	}
	outcome := Outcome{ExitCode: exitCode, Gates: []GateStatus{{ID: "floor", Status: "satisfied"}},
		Inputs: []*input.File{{Path: filepath.Join(dir, "run.jsonl"), Name: "run.jsonl", Size: 3}}}
	if folder, name, ok := run.ReportPath(); ok && exitCode != 2 {
		outcome.Outputs = []string{filepath.Join(dir, folder, name+".md")}
		write(t, outcome.Outputs[0], "report")
	}
	outputs := run.Finish(outcome, started.Add(1500*time.Millisecond))
	for _, output := range outputs {
		if text := string(output.Content); strings.Contains(text, dir) || strings.Contains(text, "MARKER") {
			t.Errorf("%s holds a path or a command: %s", output.Path, text)
		}
		write(t, output.Path, string(output.Content))
	}
	return outputs
}

func TestRunIsAuditedByItsExitCode(t *testing.T) {
	for exitCode, want := range []string{"satisfied", "failed", "failed", "missing"} {
		runJob(t, manifest, exitCode)
		if got, findings := audit(t, ""); got != want {
			t.Errorf("exit %d: %s, with %#v", exitCode, got, findings)
		}
	}
}

func TestRunRecordsItsFiles(t *testing.T) {
	outputs := runJob(t, manifest, 0)
	if len(outputs) != 2 || filepath.Base(outputs[0].Path) != "scan.result.json" || outputs[1].Path != flagName {
		t.Fatalf("outputs = %s", outputs)
	}
	var result jobfile.Result
	if err := json.Unmarshal(outputs[0].Content, &result); err != nil {
		t.Fatal(err)
	}
	wantInput := jobfile.Artifact{Path: "run.jsonl", Modified: "2026-06-01T12:00:01.000Z", Bytes: 3,
		SHA256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}
	if result.Inputs[0] != wantInput || result.Seconds != 1.5 || result.Report != reportPath || result.ManifestPath != manifestPath || !result.Woke {
		t.Errorf("result = %s", outputs[0].Content)
	}

	write(t, reportPath, "edited")
	if got, _ := audit(t, ""); got != "invalid" {
		t.Errorf("with its output changed: %s", got)
	}
	if err := os.Remove(reportPath); err != nil {
		t.Fatal(err)
	}
	if got, _ := audit(t, ""); got != "missing" {
		t.Errorf("with its output deleted: %s", got)
	}
}

func TestRunWritesOnlyInside(t *testing.T) {
	for text, want := range map[string]string{
		`{"job_id":"a","expected_outputs":["../a.md","../a.result.json","out/b.result.json"]}`: "out/b.result.json",
		`{"job_id":"../x y","expected_outputs":["/elsewhere/a.md"]}`:                           "jobs/_x_y.result.json",
	} {
		outputs := runJob(t, text, 0)
		if len(outputs) != 1 || !strings.HasSuffix(filepath.ToSlash(outputs[0].Path), want) || strings.Contains(string(outputs[0].Content), "a.md") {
			t.Errorf("%s: %s", text, outputs)
		}
	}
}

func TestStartRefuses(t *testing.T) {
	dir := t.TempDir()
	for name, c := range map[string]struct{ text, want string }{
		"auth.json":  {manifest, "credential"},
		"cut.json":   {manifest[:90], "cut.json:2: it is not valid JSON"},
		"empty.json": {"{}", "no job_id"},
	} {
		write(t, filepath.Join(dir, name), c.text)
		if _, err := Start(filepath.Join(dir, name), started); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), dir) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

package main

import (
	"cmp"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"codex-assay/analyze/baseline"
	"codex-assay/analyze/jobs"
	"codex-assay/analyze/summary"
	"codex-assay/loaders/trace"
	"codex-assay/reports"
)

var reportWriters = map[string]func(io.Writer, *summary.Report) error{
	"md": reports.ReportMarkdown, "json": reports.ReportJSON, "junit": reports.ReportJUnit, "summary": reports.ReportSummary,
	"html": reports.ReportHTML,
}

type reportFlags struct {
	inputFlags
	format                 formatFlag
	destination            reports.Destination
	baselinePath, manifest string
}

func (p *process) reportCommand() *cobra.Command {
	f := &reportFlags{}
	cmd := &cobra.Command{
		Use:   "report [PATH...]",
		Short: "Check runs and payloads against the policy, and write a gate report",
		Long: `Writes DEX_REPORTS/gate-report.md and .json, prints a summary, and exits with
0 (pass), 1 (fail) or 3 (continue: evidence is missing). With --format, it
prints the report and writes no file.`,
		Example: `  codex-assay report runs/
  codex-assay report payloads/ --baseline codex-assay.baseline.json
  codex-assay report runs/ --format summary >> "$GITHUB_STEP_SUMMARY"`,
		RunE: func(_ *cobra.Command, paths []string) error {
			if f.manifest != "" {
				return p.reportAsJob(f, paths)
			}
			_, _, err := p.report(f, paths)
			return err
		},
	}
	f.add(cmd)
	f.addLocal(cmd)
	f.format.add(cmd, "", "md", "json", "html", "junit", "summary")
	cmd.Flags().StringVar(&f.destination.Folder, "out", "", "`folder` to write to (default "+reports.PublicFolder+")")
	cmd.Flags().StringVar(&f.destination.Name, "name", "", "`name` of the files (default gate-report)")
	cmd.Flags().StringVar(&f.baselinePath, "baseline", "", "earlier JSON report `file` to compare with")
	cmd.Flags().StringVar(&f.manifest, "job", "", "run as the CLI agent job of this `manifest`")
	cmd.MarkFlagsMutuallyExclusive("job", "format")
	cmd.MarkFlagsMutuallyExclusive("job", "json")
	return cmd
}

func (p *process) report(f *reportFlags, paths []string) (r *summary.Report, written []string, err error) {
	if f.destination.Local = f.local; f.format.name == "" {
		if err := f.destination.Check(append([]string{f.baselinePath, f.mapPath, f.manifest}, paths...)...); err != nil {
			return nil, nil, err
		}
	}
	if r, err = f.judge(paths, f.baselinePath); err != nil {
		return nil, nil, err
	}
	if p.exitCode = r.Verdict.ExitCode(); f.format.name != "" {
		return r, nil, reportWriters[f.format.name](os.Stdout, r)
	}
	if written, err = f.destination.Publish(r); err != nil || f.manifest != "" {
		return r, written, err
	}
	return r, written, screenOf(os.Stdout).Report(r, written)
}

// judge reads the paths and holds them against the policy.
func (f *inputFlags) judge(paths []string, baselinePath string) (*summary.Report, error) {
	loaded, err := f.loadPolicy(true)
	if err != nil {
		return nil, err
	}
	// A report is the same wherever it is made.
	zone, err := f.zone(time.UTC)
	if err != nil {
		return nil, err
	}
	var base *baseline.Baseline
	if baselinePath != "" {
		if base, err = baseline.Load(baselinePath); err != nil {
			return nil, err
		}
	}
	batch, err := f.load(paths, trace.NeedAll, loaded)
	if err != nil {
		return nil, err
	}
	return summary.New(batch, loaded, base, zone), nil
}

// reportAsJob leaves a terminal result however the report ends. It prints last, since a closed pipe ends the process.
func (p *process) reportAsJob(f *reportFlags, paths []string) error {
	job, err := jobs.Start(f.manifest, time.Now())
	if err != nil {
		return err
	}
	f.runningJob, f.destination.Job = job.ID, job
	p.lastWords.Store(new(func() {
		_ = reports.FinishJob(job, nil, jobs.Outcome{ExitCode: exitInterrupted, Error: "the job was interrupted"}) // the exit code tells as much
	}))
	r, written, err := p.report(f, paths)
	p.lastWords.Store(nil)
	if err != nil {
		return cmp.Or(reports.FinishJob(job, nil, jobs.Outcome{ExitCode: exitError, Error: err.Error()}), err)
	}
	return cmp.Or(reports.FinishJob(job, r, jobs.Outcome{ExitCode: p.exitCode, Outputs: written}), screenOf(os.Stdout).Report(r, written))
}

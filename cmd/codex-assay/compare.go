package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"codex-assay/analyze/compare"
	"codex-assay/analyze/policy"
	"codex-assay/loaders/trace"
	"codex-assay/reports"
)

var compareWriters = map[string]func(io.Writer, *compare.Comparison) error{
	"md": reports.CompareMarkdown, "json": reports.CompareJSON, "html": reports.CompareHTML,
}

type compareFlags struct {
	inputFlags
	format   formatFlag
	unpaired bool
}

func (p *process) compareCommand() *cobra.Command {
	f := &compareFlags{}
	cmd := &cobra.Command{
		Use:   "compare BASE HEAD",
		Short: "Two batches of runs side by side, with intervals and regression gates",
		Long: `Pairs the runs of two batches by task, and gives each figure's change with a 95%
interval and a p-value. With a policy, a gate with max_increase or max_decrease
fails when the interval lies beyond its tolerance, and the exit code is 0
(pass), 1 (fail) or 3 (continue: too noisy, too few, or evidence is missing).`,
		Example: `  codex-assay compare runs/main runs/branch
  codex-assay compare runs/main runs/branch --policy regression.toml
  codex-assay compare runs/main runs/branch --format html > comparison.html`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) != 2 {
				return errors.New("compare takes two paths, BASE and HEAD; see codex-assay compare --help")
			} else if paths[0] == "-" && paths[1] == "-" {
				return errors.New("only one of BASE and HEAD can be stdin")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, paths []string) error {
			compared, err := f.compare(paths)
			if err != nil {
				return err
			}
			if compared.Verdict != "" {
				p.exitCode = compared.Verdict.ExitCode()
			}
			if write := compareWriters[f.format.name]; write != nil {
				return write(os.Stdout, compared)
			}
			return screenOf(os.Stdout).Compare(compared)
		},
	}
	f.add(cmd)
	f.format.add(cmd, "table", "md", "json", "html")
	cmd.Flags().BoolVar(&f.unpaired, "unpaired", false, "pair nothing; compare the sides as two samples")
	return cmd
}

func (f *compareFlags) compare(paths []string) (*compare.Comparison, error) {
	loaded, err := f.loadPolicyIfAny()
	if err != nil {
		return nil, err
	}
	var sides [2]compare.Input
	for i, path := range paths {
		sides[i].Path = trace.ShowPath(path)
		if sides[i].Batch, err = f.load([]string{path}, trace.NeedAll, loaded); err != nil {
			return nil, err
		}
	}
	return compare.New(sides[0], sides[1], loaded, f.unpaired), nil
}

// loadPolicyIfAny gives no gates where there is no policy file. One that is there must have some, as for report.
func (f *compareFlags) loadPolicyIfAny() (*policy.Loaded, error) {
	loaded, err := f.loadPolicy(false)
	if err == nil && loaded.Origin.Name != "" && len(loaded.Gates) == 0 {
		return f.loadPolicy(true)
	}
	return loaded, err
}

package main

import (
	"os"

	"github.com/spf13/cobra"

	"codex-assay/reports"
	"codex-assay/reports/atomic"
)

func initCommand() *cobra.Command {
	f, format, folder := &inputFlags{}, &formatFlag{}, ""
	cmd := &cobra.Command{
		Use:     "init [PATH...]",
		Short:   "Write a starter policy and a baseline, fitted to these runs",
		Long:    "Writes codex-assay.toml and codex-assay.baseline.json. It overwrites nothing.",
		Example: "  codex-assay init payloads/\n  codex-assay report payloads/ --baseline codex-assay.baseline.json",
		RunE: func(_ *cobra.Command, paths []string) error {
			policyPath, baselinePath := reports.StarterPaths(folder)
			if err := atomic.Vacant(policyPath, baselinePath); err != nil {
				return err
			}
			r, err := f.judge(paths, "")
			if err != nil {
				return err
			}
			screenOf(os.Stderr).Warn(r.Findings)
			if err := reports.WriteStarter(folder, r); err != nil {
				return err
			}
			if format.name == "json" {
				return reports.WrittenJSON(os.Stdout, "codex-assay.init.v1", policyPath, baselinePath)
			}
			return screenOf(os.Stdout).Written(policyPath, baselinePath)
		},
	}
	f.add(cmd)
	format.add(cmd, "text", "json")
	cmd.Flags().StringVar(&folder, "out", ".", "`folder` to write to")
	return cmd
}

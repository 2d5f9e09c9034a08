package main

import (
	"os"

	"github.com/spf13/cobra"

	"codex-assay/loaders/trace"
	"codex-assay/reports"
	"codex-assay/reports/export"
)

type exportFlags struct {
	inputFlags
	format formatFlag
	part   export.Part
}

func exportCommand() *cobra.Command {
	f := &exportFlags{}
	cmd := &cobra.Command{
		Use:   "export [PATH...] --out DIR",
		Short: "Write the figures as Parquet, Arrow or CSV tables",
		Long: `Writes DIR/TABLE/NAME.parquet for threads, turns, requests, tool_calls, payloads,
findings and audits. It replaces an earlier export of the same name.

A Parquet export is a PATH for every other command. With --json, the tables are
Parquet and the list of files is printed as JSON.`,
		Example: `  codex-assay export --out fleet --name laptop
  codex-assay usage fleet --by project
  codex-assay export runs/ --out tables --format csv`,
		RunE: func(_ *cobra.Command, paths []string) error { return f.run(paths) },
	}
	f.add(cmd)
	f.format.add(cmd, string(export.Parquet), string(export.Arrow), string(export.CSV), "json")
	cmd.Flags().StringVar(&f.part.Folder, "out", "", "`folder` to write to")
	cmd.Flags().StringVar(&f.part.Name, "name", "part", "`name` of the files, such as the machine's")
	return cmd
}

func (f *exportFlags) run(paths []string) error {
	asJSON := f.format.name == "json"
	if f.part.Format = export.Format(f.format.name); asJSON {
		f.part.Format = export.Parquet
	}
	if err := f.part.Check(); err != nil {
		return err
	}
	loaded, err := f.loadPolicy(false)
	if err != nil {
		return err
	}
	batch, err := f.load(paths, trace.NeedAll, loaded)
	if err != nil {
		return err
	}
	screenOf(os.Stderr).Warn(batch.Findings)
	all, err := batch.Tables(loaded.Catalogue, loaded.Rules)
	if err != nil {
		return err
	}
	written, err := f.part.Write(all, batch.Sources)
	if err != nil {
		return err
	}
	if asJSON {
		return reports.WrittenJSON(os.Stdout, "codex-assay.export.v1", written...)
	}
	return screenOf(os.Stdout).Exported(len(written), f.part.Folder)
}

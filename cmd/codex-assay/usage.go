package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"codex-assay/analyze/policy"
	"codex-assay/analyze/usage"
	"codex-assay/loaders/trace"
	"codex-assay/reports"
)

type usageFlags struct {
	inputFlags
	format formatFlag
	by     []string
	rollUp bool
}

func usageCommand() *cobra.Command {
	f := &usageFlags{}
	cmd := &cobra.Command{
		Use:   "usage [PATH...]",
		Short: "Tokens and cost by day, week, month, thread, turn, model or project",
		Example: `  codex-assay usage --since 7d
  codex-assay usage --by month,model --timezone Europe/Paris
  codex-assay usage --by thread --roll-up --json`,
		RunE: func(_ *cobra.Command, paths []string) error { return f.run(paths) },
	}
	f.add(cmd)
	f.format.add(cmd, "table", "md", "csv", "json")
	cmd.Flags().StringSliceVar(&f.by, "by", []string{string(usage.Day)}, "`keys`: "+strings.Join(usage.Dimensions, ", "))
	cmd.Flags().BoolVar(&f.rollUp, "roll-up", false, "count sub-agents and reviews under their root")
	complete(cmd, "by", usage.Dimensions)
	return cmd
}

func (f *usageFlags) grouping() (grouping usage.Grouping, err error) {
	for _, name := range f.by {
		if !slices.Contains(usage.Dimensions, name) {
			return grouping, errors.New("--by: " + policy.Unknown("key", name, usage.Dimensions))
		}
		if !slices.Contains(grouping.By, usage.Dimension(name)) {
			grouping.By = append(grouping.By, usage.Dimension(name))
		}
	}
	if len(grouping.By) == 0 {
		return grouping, errors.New("--by is empty; give one or more of " + strings.Join(usage.Dimensions, ", "))
	}
	grouping.RollUp = f.rollUp
	grouping.Zone, err = f.zone(time.Local)
	return grouping, err
}

func (f *usageFlags) run(paths []string) error {
	grouping, err := f.grouping()
	if err != nil {
		return err
	}
	loaded, err := f.loadPolicy(false)
	if err != nil {
		return err
	}
	batch, err := f.load(paths, trace.NeedUsage, loaded)
	if err != nil {
		return err
	}
	table := usage.Group(&batch.Data, loaded.Catalogue, grouping)
	if f.format.name == "json" {
		return reports.UsageJSON(os.Stdout, table, batch.Findings)
	}
	defer screenOf(os.Stderr).Warn(batch.Findings)
	switch f.format.name {
	case "csv":
		return reports.UsageCSV(os.Stdout, table)
	case "md":
		return reports.UsageMarkdown(os.Stdout, table)
	default:
		return screenOf(os.Stdout).Usage(table)
	}
}

package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/reports"
)

type signalsFlags struct {
	policyFlags
	format formatFlag
}

func signalsCommand() *cobra.Command {
	f := &signalsFlags{}
	cmd := &cobra.Command{
		Use:   "signals [NAME]",
		Short: "What each signal means, and what each kind of recording can tell of it",
		Example: `  codex-assay signals
  codex-assay signals shell_failures`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, names []string) error { return f.run(names) },
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			catalogue, err := f.catalogue()
			if err != nil {
				return nil, cobra.ShellCompDirectiveError
			}
			return catalogue.Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	f.add(cmd)
	f.format.add(cmd, "table", "md", "json")
	return cmd
}

func (f *signalsFlags) catalogue() (*signals.Catalogue, error) {
	loaded, err := f.loadPolicy(false)
	if err != nil {
		return nil, err
	}
	return loaded.Catalogue, loaded.AddPackRules()
}

func (f *signalsFlags) run(names []string) error {
	catalogue, err := f.catalogue()
	if err != nil {
		return err
	}
	list := catalogue.All
	if len(names) > 0 {
		if list = catalogue.Named(names...); list[0] == nil {
			return errors.New(policy.Unknown("signal", names[0], catalogue.Names()))
		}
	}
	switch f.format.name {
	case "json":
		return reports.SignalsJSON(os.Stdout, list)
	case "md":
		return reports.SignalsMarkdown(os.Stdout, list)
	default:
		return screenOf(os.Stdout).Signals(list)
	}
}

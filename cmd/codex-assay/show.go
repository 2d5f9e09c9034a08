package main

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"codex-assay/analyze/timeline"
	"codex-assay/loaders/trace"
	"codex-assay/reports"
)

type showFlags struct {
	inputFlags
	format formatFlag
}

func showCommand() *cobra.Command {
	f := &showFlags{}
	cmd := &cobra.Command{
		Use:   "show THREAD [PATH...]",
		Short: "One thread's timeline and its tree of children",
		Long:  "Prints a thread's turns, requests and tool calls, and its descendants.\nTHREAD is any part of the id that no other thread has.",
		Example: `  codex-assay show 6dea3b500f94
  codex-assay show 6dea3b runs/ --local`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "" {
				return errors.New("show needs a part of a thread's id; codex-assay usage --by thread lists them")
			}
			return f.run(args[0], args[1:])
		},
	}
	f.add(cmd)
	f.addLocal(cmd)
	f.format.add(cmd, "table", "json")
	return cmd
}

func (f *showFlags) run(part string, paths []string) error {
	zone, err := f.zone(time.Local)
	if err != nil {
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
	defer screenOf(os.Stderr).Warn(batch.Findings)
	thread, err := timeline.Find(batch.Threads, part)
	if err != nil {
		return err
	}
	shown := reports.Shown{Thread: thread, Catalogue: loaded.Catalogue, Zone: zone}
	if f.format.name == "json" {
		return shown.JSON(os.Stdout)
	}
	return screenOf(os.Stdout).Show(shown)
}

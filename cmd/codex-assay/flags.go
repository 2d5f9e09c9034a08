package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"codex-assay/analyze"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/recording"
	"codex-assay/loaders/trace"
)

// policyFlags say what signals there are, and how well they can be known.
type policyFlags struct{ policyPath, mapPath string }

func (f *policyFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policyPath, "policy", "", "policy `file` (default: "+policy.FileName+", if there)")
	cmd.Flags().StringVar(&f.mapPath, "map", "", "observability map `file`, over the built-in one")
	// An unset variable in CI must not switch a policy or a baseline off.
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		for _, name := range []string{"policy", "map", "baseline", "job"} {
			if flag := cmd.Flag(name); flag != nil && flag.Changed && flag.Value.String() == "" {
				return fmt.Errorf("--%s is empty; give a file", name)
			}
		}
		return nil
	}
}

// loadPolicy reads the policy. It must have gates only if gated is set.
func (f *policyFlags) loadPolicy(gated bool) (*policy.Loaded, error) {
	return policy.Load(f.policyPath, f.mapPath, gated)
}

// inputFlags are those of every command that reads runs.
type inputFlags struct {
	policyFlags
	since, until, timezone string
	models, projects       []string
	local                  bool
	runningJob             string
}

func (f *inputFlags) add(cmd *cobra.Command) {
	f.policyFlags.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "", "first `day` to count: 2026-09-10, 20260910 or 7d")
	flags.StringVar(&f.until, "until", "", "last `day` to count")
	flags.StringVar(&f.timezone, "timezone", "", "`zone` of days, as Europe/Paris (default: local)")
	flags.StringSliceVar(&f.models, "model", nil, "count only these `models`; * is a wildcard")
	flags.StringSliceVar(&f.projects, "project", nil, "count only these `projects`, by folder name")
}

func (f *inputFlags) addLocal(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.local, "local", false, "quote prompts and commands, credentials masked")
}

// zone returns the one that the flag names, or else the fallback.
func (f *inputFlags) zone(fallback *time.Location) (*time.Location, error) {
	if f.timezone == "" {
		return fallback, nil
	}
	zone, err := time.LoadLocation(f.timezone)
	if err != nil {
		return nil, fmt.Errorf("--timezone: %q is not a zone; write one such as UTC or Europe/Paris", trace.Name(f.timezone))
	}
	return zone, nil
}

func (f *inputFlags) filter() (filter analyze.Filter, err error) {
	filter = analyze.Filter{Models: f.models, Projects: f.projects}
	zone, err := f.zone(time.Local)
	if err != nil {
		return filter, err
	}
	if f.since != "" {
		if filter.Since, _, err = analyze.ParseDay(f.since, time.Now().In(zone)); err != nil {
			return filter, fmt.Errorf("--since: %w", err)
		}
	}
	if f.until != "" {
		if _, filter.Until, err = analyze.ParseDay(f.until, time.Now().In(zone)); err != nil {
			return filter, fmt.Errorf("--until: %w", err)
		}
	}
	if filter.Until != 0 && filter.Since > filter.Until {
		return filter, errors.New("--since is after --until")
	}
	return filter, nil
}

// load reads the paths.
func (f *inputFlags) load(paths []string, need trace.Need, loaded *policy.Loaded) (*analyze.Batch, error) {
	filter, err := f.filter()
	if err != nil {
		return nil, err
	}
	progress, done := startProgress()
	defer done()
	output, _ := os.Stdout.Stat() // without it, a file that the shell has just made is taken as input
	return analyze.Load(paths, analyze.Options{
		Options: recording.Options{Need: need, Rules: loaded.Rules, Local: f.local},
		Filter:  filter, Stdin: os.Stdin, Output: output, Progress: progress, RunningJob: f.runningJob,
	})
}

// formatFlag is --format, with --json as its short form.
type formatFlag struct {
	name    string
	allowed []string
}

// add declares the flag. The first format is the default, and may be empty.
func (f *formatFlag) add(cmd *cobra.Command, formats ...string) {
	f.name, f.allowed = formats[0], slices.DeleteFunc(slices.Clone(formats), func(name string) bool { return name == "" })
	cmd.Flags().Var(f, "format", "one of "+strings.Join(f.allowed, ", "))
	if slices.Contains(f.allowed, "json") {
		cmd.Flags().BoolFunc("json", "short for --format json", func(string) error { return f.Set("json") })
	}
	complete(cmd, "format", f.allowed)
}

func (f *formatFlag) String() string { return f.name }
func (*formatFlag) Type() string     { return "name" }

func (f *formatFlag) Set(name string) error {
	if name == "markdown" {
		name = "md"
	}
	if !slices.Contains(f.allowed, name) {
		return errors.New("it must be one of " + strings.Join(f.allowed, ", "))
	}
	f.name = name
	return nil
}

func complete(cmd *cobra.Command, flag string, values []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// Command codex-assay reads recorded Codex runs offline, labels every figure by how well it is known, and gates on them.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"syscall"
	_ "time/tzdata" // Windows and small containers have no zone files

	"github.com/spf13/cobra"

	_ "codex-assay/cmd/codex-assay/collector"
	"codex-assay/loaders/trace"
	files "codex-assay/reports/atomic"
	"codex-assay/reports/escape"
)

// The exit codes that no verdict has.
const (
	exitError       = 2
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// version is set for a release. Other builds take theirs from the module.
var version string

// process is what the commands share.
type process struct {
	exitCode int
	// lastWords, if set, is called when the process is interrupted.
	lastWords atomic.Pointer[func()]
}

func main() {
	p := &process{}
	go p.endOnInterrupt()
	if err := p.root().Execute(); isClosedPipe(err) {
		p.exitCode = exitClosedPipe
	} else if err != nil {
		if failure, is := errors.AsType[*fs.PathError](err); is && failure.Path == os.Stdout.Name() {
			err = fmt.Errorf("the output could not be written: %w", failure.Err)
		}
		fmt.Fprint(os.Stderr, "codex-assay: ")
		for line := range strings.SplitSeq(strings.ReplaceAll(strings.TrimSpace(err.Error()), "\t", "  "), "\n") {
			fmt.Fprintln(os.Stderr, escape.Terminal(trace.ShortenPaths(line)))
		}
		p.exitCode = exitError
	}
	os.Exit(p.exitCode)
}

func (p *process) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "codex-assay",
		Short: "Exact, labelled figures and gates from recorded Codex runs",
		Long: `codex-assay reads what Codex runs left on disk, offline. It labels every figure
observed, inferred, estimated or unobservable, and checks them against a policy.

A PATH is a file, a folder or - for stdin. With none, it reads $CODEX_HOME, or
else ~/.codex.

Exit codes: 0 pass, 1 fail, 3 continue (evidence is missing), 2 error.`,
		Example: `  codex-assay usage --since 7d
  codex-assay report runs/
  codex-assay compare runs/main runs/branch`,
		Version: buildVersion(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(p.reportCommand(), usageCommand(), p.compareCommand(), showCommand(), signalsCommand(), exportCommand(), initCommand())
	return root
}

// isClosedPipe reports whether the reader of the output has gone. On other systems, SIGPIPE ends the process first.
func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
	return runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

func buildVersion() string {
	if info, known := debug.ReadBuildInfo(); version == "" && known {
		return info.Main.Version
	}
	return version
}

func (p *process) endOnInterrupt() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	<-interrupts
	if lastWords := p.lastWords.Load(); lastWords != nil {
		(*lastWords)()
	}
	files.Abandon()
	os.Exit(exitInterrupted)
}

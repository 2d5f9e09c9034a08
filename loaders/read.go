// Package loaders recognises each input file by its content, and streams the recordings among them, in parallel.
package loaders

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"codex-assay/loaders/appserver"
	"codex-assay/loaders/bench"
	"codex-assay/loaders/execlog"
	"codex-assay/loaders/hooks"
	"codex-assay/loaders/input"
	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/parallel"
	"codex-assay/loaders/rollout"
	"codex-assay/loaders/trace"
)

// Options says how to read.
type Options struct {
	Need trace.Need
	// Since, in Unix milliseconds, passes over recordings that were last written before it.
	Since   int64
	Workers int
	// Thorough turns every shortcut off.
	Thorough bool
	// Progress, if set, is told the bytes read so far and in all, from any goroutine.
	Progress func(done, total int64)
	// Output is the file that the process prints to, or nil. The shell may have made it in an input folder.
	Output fs.FileInfo
	// Sink returns the receiver of a file's events. It is called from any goroutine.
	Sink func(*input.File) trace.Sink
}

// Source is what became of a file.
type Source struct {
	*input.File
	Kind  Kind
	Lines int
	// Stale marks a file that was not opened, because it was last written before Options.Since.
	Stale bool
	// Own marks this program's own output.
	Own      bool
	Findings []trace.Finding
	// Tallies holds the counts of all hook logs, on the last of them.
	Tallies []hooks.Tally

	// held is a hook log that can be read only once, and has to wait for its turn.
	held *jsonl.Stream
	// replaced marks what was a file when it was listed, and is now a pipe or a folder.
	replaced bool
}

// Read streams every recording into its sink, and says of each file what it holds.
func Read(files []*input.File, options Options) []*Source {
	r := &reading{Options: options}
	sources := make([]*Source, len(files))
	parallel.On(options.Workers, len(files), func(i int) { sources[i] = r.stat(files[i]) })
	byStream, streamless := bench.Runs(files)
	r.runs = byStream

	// The largest go first, so that no worker is left alone with one at the end. A giant has all workers to itself.
	// Small files stay in order, which leaves their threads in memory as all that follows goes through them.
	const worthSorting, worthSharing = 512 << 10, 8 << 20
	queue := slices.DeleteFunc(slices.Clone(sources), func(s *Source) bool { return s.Stale })
	slices.SortStableFunc(queue, func(a, b *Source) int { return cmp.Compare(b.Size/worthSorting, a.Size/worthSorting) })
	for left := r.total.Load(); len(queue) > 0 && queue[0].Size > max(worthSharing, left/int64(options.Workers)); queue = queue[1:] {
		r.read(queue[0], options.Workers)
		left -= queue[0].Size
	}
	parallel.On(options.Workers, len(queue), func(i int) { r.read(queue[i], 1) })

	r.readHooks(sources)
	for _, source := range sources {
		if run := byStream[source.File]; run != nil {
			source.Findings = append(source.Findings, run.Findings...)
		} else if run := streamless[source.File]; run != nil {
			source.Kind = Bench
			run.Report(options.Sink(source.File))
		}
	}
	return sources
}

type reading struct {
	Options
	runs        map[*input.File]*bench.Run
	total, done atomic.Int64
}

func (r *reading) stat(file *input.File) *Source {
	source := &Source{File: file}
	if file.Once() {
		return source
	}
	// If this fails, so does opening the file, which reports it.
	if info, err := os.Stat(file.Path); err == nil {
		file.Size, source.Own = info.Size(), info.Size() == 0 && r.Output != nil && os.SameFile(info, r.Output)
		source.replaced = !info.Mode().IsRegular()
		name := trace.BaseName(file.Relative)
		source.Stale = info.ModTime().UnixMilli() < r.Since && strings.HasPrefix(name, "rollout-")
	}
	if !source.Stale {
		r.total.Add(file.Size)
	}
	return source
}

func (r *reading) open(source *Source, use func(*jsonl.Stream)) {
	const bulk = 4 << 20
	if source.replaced {
		source.Findings = append(source.Findings, source.Unread(1, errors.New("it is no longer a file")))
		return
	}
	opened, err := source.Open()
	if err != nil {
		source.Findings = append(source.Findings, source.Unread(1, err))
		return
	}
	defer opened.Close()
	counter := &counter{Reader: opened, reading: r, expected: source.Size}
	stream := jsonl.Open(counter)
	stream.Bulk, stream.Thorough = r.total.Load() > bulk || source.Once(), r.Thorough
	stream.KindOf = func(event []byte) string { return string(recogniseLine(event)) }
	use(stream)
	if source.Size = max(source.Size, counter.bytes); source.held == nil {
		stream.Close()
	}
}

func (r *reading) read(source *Source, workers int) {
	r.open(source, func(stream *jsonl.Stream) {
		var err error
		source.Kind = recognise(source.File, stream)
		switch stream.Workers, stream.Kind = workers, string(source.Kind); source.Kind {
		case Rollout:
			err = rollout.Read(stream, source.Relative, r.Need, r.Sink(source.File))
		case ExecLog:
			err = execlog.Read(stream, r.Need, r.Sink(source.File))
		case Stream:
			var setting appserver.Setting
			if run := r.runs[source.File]; run != nil {
				setting = run
			}
			err = appserver.Read(stream, r.Need, r.Sink(source.File), setting)
		case HookLog:
			if source.Once() {
				source.held = stream
			}
		case Unrelated:
			head, _ := stream.Head()
			source.Own = source.Own || isOwnOutput(head)
			if finding, found := suspect(source.File, stream); found && !source.Own {
				source.Findings = append(source.Findings, finding)
			}
		default:
			err = source.Keep(stream)
		}
		source.finish(stream, err)
	})
}

func (s *Source) finish(stream *jsonl.Stream, err error) {
	if s.Lines = stream.Lines; err != nil {
		s.Findings = append(s.Findings, s.Unread(s.Lines+1, err))
	}
}

// readHooks reads hook logs one after another, since sessions and event ids run on from file to file.
func (r *reading) readHooks(sources []*Source) {
	log := hooks.NewLog(r.Need)
	var last *Source
	for _, source := range sources {
		if source.Kind != HookLog {
			continue
		}
		read := func(stream *jsonl.Stream) { source.finish(stream, log.Read(stream, source.Name, r.Sink(source.File))) }
		if last = source; source.held != nil {
			read(source.held)
		} else {
			r.open(source, read)
		}
	}
	if last != nil {
		last.Tallies = log.Close()
	}
}

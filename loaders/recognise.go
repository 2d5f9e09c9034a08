package loaders

import (
	"bytes"
	"path"
	"strings"

	"codex-assay/loaders/appserver"
	"codex-assay/loaders/execlog"
	"codex-assay/loaders/hooks"
	"codex-assay/loaders/input"
	"codex-assay/loaders/jobs"
	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/rollout"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// Kind is what a file holds.
type Kind string

// The kinds of file.
const (
	Unrelated Kind = ""
	Rollout   Kind = "rollout"
	Stream    Kind = "stream"
	ExecLog   Kind = "exec log"
	HookLog   Kind = "hook log"
	Bench     Kind = "bench run"
	Payload   Kind = "payload"
	Job       Kind = "job"
	Export    Kind = "export"
)

// LookedFor lists the artifacts for a message that none was found.
const LookedFor = "Codex rollouts, exec --json logs, app-server or event streams, bench runs, hook payloads, " +
	"router payloads, job manifests and Parquet exports, plain, gzip or zstd"

func recognise(file *input.File, stream *jsonl.Stream) Kind {
	head, _ := stream.Head()
	if bytes.HasPrefix(head, []byte("PAR1")) {
		return Export
	}
	kind := recogniseLines(stream)
	if kind == Unrelated && stream.Extend() {
		kind = recogniseLines(stream)
	}
	switch head, _ = stream.Head(); {
	case kind != Unrelated:
		return kind
	case router.Claims(file, head):
		return Payload
	case jobs.Claims(file, head):
		return Job
	default:
		return Unrelated
	}
}

// recogniseLines goes by the first line that it knows, since stderr and damage can come before it.
func recogniseLines(stream *jsonl.Stream) Kind {
	tries := 50
	for line := range stream.HeadLines() {
		if line[0] != '{' {
			continue
		}
		if kind := recogniseLine(line); kind != Unrelated {
			return kind
		}
		if tries--; tries == 0 {
			break
		}
	}
	return Unrelated
}

func recogniseLine(line []byte) Kind {
	switch {
	case rollout.Recognise(line):
		return Rollout
	case appserver.Recognise(line):
		return Stream
	case execlog.Recognise(line):
		return ExecLog
	case hooks.Recognise(line):
		return HookLog
	default:
		return Unrelated
	}
}

// suspect returns a finding for a file that seems meant as a recording, but is not recognised as one.
func suspect(file *input.File, stream *jsonl.Stream) (trace.Finding, bool) {
	head, whole := stream.Head()
	head = bytes.TrimSpace(head)
	name := path.Base(file.Relative)
	lines := strings.Contains(name, ".jsonl") || strings.HasSuffix(name, ".ndjson")
	unread := func(cause string) (trace.Finding, bool) {
		return trace.Found(trace.UnreadFile, file.At(1), "the file could not be read: "+cause), true
	}
	switch {
	case stream.Err() != nil && (input.MayBeArtifact(name) || file.Once()):
		return file.Unread(1, stream.Err()), true
	case bytes.HasPrefix(bytes.TrimPrefix(head, []byte{0}), []byte("{\x00")):
		return unread("it is UTF-16 with no byte-order mark; save it as UTF-8")
	case listsEvents(head):
		return unread("its events are in one JSON array; save one on each line")
	case !lines:
		return trace.Finding{}, false
	case bytes.IndexByte(head, 0) >= 0:
		return unread("it is binary data, or compressed with something other than gzip or zstd")
	case len(head) > 0 && strings.HasPrefix(name, "rollout-") && (!whole || bytes.IndexByte(head, '\n') >= 0):
		return unread("it is named as a rollout is, but its first lines are not those of one")
	case len(head) == 0 || head[0] != '{' || strings.HasPrefix(name, "rollout-"):
		return trace.Found(trace.PassedOver, file.At(1), "this was passed over: it holds no events"), true
	default:
		return trace.Finding{}, false
	}
}

func listsEvents(head []byte) bool {
	first, isList := bytes.CutPrefix(head, []byte("["))
	return isList && recogniseLine(jsonl.FirstValue(first)) != Unrelated
}

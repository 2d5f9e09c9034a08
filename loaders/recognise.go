package loaders

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"

	"codex-assay/loaders/appserver"
	"codex-assay/loaders/execlog"
	"codex-assay/loaders/hooks"
	"codex-assay/loaders/input"
	"codex-assay/loaders/jobs"
	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/rollout"
	"codex-assay/loaders/router"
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
	kind, settled := recogniseLines(file, stream)
	for !settled && stream.Extend() {
		kind, settled = recogniseLines(file, stream)
		head, _ = stream.Head()
		settled = settled || isOwnOutput(head) || bytes.IndexByte(head, 0) >= 0 && !input.MayBeArtifact(file.Relative)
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

// isOwnOutput reports whether a text is JSON that this program printed.
func isOwnOutput(head []byte) bool {
	return bytes.HasPrefix(head, []byte("{")) && strings.HasPrefix(gjson.GetBytes(head, "schema").Str, "codex-assay.")
}

// recogniseLines goes by the first line that it knows, since stderr and damage can come before it.
// Unless it is settled, more of the file may tell.
func recogniseLines(file *input.File, stream *jsonl.Stream) (kind Kind, settled bool) {
	tries, notes, quoted := 1000, strings.HasSuffix(file.Relative, ".md"), false
	for line := range stream.HeadLines() {
		// Markdown that quotes events in a code block is no recording.
		if quoted = notes && quoted != bytes.HasPrefix(line, []byte("```")); quoted || line[0] != '{' {
			continue
		}
		if kind = recogniseLine(line); kind == Unrelated {
			if glued := jsonl.Values(line); len(glued) > 0 && len(glued[0]) < len(line) {
				kind = recogniseAny(glued)
			}
		}
		if tries--; kind != Unrelated || tries == 0 {
			return kind, true
		}
	}
	return Unrelated, false
}

func recogniseAny(values [][]byte) Kind {
	for _, value := range values {
		if kind := recogniseLine(value); kind != Unrelated {
			return kind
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

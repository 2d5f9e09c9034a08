package loaders

import (
	"bytes"
	"path"
	"strings"

	"codex-assay/loaders/input"
	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// suspect returns a finding for a file that seems meant as an artifact, but is not recognised as one.
func suspect(file *input.File, stream *jsonl.Stream) (trace.Finding, bool) {
	head, whole := stream.Head()
	head = bytes.TrimSpace(head)
	name := path.Base(file.Relative)
	lines, likely := input.NamedAsLines(name), input.MayBeArtifact(name) || file.Once()
	unread := func(cause string) (trace.Finding, bool) {
		return trace.Found(trace.UnreadFile, file.At(1), "the file could not be read: "+cause), true
	}
	switch {
	case stream.Err() != nil && (likely || len(head) == 0):
		return file.Unread(1, stream.Err()), true
	case bytes.HasPrefix(bytes.TrimPrefix(head, []byte{0}), []byte("{\x00")):
		return unread("it is UTF-32, or UTF-16 with no byte-order mark; save it as UTF-8")
	case listsArtifacts(file, head):
		return unread("its events or payloads are in one JSON array; save one on each line")
	case likely && hidesEvents(stream):
		return unread("other text, such as a time, comes before the event on each line; take it off")
	case (lines || likely && strings.Contains(name, ".json")) && bytes.HasPrefix(head, []byte("version https://git-lfs.")):
		return unread("it is a Git LFS pointer; run git lfs pull")
	case !lines:
		return trace.Finding{}, false
	case bytes.IndexByte(head, 0) >= 0:
		return unread("it is binary data, or compressed with something other than gzip or zstd")
	case len(head) > 0 && strings.HasPrefix(name, "rollout-") && (!whole || bytes.IndexByte(head, '\n') >= 0):
		return unread("it is named as a rollout is, but its first lines are not those of one")
	case !whole && !bytes.HasPrefix(head, []byte("{")):
		return unread("it has no event within the limit of its first 8 MiB")
	case len(head) == 0 || head[0] != '{' || strings.HasPrefix(name, "rollout-"):
		return trace.Found(trace.PassedOver, file.At(1), "this was passed over: it holds no events"), true
	default:
		return trace.Finding{}, false
	}
}

func listsArtifacts(file *input.File, head []byte) bool {
	rest, isList := bytes.CutPrefix(head, []byte("["))
	if !isList {
		return false
	}
	values := jsonl.Values(rest)
	return len(values) > 0 && (recogniseAny(values) != Unrelated || router.Claims(file, values[0]))
}

// hidesEvents reports whether lines end in events, as they do in the logs of docker and of CI services.
// One such line may be a quotation.
func hidesEvents(stream *jsonl.Stream) bool {
	tries, events := 50, 0
	for line := range stream.HeadLines() {
		start := bytes.Index(line, []byte(`{"`))
		if start <= 0 || line[0] == '{' {
			continue
		}
		if recogniseAny(jsonl.Values(line[start:])) != Unrelated {
			events++
		}
		if tries--; tries == 0 || events == 2 {
			break
		}
	}
	return events == 2
}

package rollout

import (
	"strings"

	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

type turnContext struct {
	protocol.Config
	UserInstructions      trace.Text `json:"user_instructions"`
	DeveloperInstructions trace.Text `json:"developer_instructions"`
}

func (e *turnContext) Apply(t *protocol.Thread, at trace.At) error {
	t.Resume(at)
	t.Configure(at, e.Settings())
	t.Instruct(at, "context_user_instructions", e.UserInstructions)
	t.Instruct(at, "context_developer_instructions", e.DeveloperInstructions)
	return nil
}

// usageRecord also names a model, but wrongly so for the compaction before a switch of models.
type usageRecord struct {
	ID    string         `json:"response_id"`
	Usage protocol.Usage `json:"usage"`
}

func newUsageRecord() protocol.Event { return &usageRecord{Usage: protocol.NoUsage} }

func (e *usageRecord) Apply(t *protocol.Thread, at trace.At) error {
	if e.ID == "" {
		e.ID = trace.Unnamed
	}
	return t.Respond(at, e.Usage, trace.Response{ID: e.ID})
}

// compacted also holds copies of old items and of a usage record, none of which is new.
type compacted struct {
	Summary trace.Text `json:"message"`
}

const compactedStart = `{"message":"`

// skimCompacted reads a compaction from the start of its line, which can hold many megabytes of images.
func skimCompacted(payload string) protocol.Event {
	if strings.HasPrefix(payload, compactedStart+`"`) {
		return &compacted{Summary: trace.Empty}
	}
	return &compacted{}
}

func (e *compacted) Apply(t *protocol.Thread, at trace.At) error {
	const countsLocalCompaction = 42
	if e.Summary == trace.Empty || t.Minor > 0 && t.Minor < countsLocalCompaction {
		t.Note(at, trace.CompactedRemotely)
	} else {
		t.Note(at, trace.Compacted)
	}
	return nil
}

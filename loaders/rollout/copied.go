package rollout

import (
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/protocol"
	"codex-assay/loaders/trace"
)

// copied passes over the history that a fork's file starts with.
// Own work starts at the first turn whose id is not older than the thread's own, or else at a stated ordinal.
type copied struct {
	born       uint64
	ownOrdinal int64
	// unsure is set while the latest turn has an id that tells no age.
	unsure bool
	// The latest lines of the kinds that say what the thread starts from. Only these are ever decoded.
	context, settings, total []byte
}

// newCopied returns nil if the file alone cannot show where the copy ends.
func newCopied(meta *sessionMeta, minor int) *copied {
	if born, timed := trace.UUIDTime(meta.ID); timed && minor >= firstTurnID {
		return &copied{born: born}
	}
	if meta.OwnOrdinal > 0 {
		return &copied{ownOrdinal: meta.OwnOrdinal}
	}
	return nil
}

// holds reports whether the line is still part of the copy.
func (c *copied) holds(line *jsonl.Line, p *parsed) bool {
	if c.ownOrdinal > 0 && !p.before(c.ownOrdinal) {
		return false
	}
	switch p.kind {
	case protocol.TurnStartType:
		if p.load(line); p.err == nil && c.ownOrdinal == 0 {
			started, timed := trace.UUIDTime(p.event.(*protocol.TurnStarted).TurnID)
			c.unsure = !timed
			return !timed || started < c.born
		}
	case contextType:
		c.context = append(c.context[:0], line.Text...)
	case protocol.SettingsType:
		c.settings = append(c.settings[:0], line.Text...)
	case protocol.TokenCountType:
		if hasTotal(line, p) {
			c.total = append(c.total[:0], line.Text...)
		}
	}
	return true
}

// inherit emits the model and the running total that the copy ended with.
func (c *copied) inherit(t *protocol.Thread, at trace.At) {
	for _, text := range [][]byte{c.settings, c.context, c.total} {
		line, p := jsonl.Line{Text: text}, parsed{}
		if len(text) == 0 || p.identify(&line) != nil {
			continue
		}
		if p.load(&line); p.err != nil {
			continue
		}
		if count, is := p.event.(*protocol.TokenCount); is {
			count.Inherited = true
		}
		_ = p.event.Apply(t, at) // the ancestor's own file reports its damage
	}
}

func hasTotal(line *jsonl.Line, p *parsed) bool {
	if strings.HasPrefix(p.payload, countStart+"{") {
		return true
	}
	p.load(line)
	return p.err == nil && p.event.(*protocol.TokenCount).Info.Total.Present()
}

package protocol

import (
	"codex-assay/loaders/trace"
)

// Wrapped is a protocol event that a stream carries inside a frame of its own.
type Wrapped struct {
	name  string
	kind  *Type
	event Event
}

// Unwrap decodes the event, if it is needed. Without a name, the event gives its own.
func Unwrap(name string, message trace.Text, need trace.Need) (Wrapped, error) {
	if name == "" {
		var typed struct {
			Type string `json:"type"`
		}
		if err := message.Decode(&typed); err != nil {
			return Wrapped{}, err
		}
		name = typed.Type
	}
	w := Expect(name, message.Source(), need)
	if w.event == nil {
		return w, nil
	}
	return w, message.Decode(w.event)
}

// Expect returns the event with the name, for the caller to decode into its Target. The text starts near the event's own start.
func Expect(name, text string, need trace.Need) Wrapped {
	w := Wrapped{name: name, kind: EventType(name)}
	if w.kind != nil && w.kind.Holds(need, text) {
		w.event = w.kind.New()
	}
	return w
}

// Target is what to decode the event into.
func (w *Wrapped) Target() any {
	if w.event == nil {
		return &struct{}{}
	}
	return w.event
}

// Starts reports whether the event starts a turn.
func (w *Wrapped) Starts() bool { return w.kind == TurnStartType }

// Ignored reports whether the event says nothing that we measure.
func (w *Wrapped) Ignored() bool { return w.kind == Ignored }

// Apply emits what the event says.
func (w *Wrapped) Apply(t *Thread, at trace.At) error {
	if w.kind == nil {
		t.OnUnknown("event/"+w.name, at.Line)
		return nil
	}
	if t.Saw(w.kind, at); w.event == nil {
		return nil
	}
	return w.event.Apply(t, at)
}

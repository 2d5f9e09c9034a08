package payloads

import (
	"fmt"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// Found is one decision, packet, envelope or sidecar record, measured and checked by itself. It keeps no text.
type Found struct {
	kind router.Kind
	pos  trace.Pos
	cut  bool
	size extent
	// hash identifies the whole document.
	hash     string
	heaviest []KeyWeight
	// goal and action are the names by which documents are paired.
	goal, action string
	// stated holds what a decision and its envelope must agree on.
	stated []statement
	packet *packet
	// source is the decision that an envelope says it was made from.
	source source
	ledger ledger
}

// statement is a recorded field, by the hash of its value.
type statement struct {
	field, hash string
	pos         trace.Pos
}

// placed is a document and the way to point into it.
type placed struct {
	router.Document
	at func(line int) trace.Pos
}

func (p placed) field(path string) trace.Pos { return p.at(p.LineOf(path)) }

func examine(document placed) Found {
	found := Found{kind: document.Kind, pos: document.at(document.Line), cut: document.Cut}
	if document.Cut {
		const reason = "the tool's output was cut; raise its limit, or save the payload to a file"
		found.size = unmeasured(reason)
		found.ledger.note(Truncated, found.pos, reason)
		if document.Kind == router.KindEnvelope {
			found.ledger.record(budget, evidence.Unknown(reason))
		}
	} else {
		shape := router.Measure(document.Source)
		found.size, found.hash, found.heaviest = measured(shape.Size), shape.Hash, heaviest(shape.Keys)
	}
	found.ledger.checkTypes(document)
	switch {
	case document.Decision != nil:
		found.readSubject(document, document.Decision.Subject)
		found.checkDecision(document)
	case document.Envelope != nil:
		found.readSubject(document, document.Envelope.Subject)
		if !document.Cut {
			found.checkEnvelope(document)
		}
	case document.Sidecar != nil:
		found.ledger.checkSidecar(document)
	}
	return found
}

func (l *ledger) checkTypes(document placed) {
	if document.Mistyped != "" {
		l.contradict(document.field(document.Mistyped), document.Mistyped+" holds a value of the wrong type")
	}
}

func (f *Found) readSubject(document placed, subject router.Subject) {
	f.goal, f.action = trace.Name(subject.Goal), trace.Name(subject.EffectiveAction)
	state := func(field string, value any) {
		if value != "" {
			f.stated = append(f.stated, statement{field, router.HashText(fmt.Sprint(value)), document.field(field)})
		}
	}
	state("goal_id", subject.Goal)
	state("decision", subject.Verdict)
	state("effective_action", subject.EffectiveAction)
	state("state", subject.State)
	if subject.ShouldRun != nil {
		state("should_run", *subject.ShouldRun)
	}
	if subject.OpenCount != nil {
		state("open_count", *subject.OpenCount)
	}
}

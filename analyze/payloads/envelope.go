package payloads

import (
	"fmt"

	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// source is an envelope's record of its decision.
type source struct {
	chars int
	hash  string
	pos   trace.Pos
}

func (l *ledger) contradictEnvelope(pos trace.Pos, message string) {
	l.contradict(pos, message, signalsOf(EnvelopeStep, EnvelopeRatio)...)
}

func (f *Found) checkEnvelope(document placed) {
	envelope := document.Envelope
	f.source = source{envelope.Compaction.SourceChars, envelope.Signature.DecisionHash, document.field("compaction.source_json_bytes")}
	f.ledger.ran(consistency)
	switch signature := envelope.Signature; {
	case !document.SignatureHolds():
		f.ledger.contradictEnvelope(document.field("action_signature.envelope_hash"),
			"the envelope's action fields do not have the hash that it records")
	case !signature.Matches || signature.SourceHash != signature.EnvelopeHash:
		f.ledger.contradictEnvelope(document.field("action_signature.source_hash"),
			"the envelope's signature does not match that of its source")
	}
	// The hash does not cover this copy of the user's flag.
	if outer, inner := envelope.ActionRequired, envelope.User.ActionRequired; outer != nil && inner != nil && *outer != *inner {
		f.ledger.contradictEnvelope(document.field("action_required"), "action_required differs from user.action_required")
	}
	if envelope.Capsule.Witness != nil {
		f.checkParity(document)
	}
	f.checkCompaction(document)
}

// checkParity makes sure that the packet can be had from the envelope, rebuilt or retained.
func (f *Found) checkParity(document placed) {
	const path = "contract_capsule.protocol_action_packet."
	witness, pos := document.Envelope.Capsule.Witness, document.field(path+"summary_hash")
	summary, parity := document.Envelope.Rebuild()
	switch {
	case witness.Summary != "" && router.HashText(witness.Summary) != witness.SummaryHash:
		f.ledger.contradictEnvelope(pos, "the retained summary does not have the recorded hash")
		return
	case witness.Summary != "":
		summary = witness.Summary
	case !parity:
		f.ledger.contradictEnvelope(pos, "the envelope leaves the packet's summary out, but its fields do not rebuild it")
		return
	}
	f.readPacket(summary, pos)

	fits := witness.Status == router.SummaryRetained && witness.Summary != ""
	if witness.Verified {
		fits = parity && (witness.Status == router.Verified && len(witness.Residue) == 0 ||
			witness.Status == router.VerifiedWithResidue && len(witness.Residue) > 0)
	}
	if !fits {
		f.ledger.contradictEnvelope(document.field(path+"derivation_status"), "the recorded parity differs from what rebuilding the packet gives")
	}
}

func (f *Found) checkCompaction(document placed) {
	const usualBudget = 8192
	compaction, chars := document.Envelope.Compaction, int(f.size.chars.Value)
	// The recorded size counts its own digits, so the router can miss by one.
	if difference := compaction.EnvelopeChars - chars; difference < -1 || difference > 1 {
		f.ledger.contradictEnvelope(document.field("compaction.envelope_json_bytes"),
			fmt.Sprintf("the envelope records a size of %d, but has %d characters", compaction.EnvelopeChars, chars))
	}
	ratio := shrinkage(recorded(compaction.EnvelopeChars).chars, recorded(compaction.SourceChars).chars, envelopeDecimals)
	if ratio.Value != compaction.Ratio {
		f.ledger.contradictEnvelope(document.field("compaction.byte_reduction_ratio"),
			fmt.Sprintf("the envelope records a ratio of %v, but its recorded sizes give %v", compaction.Ratio, ratio.Value))
	}
	limit := compaction.Budget
	if limit <= 0 {
		limit = usualBudget
	}
	if compaction.WithinBudget != (compaction.EnvelopeChars <= limit) {
		f.ledger.contradict(document.field("compaction.within_budget"), "within_budget does not fit the recorded size and budget", OverBudget)
	}
	f.ledger.ran(budget)
	if chars > limit {
		f.ledger.fail(budget, document.field("compaction.budget_bytes"),
			fmt.Sprintf("the envelope has %d characters, over its budget of %d", chars, limit))
	}
}

// checkPair compares an envelope with the decision beside it.
func (l *ledger) checkPair(decision, envelope *Found) {
	for _, ours := range envelope.stated {
		for _, theirs := range decision.stated {
			if ours.field == theirs.field && ours.hash != theirs.hash {
				l.contradictEnvelope(ours.pos, "the envelope's "+ours.field+" differs from its decision's")
			}
		}
	}
	if decision.packet != nil && envelope.packet != nil && decision.packet.hash != envelope.packet.hash {
		l.contradict(envelope.packet.pos, "the envelope stands for a different packet than its decision holds",
			append(packetSignals(), signalsOf(EnvelopeStep, EnvelopeRatio)...)...)
	}
	chars := int(decision.size.chars.Value)
	if !decision.cut && !envelope.cut && (envelope.source.chars != chars || envelope.source.hash != decision.hash) {
		l.note(SourceDiffers, envelope.source.pos, fmt.Sprintf("the envelope's source (%d characters) is not the printed "+
			"decision (%d); this is normal, since the router trims a decision to print it", envelope.source.chars, chars))
	}
}

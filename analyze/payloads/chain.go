package payloads

import (
	"cmp"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// chain gathers the forms of one decision.
type chain struct {
	pos                trace.Pos
	decision, envelope *Found
	// others holds sidecars and packets without a decision.
	others []*Found
	// full is the full text of a router other than LoopX.
	full     *rendering
	variants []rendering
	rows     []row
	ledger   ledger
}

// rendering is a file that is measured as plain text or JSON.
type rendering struct {
	name     string
	pos      trace.Pos
	size     extent
	heaviest []KeyWeight
	// text is kept only for a router summary, until it is checked.
	text string
}

const (
	fullName   = "full"
	routerName = "router"
)

// take adds a document to the chain, unless its place is filled.
func (c *chain) take(found *Found) bool {
	switch {
	case found.kind == router.KindDecision && c.decision == nil:
		c.decision = found
	case found.kind == router.KindEnvelope && c.envelope == nil:
		c.envelope = found
	case found.kind == router.KindPacket || found.kind == router.KindSidecar:
		c.others = append(c.others, found)
	default:
		return false
	}
	return true
}

// documents lists the chain's documents, the best source first.
func (c *chain) documents() []*Found {
	all := append([]*Found{c.decision, c.envelope}, c.others...)
	return slices.DeleteFunc(all, func(found *Found) bool { return found == nil })
}

// pair sorts the documents of several calls into chains. The router's state moves on between calls,
// so documents join only if they are of one goal and nothing shows them to be of different moments.
func pair(documents []Found) []*chain {
	// A long log would otherwise take quadratic time, and a partner is never far.
	const reach = 64
	var chains []*chain
next:
	for i := range documents {
		found := &documents[i]
		for _, c := range slices.Backward(chains[max(0, len(chains)-reach):]) {
			if sameMoment(c.documents()[0], found) && c.take(found) {
				continue next
			}
		}
		fresh := &chain{pos: found.pos}
		fresh.take(found)
		chains = append(chains, fresh)
	}
	return chains
}

func sameMoment(a, b *Found) bool {
	var differences ledger
	differences.checkPair(a, b)
	return a.goal == b.goal && len(differences.doubts) == 0
}

// scenario derives the chain's figures.
func (c *chain) scenario() (*Scenario, []trace.Finding) {
	s := &Scenario{Pos: c.pos, Figures: map[string]evidence.Figure{}}
	packet := c.mergeDocuments()

	full := unmeasured("there is no full decision; save it as NAME.full.json")
	if c.decision != nil {
		full, s.Heaviest, s.Pos = c.decision.size, c.decision.heaviest, c.decision.pos
	} else if c.full != nil {
		full, s.Heaviest, s.Pos = c.full.size, c.full.heaviest, c.full.pos
	}
	full.store(DecisionStep, s.Figures)
	c.storeEnvelope(full, s.Figures)
	c.storeSummaries(full, packet, s.Figures)
	c.storeVariants(full, s)

	sidecars := 0
	for _, found := range c.others {
		if found.kind == router.KindSidecar {
			sidecars++
		}
	}
	s.Figures[SidecarRecords] = evidence.Of(sidecars, evidence.Observed)
	c.ledger.settle(s.Figures)
	return s, c.ledger.findings
}

// mergeDocuments takes over the checks of each document, and returns the packet from the best source.
func (c *chain) mergeDocuments() (best *packet) {
	for _, found := range c.documents() {
		own := found.ledger
		if best != nil && found.packet != nil && found.packet.hash == best.hash {
			// One packet in several forms calls a model once.
			own.outcomes = slices.DeleteFunc(slices.Clone(own.outcomes), func(o outcome) bool { return o.signal == HotPathCalls })
		}
		c.ledger.merge(own)
		best = cmp.Or(best, found.packet)
	}
	if c.decision != nil && c.envelope != nil {
		c.ledger.checkPair(c.decision, c.envelope)
	}
	return best
}

func (c *chain) storeEnvelope(full extent, figures map[string]evidence.Figure) {
	envelope := unmeasured("there is no envelope; record one with --turn-envelope")
	if c.envelope != nil {
		envelope = c.envelope.size
		if !full.chars.Known() && c.envelope.source.chars > 0 {
			full = recorded(c.envelope.source.chars)
		}
	}
	envelope.store(EnvelopeStep, figures)
	figures[EnvelopeRatio] = shrinkage(envelope.chars, full.chars, envelopeDecimals)
}

// storeSummaries measures the packet and the router's summary of it. Of several summaries, the longest counts.
func (c *chain) storeSummaries(full extent, packet *packet, figures map[string]evidence.Figure) {
	rule := unmeasured("there is no action packet")
	if packet != nil {
		rule = measured(packet.size)
	}
	summary := unmeasured("there is no router summary; add a comparison report or NAME.router.txt")
	offer := func(size extent) {
		if !summary.chars.Known() || size.chars.Value > summary.chars.Value {
			summary = size
		}
	}
	for _, r := range c.rows {
		var size extent
		rule, size = c.ledger.checkRow(r, packet)
		offer(size)
	}
	for _, variant := range c.variants {
		if variant.name == routerName {
			c.checkSummaryFile(variant, packet)
			offer(variant.size)
		}
	}
	rule.store(PacketStep, figures)
	summary.store(RouterStep, figures)
	figures[PacketRatio] = shrinkage(rule.chars, full.chars, summaryDecimals)
	if c.full != nil && !rule.chars.Known() {
		rule = full
	}
	figures[PayloadRatio] = shrinkage(summary.chars, rule.chars, summaryDecimals)
}

func (c *chain) checkSummaryFile(file rendering, packet *packet) {
	if !file.size.chars.Known() {
		c.ledger.record(boundary, file.size.chars)
		return
	}
	pos := file.pos
	pos.Line = lineOfLeak(file.text)
	c.ledger.checkBoundary(file.text, pos)
	switch {
	case packet != nil:
		c.ledger.checkClarity(file.text, packet, file.pos)
	case c.decision == nil && c.full == nil:
		c.ledger.record(clarity, evidence.Unknown("the decision that the router summary stands for is absent"))
	}
}

func (c *chain) storeVariants(full extent, s *Scenario) {
	for _, rendering := range c.variants {
		figures := map[string]evidence.Figure{VariantRatio: shrinkage(rendering.size.chars, full.chars, summaryDecimals)}
		rendering.size.store(VariantStep, figures)
		s.Variants = append(s.Variants, Variant{rendering.name, rendering.pos, figures})
	}
	s.Figures[Variants] = evidence.Of(len(s.Variants), evidence.Observed)
	for _, signal := range signalsOf(VariantStep, VariantRatio) {
		worst := evidence.Aggregate{Stat: evidence.Max}
		if signal == VariantRatio {
			worst.Stat = evidence.Min
		}
		for _, variant := range s.Variants {
			worst.Add(variant.Figures[signal])
		}
		if len(s.Variants) == 0 {
			worst.Add(evidence.Unknown("there is no NAME.VARIANT.EXT beside a NAME.full.EXT"))
		}
		s.Figures[signal] = worst.Figure()
	}
}

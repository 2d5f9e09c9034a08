package payloads

import (
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// packet is what is kept of an action packet: enough to judge a router's summary of it.
type packet struct {
	size router.Size
	hash string
	pos  trace.Pos
	// actor is empty if the packet is malformed.
	actor               string
	userRequired, quiet bool
}

func packetSignals() []string { return signalsOf(PacketStep, PacketRatio, PayloadRatio) }

// checkDecision compares a decision's packet with the contracts that it summarises.
func (f *Found) checkDecision(document placed) {
	decision := document.Decision
	if decision.Packet == nil {
		return
	}
	pos := document.field("protocol_action_packet.summary")
	fields, wellFormed := f.readPacket(decision.Packet.Summary, pos)
	if !wellFormed {
		return
	}
	for field, stated := range decision.Contract() {
		if stated != "" && stated != fields[field] {
			f.ledger.contradict(pos, "the packet's "+router.Field(field).String()+" differs from its decision's", packetSignals()...)
		}
	}
}

// readPacket keeps a packet's measures, and checks what can be checked of it alone.
func (f *Found) readPacket(summary string, pos trace.Pos) (router.Packet, bool) {
	fields, wellFormed := router.ParsePacket(summary)
	f.packet = &packet{size: router.SizeOf(summary), hash: router.HashText(summary), pos: pos}
	f.ledger.ran(consistency)
	f.ledger.ran(hotPath)
	if fields[router.LLM] != router.NoAPI {
		f.ledger.fail(hotPath, pos, "the packet does not say llm=no_api")
	}
	if !wellFormed {
		f.ledger.contradict(pos, "the packet's summary lacks a required field, or has its fields out of order", packetSignals()...)
		return fields, false
	}
	f.packet.actor = trace.Name(fields[router.Actor])
	f.packet.userRequired, f.packet.quiet = fields.Says(router.UserRequired), fields.Says(router.QuietNoop)
	if !actorFits(fields) {
		f.ledger.contradict(pos, "the packet's actor does not fit the actions that it requires", packetSignals()...)
	}
	return fields, true
}

func actorFits(fields router.Packet) bool {
	user, agent := fields.Says(router.UserRequired), fields.Says(router.AgentRequired)
	switch fields[router.Actor] {
	case router.ActorAgent:
		return !user
	case router.ActorUser:
		return user && !agent
	case router.ActorWithGate:
		return user && agent
	default:
		return true // the list of actors is open
	}
}

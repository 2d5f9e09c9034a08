package router

import "strings"

const (
	viewTitle  = " Quota Should Run"
	viewPacket = "- protocol_action_packet: schema="
)

// isView reports whether text is the Markdown form of a decision. A page that quotes one in a code block is not.
func isView(text string) bool {
	title, _, _ := strings.Cut(strings.TrimLeft(text, whitespace), "\n")
	if strings.HasPrefix(title, "# ") && strings.HasSuffix(strings.TrimSpace(title), viewTitle) {
		return strings.Contains(text, "\n- should_run: ") || strings.Contains(text, "\n"+viewPacket)
	}
	before, _, found := strings.Cut(text, viewPacket+packetSchema+" actor=")
	return found && (before == "" || strings.HasSuffix(before, "\n")) && strings.Count(before, "```")%2 == 0
}

// parseView reads the first decision of a Markdown view. Its Line is that of the packet.
func parseView(text string) Document {
	view := Document{Kind: KindPacket, Line: 1, Decision: &Decision{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimRight(line, "\r\n")
		if goal, found := strings.CutPrefix(line, "- goal_id: "); found {
			view.Decision.Goal = strings.Trim(goal, "`")
		} else if action, found := strings.CutPrefix(line, "- effective_action: "); found {
			view.Decision.EffectiveAction = strings.Trim(action, "`")
		} else if packet, found := strings.CutPrefix(line, viewPacket); found {
			_, summary, _ := strings.Cut(packet, " ")
			view.Source, view.Line, view.Decision.Packet = line, number, &RecordedPacket{summary}
			break
		}
	}
	return view
}

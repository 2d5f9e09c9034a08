package payloads

import (
	"cmp"
	"strings"

	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// InOutput finds the decisions and envelopes that a tool printed. It is cheap for output that holds none.
func InOutput(output trace.Text, pos trace.Pos) []Found {
	if !strings.Contains(output.Source(), "_v0") || !router.MayEmbed(output.Source()) {
		return nil
	}
	var all []Found
	// An MCP result holds its payload twice: as text and as structured content.
	seen := map[string]bool{}
	for _, document := range router.Embedded(output.String()) {
		found := examine(placed{document, func(int) trace.Pos { return pos }})
		if found.cut || !seen[found.hash] {
			all, seen[found.hash] = append(all, found), true
		}
	}
	return all
}

// FromTurn makes scenarios of what one turn's tools printed, in order. Their Key is left to the caller.
func FromTurn(found []Found) (scenarios []*Scenario, findings []trace.Finding) {
	for _, c := range pair(found) {
		scenario, own := c.scenario()
		first := c.documents()[0]
		scenario.Group = cmp.Or(first.goal, "unknown") + "/" + cmp.Or(first.action, "none")
		scenarios, findings = append(scenarios, scenario), append(findings, own...)
	}
	return scenarios, ordered(findings)
}

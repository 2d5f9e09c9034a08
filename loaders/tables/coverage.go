package tables

import (
	"github.com/goccy/go-json"

	"codex-assay/loaders/trace"
)

// Coverage is stored by name, so that facets can be added. One that an export does not name is unobservable.
type Coverage trace.Coverage

var facetNames = [len(Coverage{})]string{
	trace.Turns: "turns", trace.TurnEnds: "turn_ends", trace.Tokens: "tokens", trace.Requests: "requests", trace.Clock: "clock",
	trace.Timestamps: "timestamps", trace.FirstToken: "first_token", trace.Config: "config", trace.Requested: "requested_config",
	trace.RateLimits: "rate_limits", trace.Messages: "messages", trace.Reasonings: "reasoning", trace.Instructions: "instructions",
	trace.Catalogue: "skills", trace.Calls: "calls", trace.ShellOutcomes: "shell_outcomes", trace.ShellTimes: "shell_times",
	trace.PatchOutcomes: "patch_outcomes", trace.PatchLines: "patch_lines", trace.MCPOutcomes: "mcp_outcomes", trace.MCPTimes: "mcp_times",
	trace.Compactions: "compactions", trace.Rollbacks: "rollbacks", trace.Agents: "agents", trace.Probes: "probes",
}

// MarshalJSON writes an object of labels.
func (c Coverage) MarshalJSON() ([]byte, error) {
	text := make([]byte, 0, 32*len(c))
	for facet, label := range c {
		text = append(append(append(append(append(text, `,"`...), facetNames[facet]...), `":"`...), label.String()...), '"')
	}
	text[0] = '{'
	return append(text, '}'), nil
}

// UnmarshalJSON reads it.
func (c *Coverage) UnmarshalJSON(text []byte) error {
	var labels map[string]string
	err := json.Unmarshal(text, &labels)
	for facet, name := range facetNames {
		c[facet] = trace.Unobservable
		if label, named := labels[name]; named && err == nil {
			c[facet], err = parseLabel(label)
		}
	}
	return err
}

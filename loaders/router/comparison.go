package router

// Comparison is a report that sets a router's summaries against the packets they replace.
// A nil field was not recorded.
type Comparison struct {
	CLIInvoked *bool           `json:"codex_cli_invoked"`
	APIInvoked *bool           `json:"direct_llm_api_invoked"`
	EnvRead    *bool           `json:"env_read"`
	Rows       []ComparisonRow `json:"scenarios"`
	Aggregate  struct {
		Count          *int     `json:"scenario_count"`
		FactsPreserved *bool    `json:"all_required_facts_preserved"`
		Clear          *bool    `json:"all_action_clarity_passed"`
		Safe           *bool    `json:"all_boundary_safety_passed"`
		MinRatio       *float64 `json:"min_payload_shrinkage_ratio"`
	} `json:"aggregate"`
}

// ComparisonRow is one scenario of a comparison.
type ComparisonRow struct {
	ID             string   `json:"scenario_id"`
	RuleChars      *int     `json:"rule_summary_chars"`
	RouterChars    *int     `json:"router_summary_chars"`
	Ratio          *float64 `json:"payload_shrinkage_ratio"`
	FactsPreserved *bool    `json:"required_facts_preserved"`
	Clear          *bool    `json:"action_clarity_passed"`
	Safe           *bool    `json:"boundary_safety_passed"`
	CLIInvoked     bool     `json:"codex_cli_invoked"`
	APIInvoked     bool     `json:"direct_llm_api_invoked"`
	Summary        *string  `json:"router_summary"`
}

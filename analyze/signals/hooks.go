package signals

import "codex-assay/loaders/hooks"

var hookSignals = []Signal{
	{
		Name: hooks.Events, Unit: "events", Scope: Batch, Map: []string{"hook_ingest"},
		Definition: "Hook payloads that were accepted and loaded: the persistent and the ephemeral ones, without repeats.",
	},
	{
		Name: hooks.PersistentEvents, Unit: "events", Scope: Batch, Map: []string{"hook_ingest"},
		Definition: "Accepted hook payloads whose persistence class is persistent, or is not given.",
	},
	{
		Name: hooks.EphemeralEvents, Unit: "events", Scope: Batch, Map: []string{"hook_ingest"},
		Definition: "Accepted hook payloads whose persistence class is ephemeral.",
	},
	{
		Name: hooks.DiagnosticsEvents, Unit: "events", Scope: Batch, Map: []string{"hook_ingest"},
		Definition: "Accepted hook payloads whose persistence class is diagnostics_only, which feed no other signal.",
	},
	{
		Name: hooks.DuplicateEvents, Unit: "events", Scope: Batch, Map: []string{"hook_ingest"},
		Definition: "Valid hook payloads left out because their session already had their event id.",
	},
	{
		Name: hooks.InvalidEvents, Unit: "events", Scope: Batch, Map: []string{"hook_ingest"}, Findings: []string{hooks.InvalidHook},
		Definition: "Hook payloads that break the ingest contract, and so stay out of every other figure.",
	},
}

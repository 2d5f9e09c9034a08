package signals

import (
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/payloads"
)

var payloadMap = []string{"router_payloads"}

// InvalidFindings lists the codes of the findings that make a figure invalid.
var InvalidFindings = []string{payloads.Contradiction}

var payloadSignals = slices.Concat(
	payloadSizes(payloads.DecisionStep, "the full decision, compact if it is JSON"),
	payloadSizes(payloads.EnvelopeStep, "the turn envelope, as compact JSON"),
	payloadSizes(payloads.PacketStep, "the action packet's summary"),
	payloadSizes(payloads.RouterStep, "the router's summary"),
	payloadSizes(payloads.VariantStep, "the largest variant of the full text"),
	[]Signal{
		payloadRatio(payloads.PayloadRatio, "The share of the packet's characters that the router's summary saves."),
		payloadRatio(payloads.PacketRatio, "The share of the full decision's characters that the packet saves."),
		payloadRatio(payloads.EnvelopeRatio, "The share of the full decision's characters that the envelope saves."),
		payloadRatio(payloads.VariantRatio, "The share of the full text's characters that its largest variant saves."),
		payloadCount(payloads.Variants, "Files named NAME.VARIANT.EXT beside a NAME.full.EXT."),
		payloadCount(payloads.SidecarRecords, "Records of cold-path experiments with the Codex CLI."),
		payloadCount(payloads.ClarityFailures,
			"Router summaries that leave out the actor, no_api, a required user action or a quiet no-op.", payloads.UnclearAction),
		payloadCount(payloads.BoundaryFailures,
			"Credentials, home paths, stray sidecar fields and admitted CLI, API or environment use.", payloads.BoundaryBreach),
		payloadCount(payloads.HotPathCalls, "Action packets that do not say llm=no_api.", payloads.HotPathLLM),
		payloadCount(payloads.OverBudget, "Envelopes with more characters than their budget.", payloads.EnvelopeOverBudget),
		payloadCount(payloads.SidecarFailures,
			"Sidecar runs that failed, were not ephemeral or did not say no_api.", payloads.SidecarFailed),
		payloadCount(payloads.Contradictions,
			"Recorded lengths, ratios, flags, packet fields and hashes that differ when recomputed.", payloads.Contradiction),
	},
)

func payloadSizes(step payloads.Step, of string) []Signal {
	size := func(name, unit, definition string, method evidence.Label) Signal {
		return Signal{Name: name, Unit: unit, Definition: definition, Scope: Payload, Stat: evidence.Max, Map: payloadMap, Method: method}
	}
	return []Signal{
		size(step.Chars(), "chars", "Code points in "+of+".", evidence.Observed),
		size(step.Bytes(), "bytes", "UTF-8 bytes in "+of+".", evidence.Observed),
		size(step.Tokens(), "tokens", "Tokens in "+of+", at four characters each.", evidence.Estimated),
	}
}

func payloadRatio(name, definition string) Signal {
	return Signal{Name: name, Unit: "ratio", Definition: definition, Scope: Payload, Stat: evidence.Min, Total: "min_" + name, Map: payloadMap}
}

func payloadCount(name, definition string, findings ...string) Signal {
	return Signal{Name: name, Unit: "count", Definition: definition, Scope: Payload, Map: payloadMap, Findings: findings}
}

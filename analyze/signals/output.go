package signals

import (
	"slices"

	"codex-assay/analyze/behaviour"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

var (
	messageMap  = []string{"assistant_output", "AgentMessage"}
	lengthMap   = entries(messageMap, "message_length_metrics")
	couplingMap = entries(messageMap, "verbosity_tool_coupling")
)

func outputSignals() []Signal {
	length := func(name, unit, definition string, of facts.Tally) Signal {
		return tally(name, unit, definition, of, lengthMap, trace.Messages)
	}
	coupling := func(name, definition string, of facts.Tally) Signal {
		return tally(name, "count", definition, of, couplingMap, trace.Messages)
	}
	return slices.Concat([]Signal{
		length("assistant_messages", "count", "Messages that the assistant showed.", facts.Messages),
		length("assistant_chars", "chars", "Code points in those messages.", facts.MessageChars),
		length("assistant_tokens", "tokens", "Tokens in those messages, at four characters each.", facts.MessageTokens).by(evidence.Estimated),
		length("assistant_sentences", "count", "Full stops, question marks and exclamation marks in them, and at least one a message.", facts.Sentences),
		length("assistant_paragraphs", "count", "Their pieces between blank lines.", facts.Paragraphs),
		length("assistant_bullets", "count", "Their lines that start a list item.", facts.Bullets),
		length("assistant_code_blocks", "count", "Their pairs of code fences.", facts.CodeBlocks),
		tally("visible_reasoning_chars", "chars", "Code points in the reasoning that was shown, which is not the hidden reasoning.",
			facts.ReasoningChars, []string{"assistant_output", "AgentReasoning", "AgentReasoningRawContent"}, trace.Reasonings),
		coupling("silent_tool_bursts", "Tool calls with no message since the call before.", facts.SilentCalls),
		coupling("micro_narrated_tool_bursts", "Tool calls after messages of up to 80 estimated tokens.", facts.BrieflyNarratedCalls).by(evidence.Estimated),
		coupling("talk_then_act_bursts", "Tool calls after messages of more than that.", facts.NarratedCalls).by(evidence.Estimated),
		{
			Name: "assistant_tokens_per_tool_call", Unit: "ratio", Definition: "Estimated tokens of messages for each tool call.",
			Scope: Thread, Map: couplingMap, ratio: [2]string{"assistant_tokens", "tool_calls"}, nothing: "no tool was called",
		},
	}, discourseSignals())
}

func discourseSignals() []Signal {
	discourseMap := entries(messageMap, "message_discourse_categories")
	list := []Signal{
		tally("unclassified_messages", "count", "Messages that are not in English, and so get no category.",
			facts.Unclassified, discourseMap, trace.Messages).by(evidence.Inferred),
	}
	for i, category := range behaviour.Categories {
		signal := tally(category.Name+"_messages", "count", "Messages that "+category.Does+".",
			facts.Discourse+facts.Tally(i), discourseMap, trace.Messages).by(evidence.Inferred)
		count := signal.ofTurn
		signal.ofTurn = func(t *facts.Turn) evidence.Figure {
			const notEnglish = "discourse categories are known only for messages in English"
			switch t.Work.Counts[facts.Unclassified] {
			case 0:
				return count(t)
			case t.Work.Counts[facts.Messages]:
				return evidence.Unknown(notEnglish)
			default:
				return count(t).Lacking(evidence.AtLeast, notEnglish)
			}
		}
		list = append(list, signal)
	}
	return list
}

package payloads

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

// extent is the size of one step, as far as it is known.
type extent struct{ chars, bytes evidence.Figure }

func measured(size router.Size) extent {
	return extent{evidence.Of(size.Chars, evidence.Observed), evidence.Of(size.Bytes, evidence.Observed)}
}

// recorded is the size of a text that is absent, on a report's word.
func recorded(chars int) extent {
	return extent{evidence.Of(chars, evidence.Inferred), evidence.Unknown("only the length in characters is recorded")}
}

func unmeasured(reason string) extent {
	return extent{evidence.Unknown(reason), evidence.Unknown(reason)}
}

func (e extent) store(step Step, figures map[string]evidence.Figure) {
	const charsPerToken = 4
	tokens := e.chars
	if chars := int(e.chars.Value); e.chars.Known() {
		tokens = evidence.Of(max(min(chars, 1), chars/charsPerToken), evidence.Estimated)
	}
	figures[step.Chars()], figures[step.Bytes()], figures[step.Tokens()] = e.chars, e.bytes, tokens
}

// signalsOf lists a step's sizes and the given ratios, which stand or fall together.
func signalsOf(step Step, ratios ...string) []string {
	return append(ratios, step.Chars(), step.Bytes(), step.Tokens())
}

// The router rounds its two ratios differently.
const (
	summaryDecimals  = 3
	envelopeDecimals = 4
)

// shrinkage is the share of the whole that the part saves.
func shrinkage(part, whole evidence.Figure, decimals int) evidence.Figure {
	switch {
	case !part.Known():
		return part
	case !whole.Known():
		return whole
	case whole.Value <= 0:
		return evidence.Unknown("the text that it is compared with is empty")
	}
	return evidence.Of(round(1-part.Value/whole.Value, decimals), max(part.Label, whole.Label))
}

// round rounds the exact binary value, ties to even, as Python does. Scaling by a power of ten first would not.
func round(value float64, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64) // its own output always parses
	if rounded == 0 {
		return 0 // never -0
	}
	return rounded
}

// heaviest lists an object's largest members. A key that is no identifier may be free text, and is not kept.
func heaviest(keys map[string]int) []KeyWeight {
	const listed = 5
	var weights []KeyWeight
	for key, chars := range keys {
		weights = append(weights, KeyWeight{key, chars})
	}
	slices.SortFunc(weights, func(a, b KeyWeight) int { return cmp.Or(b.Chars-a.Chars, cmp.Compare(a.Key, b.Key)) })
	weights = slices.Clone(weights[:min(listed, len(weights))])
	for i, weight := range weights {
		weights[i].Key = "(other)"
		if weight.Key != "" && strings.Trim(strings.ToLower(weight.Key), "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" {
			weights[i].Key = trace.Name(weight.Key)
		}
	}
	return weights
}

package behaviour

import (
	"strings"
	"unicode/utf8"

	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

// CharsPerToken is the rule of thumb behind every estimate of tokens from text.
const CharsPerToken = 4

// briefNarration is the most estimated tokens that count as a brief word before a call.
const briefNarration = 80

// narration is what the assistant has said since its last call.
type narration struct {
	messages, tokens int
}

func countChars(text string) int { return utf8.RuneCountInString(text) }

func (w *Watcher) answer(message trace.Message) {
	text := message.Text.In(&w.text)
	read := scan(text)
	tokens := max(1, read.chars/CharsPerToken)
	w.messages++
	w.tokens += tokens
	w.count(facts.Messages, 1)
	w.count(facts.MessageChars, read.chars)
	w.count(facts.MessageTokens, tokens)
	if strings.TrimSpace(text) != "" {
		w.count(facts.Sentences, max(1, read.stops))
	}
	w.count(facts.CodeBlocks, strings.Count(text, "```")/2)
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if strings.TrimSpace(paragraph) != "" {
			w.count(facts.Paragraphs, 1)
		}
	}
	for line := range strings.Lines(text) {
		if isBullet(strings.TrimLeft(line, " \t")) {
			w.count(facts.Bullets, 1)
		}
	}
	found, english := read.categories(message)
	if !english {
		w.count(facts.Unclassified, 1)
	}
	for category := range Categories {
		w.count(facts.Discourse+facts.Tally(category), int(found>>category&1))
	}
}

func isBullet(line string) bool {
	afterNumber := strings.TrimLeft(line, "0123456789")
	return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") || afterNumber != line && strings.HasPrefix(afterNumber, ". ")
}

// couple counts a call by how much was said before it.
func (w *Watcher) couple() {
	switch {
	case w.messages == 0:
		w.count(facts.SilentCalls, 1)
	case w.tokens <= briefNarration:
		w.count(facts.BrieflyNarratedCalls, 1)
	default:
		w.count(facts.NarratedCalls, 1)
	}
	w.narration = narration{}
}

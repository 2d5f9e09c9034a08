package behaviour

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"codex-assay/loaders/trace"
)

// Category is one thing that an assistant message can do. A message can do several.
type Category struct {
	Name, Does string
	// cues are whole words, or pairs of words joined by an underscore.
	cues string
}

// Categories lists the discourse categories, in the order of their tallies.
var Categories = [...]Category{
	{"orientation", "say where the work stands", "currently so_far looking_at starting_with i'm_on at_this"},
	{"task_restatement", "restate the task", "task goal objective requirement requirements you_asked you_want the_request the_issue"},
	{"planning", "say what comes next", "plan next then afterwards i'll i_will we'll we_will going_to let_me first_i"},
	{"observation", "report something seen", "found noticed see saw shows appears seems looks_like observed turns_out"},
	{"decision_explanation", "give a reason", "because therefore instead rather chose decided so_that which_means in_order"},
	{"tool_bridge_before", "announce a tool call", ""},
	{"tool_bridge_after", "interpret a tool's result", "the_result the_output output_shows that_means this_means confirms suggests"},
	{"verification_framing", "speak of checking the work", "test tests verify verified verifying validate validated validation lint check checks"},
	{"result_framing", "present an outcome", "done fixed implemented added completed finished resolved updated passes passed"},
	{"social_tone", "address the user as a partner", "thanks thank sorry please glad happy_to let's we our together"},
	{"redundant_recap", "repeat what was said", "recap summary summarize summarise as_mentioned as_noted in_short to_reiterate"},
}

// cue is a set of categories, one bit each, and of the few further things that a word can show.
type cue uint16

const (
	orientation  cue = 1 << 0
	planning     cue = 1 << 2
	bridgeBefore cue = 1 << 5
	result       cue = 1 << 8
	toolAction   cue = 1 << len(Categories)
	commonWord       = toolAction << 1
	opensPair        = commonWord << 1
)

const (
	toolActions = "run running read reading inspect inspecting search searching open grep patch patching edit apply look check checking"
	// No other language in Latin script uses many of these.
	commonWords = "the and is are to of it this that with for now not has have i'm i'll i've will be"
)

// word is a word of up to 16 lower-case ASCII bytes, packed so that looking it up is cheap.
type word struct{ high, low uint64 }

func (w word) with(letter byte) word { return word{w.high<<8 | w.low>>56, w.low<<8 | uint64(letter)} }

func (w word) hash() uint64 { return (w.low ^ w.high*31) * 0x9E3779B97F4A7C15 }

type lexicon struct {
	words map[word]cue
	pairs map[[2]word]cue
	// maybe rules out most words without a look in the maps.
	maybe [1 << 13]bool
}

func (l *lexicon) add(list string, shows cue) {
	pack := func(text string) (packed word) {
		for i := range len(text) {
			packed = packed.with(text[i])
		}
		return packed
	}
	for entry := range strings.FieldsSeq(list) {
		first, second, isPair := strings.Cut(entry, "_")
		if l.maybe[pack(first).hash()>>51] = true; isPair {
			l.words[pack(first)] |= opensPair
			l.pairs[[2]word{pack(first), pack(second)}] |= shows
		} else {
			l.words[pack(first)] |= shows
		}
	}
}

var english = sync.OnceValue(func() *lexicon {
	l := &lexicon{words: map[word]cue{}, pairs: map[[2]word]cue{}}
	for i, category := range Categories {
		l.add(category.cues, 1<<i)
	}
	l.add(toolActions, toolAction)
	l.add(commonWords, commonWord)
	return l
})

// reading is what one pass over a message finds.
type reading struct {
	chars, stops int
	// words counts the words in ASCII, and foreign the letters outside it.
	words, foreign int
	cues           cue

	previous word
	pairOpen bool
}

func scan(text string) (r reading) {
	known := english()
	var current word
	for i := 0; i < len(text); r.chars++ {
		letter, size := rune(text[i]), 1
		if letter >= utf8.RuneSelf {
			letter, size = utf8.DecodeRuneInString(text[i:])
		}
		i += size
		if lower := letter | 0x20; 'a' <= lower && lower <= 'z' {
			current = current.with(byte(lower))
			continue
		}
		switch {
		case '0' <= letter && letter <= '9':
			current = current.with(byte(letter))
			continue
		case (letter == '\'' || letter == '’') && current != word{} && i < len(text) && text[i] >= 'A':
			current = current.with('\'')
			continue
		case letter == '.' || letter == '!' || letter == '?' || letter == '。' || letter == '！' || letter == '？':
			r.stops++
		case size > 1 && (letter >= '\u3040' && letter <= '\ud7a3' || unicode.IsLetter(letter)):
			r.foreign++
		}
		if current != (word{}) {
			r.take(known, current)
			current = word{}
		}
	}
	if current != (word{}) {
		r.take(known, current)
	}
	return r
}

func (r *reading) take(known *lexicon, current word) {
	r.words++
	if r.pairOpen {
		r.cues |= known.pairs[[2]word{r.previous, current}]
	}
	if r.pairOpen = false; known.maybe[current.hash()>>51] {
		shows := known.words[current]
		r.cues |= shows
		r.previous, r.pairOpen = current, shows&opensPair != 0
	}
}

// categories returns the message's categories. The cues are English, so a message in another language has none.
func (r *reading) categories(message trace.Message) (found cue, isEnglish bool) {
	const tooShortToTell, lettersPerWord = 8, 2
	if r.foreign > r.words*lettersPerWord || r.words >= tooShortToTell && r.cues&commonWord == 0 {
		return 0, false
	}
	found = r.cues
	if found&planning != 0 && found&toolAction != 0 && !message.Final {
		found |= bridgeBefore
	}
	if message.Final {
		found = found&^orientation | result
	}
	return found, true
}

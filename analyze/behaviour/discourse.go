package behaviour

import "codex-assay/loaders/trace"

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
)

const (
	toolActions = "run running read reading inspect inspecting search searching open grep patch patching edit apply look check checking"
	// No other language in Latin script uses many of these.
	commonWords = "the and is are to of it this that with for now not has have i'm i'll i've will be"
)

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

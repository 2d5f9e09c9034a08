package rules

import (
	"cmp"
	"slices"
	"strings"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/shell"
	"codex-assay/loaders/trace"
)

// Checker checks one thread. It is given the thread's events in order, on one goroutine.
type Checker struct {
	rules    []*Rule
	watchers []*watcher
	parser   shell.Parser
	call     call
	// excerpt quotes the current call. It is nil unless the report is local.
	excerpt func() string

	inTurn bool
	// start is that of the turn, and latest its latest event.
	start, latest trace.At
	open          map[string]*openCall
	scripts       scriptEvidence
}

// openCall is a call that some rules can judge only by its result.
type openCall struct {
	at      trace.At
	call    trace.Call
	waiting []postponed
}

// postponed says which of a rule's selectors wait for a result.
type postponed struct {
	*watcher
	match, second bool
}

// NewChecker returns a checker for one thread. Violations carry excerpts only if local is set.
func NewChecker(rules []*Rule, local bool) *Checker {
	c := &Checker{rules: rules}
	for _, rule := range rules {
		if rule.decidable() {
			c.watchers = append(c.watchers, &watcher{Rule: rule})
		}
	}
	if local {
		c.excerpt = c.call.excerpt
	}
	return c
}

func (r *Rule) decidable() bool { return r.kind != manual && !r.Inactive }

// StartTurn opens a turn. The checker fills results, which has one slot for each rule, until Close.
func (c *Checker) StartTurn(at trace.At, results []facts.RuleResult) {
	c.EndTurn(at, false, false)
	c.inTurn, c.start, c.latest, c.scripts = true, at, at, scriptEvidence{}
	watchers := c.watchers
	for i, rule := range c.rules {
		if rule.decidable() {
			watchers[0].startTurn(at, &results[i])
			watchers = watchers[1:]
		} else {
			results[i] = facts.RuleResult{Label: trace.Unobservable, Undecided: cmp.Or(rule.Manual, "the rule has no list of programs")}
		}
	}
}

// Begin takes the first event of a call. line is the parsed command of a shell call.
func (c *Checker) Begin(at trace.At, event *trace.Call, line shell.Line) {
	if !c.inTurn || len(c.watchers) == 0 {
		return
	}
	c.latest = at
	scriptReads := no
	if event.Kind == trace.ScriptCall {
		scriptReads = c.readScript(at, event.Script)
	}
	c.load(event, line)
	c.call.scriptReads = scriptReads
	nested := c.scripts.seen && strings.HasPrefix(event.ID, nestedIDPrefix)
	c.scripts.mcpRecorded = c.scripts.mcpRecorded || nested && c.call.isMCPShell()
	searches := event.Kind == trace.SearchCall

	var waiting []postponed
	for _, w := range c.watchers {
		s := c.judge(w, at)
		s.counts, s.acts = !nested && !searches, event.Kind != trace.ScriptCall && !searches
		later := postponed{w, s.match == unknown && w.match.uses()&usesResult != 0, s.second == unknown && w.second.uses()&usesResult != 0}
		if later.match {
			s.match = no
		}
		if later.second {
			s.second = no
		}
		if w.step(&s); later.match || later.second {
			waiting = append(waiting, later)
		}
	}
	if len(waiting) > 0 {
		if c.open == nil {
			c.open = map[string]*openCall{}
		}
		c.abandon(c.open[event.ID])
		c.open[strings.Clone(event.ID)] = &openCall{at, c.call.keep(), waiting}
	}
}

// End takes an event that carries a call's result. One that settles nothing leaves room for a later one.
func (c *Checker) End(at trace.At, event *trace.Call) {
	c.latest = at
	open := c.open[event.ID]
	if open == nil {
		return
	}
	var line shell.Line
	if open.call.Kind == trace.ShellCall {
		line = c.parser.Parse(open.call.Script, open.call.Argv)
	}
	c.load(&open.call, line)
	c.call.Output, c.call.Preamble, c.call.Outcome = event.Output, event.Preamble, event.Outcome
	open.waiting = slices.DeleteFunc(open.waiting, func(later postponed) bool {
		s := later.only(c.judge(later.watcher, open.at))
		if s.match == unknown || s.second == unknown {
			return false
		}
		later.step(&s)
		return true
	})
	if len(open.waiting) == 0 {
		delete(c.open, event.ID)
	}
}

// EndTurn closes the open turn. callsHidden says that commands run by code mode were not recorded as calls.
func (c *Checker) EndTurn(at trace.At, finished, callsHidden bool) {
	if !c.inTurn {
		return
	}
	for _, open := range c.open {
		c.abandon(open)
	}
	clear(c.open)
	if callsHidden {
		c.judgeHidden()
	}
	if !finished { // the event that ends a killed turn can be days later
		at = c.latest
	}
	for _, w := range c.watchers {
		w.endTurn(at, finished)
	}
	c.inTurn = false
}

// Close settles the required calls, in the last turn's results. Sub-agents and reviews do only part of a task, and are exempt.
func (c *Checker) Close(kind trace.Kind) {
	c.EndTurn(c.latest, false, false)
	for _, w := range c.watchers {
		switch {
		case w.kind != require || w.met || w.result == nil || kind == trace.Subagent || kind == trace.Review:
		case w.doubt != "":
			w.result.Undecided = w.doubt
		default:
			w.violate((&step{at: c.start}).violation())
		}
	}
}

func (c *Checker) load(event *trace.Call, line shell.Line) {
	if c.call.reset(event, line); c.call.isMCPShell() {
		c.call.parseMCPShell(&c.parser)
	}
}

func (c *Checker) judge(w *watcher, at trace.At) step {
	s := step{at: at, match: w.match.picks(&c.call), second: w.second.picks(&c.call), why: noArguments, excerpt: c.excerpt}
	if (w.match.uses()|w.second.uses())&(usesLine|usesCommands) != 0 && (c.call.Kind != trace.MCPCall || c.call.argumentsJSON() != "") {
		s.why = opaqueCommand
	}
	return s
}

// abandon gives up on a result.
func (c *Checker) abandon(open *openCall) {
	if open == nil {
		return
	}
	for _, later := range open.waiting {
		if later.match {
			later.undecided(noResult)
		}
	}
}

// only drops the answers that the rule was given when the call began.
func (p postponed) only(s step) step {
	s.match, s.second = min(s.match, answerOf(p.match)), min(s.second, answerOf(p.second))
	return s
}

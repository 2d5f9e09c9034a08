package signals

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/payloads"
	"codex-assay/loaders/trace"
)

// Data is everything that signals are computed from.
type Data struct {
	Threads   []*facts.Thread
	Scenarios []*payloads.Scenario
	Audits    []facts.Audit
	// Findings is sorted by place.
	Findings []trace.Finding
	// Unread says that a file is missing from everything, and Untimed that a filter could not place some usage.
	Unread, Untimed string

	orphaned     string
	findOrphaned sync.Once
}

// Member is one of the things that a signal's aggregate is made of: a turn, a thread, a scenario or a variant.
type Member struct {
	// Key is a thread's id or a scenario's key. Variant is set for a variant, and Group where a scenario has one.
	Key, Variant, Group string
	Pos                 trace.Pos
	Figure              evidence.Figure
	// Thread is set for a thread or a turn, and Turn for a turn.
	Thread *facts.Thread
	Turn   *facts.Turn
}

// Members yields the members of the signal's scope. A batch signal is its own only member.
func (s *Signal) Members(d *Data) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		switch s.Scope {
		case Batch:
			yield(Member{Pos: s.origin(d), Figure: s.ofData(d)})
		case Payload:
			for _, scenario := range d.Scenarios {
				if !s.scenarioMembers(scenario, yield) {
					return
				}
			}
		default:
			for _, thread := range d.Threads {
				if !s.threadMembers(thread, yield) {
					return
				}
			}
		}
	}
}

func (s *Signal) threadMembers(thread *facts.Thread, yield func(Member) bool) bool {
	if s.Scope == Thread {
		return yield(Member{Key: thread.ID, Pos: thread.Pos, Figure: s.OfThread(thread), Thread: thread})
	}
	for _, turn := range thread.Turns {
		if turn.Idle(thread) {
			continue
		}
		if !yield(Member{Key: thread.ID, Pos: turn.Pos, Figure: s.OfTurn(thread, turn), Thread: thread, Turn: turn}) {
			return false
		}
	}
	return true
}

func (s *Signal) scenarioMembers(scenario *payloads.Scenario, yield func(Member) bool) bool {
	member := Member{Key: scenario.Key, Group: scenario.Group, Pos: scenario.Pos}
	if len(scenario.Variants) == 0 || !s.OfVariants() {
		member.Figure = s.OfFigures(scenario.Figures)
		return yield(member)
	}
	for _, variant := range scenario.Variants {
		if member.Variant, member.Pos, member.Figure = variant.Name, variant.Pos, s.OfFigures(variant.Figures); !yield(member) {
			return false
		}
	}
	return true
}

// OfVariants reports whether the signal has a value for each variant of a scenario.
func (s *Signal) OfVariants() bool { return strings.HasPrefix(s.Name, "variant_") }

// OfFigures returns a payload signal's figure among those of a scenario or a variant.
func (s *Signal) OfFigures(figures map[string]evidence.Figure) evidence.Figure {
	figure, held := figures[s.Name]
	if !held {
		return evidence.Unknown(notExported)
	}
	return s.capped(figure)
}

// origin returns where the evidence of a batch signal starts.
func (s *Signal) origin(d *Data) trace.Pos {
	switch i := slices.IndexFunc(d.Audits, func(item facts.Audit) bool { return item.Signal == s.Name || s.ofBatch != nil }); {
	case i >= 0:
		return d.Audits[i].Pos
	case s.ofBatch != nil && len(d.Threads) > 0:
		return d.Threads[0].Pos
	case s.ofBatch != nil && len(d.Scenarios) > 0:
		return d.Scenarios[0].Pos
	}
	return trace.Pos{}
}

func (s *Signal) ofData(d *Data) evidence.Figure {
	if s.ofBatch != nil {
		return s.capped(s.ofBatch(d))
	}
	sum := evidence.Aggregate{Stat: evidence.Sum}
	for _, item := range d.Audits {
		if item.Signal == s.Name {
			sum.Add(evidence.Of(item.Count, evidence.Observed))
		}
	}
	return s.capped(sum.Figure())
}

// HasSubject reports whether the data holds anything of the kind that the signal measures, whatever the map allows.
func (s *Signal) HasSubject(d *Data) bool {
	uncapped := *s
	uncapped.ceiling, uncapped.index = evidence.Entry{}, math.MaxInt
	return uncapped.Aggregate(d, Selection{}).Known()
}

// Selection says which aggregate of a signal is wanted. The zero Selection is the signal's own.
type Selection struct {
	Stat evidence.Stat
	// OverKnown leaves unobservable members out.
	OverKnown bool
}

// Aggregate returns one figure for all the data.
func (s *Signal) Aggregate(d *Data, selection Selection) evidence.Figure {
	if len(d.Threads) == 1 && s.Scope == Thread && s.ratio[0] == "" && selection.Stat == "" {
		return s.WithGaps(d, s.OfThread(d.Threads[0]), selection) // most runs are one thread, and compare asks for millions
	}
	if s.ratio[0] != "" && selection.Stat == "" {
		if selection.OverKnown {
			known := slices.DeleteFunc(slices.Clone(d.Threads), func(t *facts.Thread) bool { return !s.OfThread(t).Known() })
			d = &Data{Threads: known, Unread: d.Unread, Untimed: d.Untimed}
		}
		return s.divide(s.parts[0].Aggregate(d, selection), s.parts[1].Aggregate(d, selection))
	}
	figure, _ := s.Fold(s.Members(d), selection)
	return s.WithGaps(d, figure, selection)
}

// Quotient returns the two signals of which this one's own aggregate is the quotient, if it is no statistic of its members.
func (s *Signal) Quotient() (numerator, denominator *Signal, is bool) {
	if s.ratio[0] == "" {
		return nil, nil, false
	}
	return s.parts[0], s.parts[1], true
}

// Fold aggregates members, and counts the unobservable ones.
func (s *Signal) Fold(members iter.Seq[Member], selection Selection) (figure evidence.Figure, unknown int) {
	all := evidence.Aggregate{Stat: cmp.Or(selection.Stat, s.Stat)}
	for member := range members {
		all.Add(member.Figure)
	}
	if selection.OverKnown {
		return all.OverKnown(), all.Unknown
	}
	return all.Figure(), all.Unknown
}

// Gap says why the data lacks threads or turns that it cannot even list, if it does.
func (d *Data) Gap() string {
	d.findOrphaned.Do(func() {
		if slices.ContainsFunc(d.Threads, func(t *facts.Thread) bool { return t.ChildMissing }) {
			d.orphaned = ChildMissing
		}
	})
	return cmp.Or(d.Unread, d.Untimed, d.orphaned)
}

// WithGaps makes an aggregate partial if the data is known to lack members that it cannot even list.
func (s *Signal) WithGaps(d *Data, figure evidence.Figure, selection Selection) evidence.Figure {
	gap := d.Unread
	if s.OfRecordings() {
		gap = d.Gap()
	}
	if gap == "" || !figure.Known() || len(s.Needs) == 0 && s.final {
		return figure
	}
	return figure.Lacking(cmp.Or(selection.Stat, s.Stat).Lack(), gap)
}

// Places returns the lines that account for a member's figure, or else where the member starts.
func (s *Signal) Places(member Member) (places []trace.Pos) {
	if s.places != nil && member.Thread != nil {
		for _, turn := range member.Thread.Turns {
			if member.Turn == nil || member.Turn == turn {
				places = append(places, s.places(turn)...)
			}
		}
	}
	if len(places) == 0 && member.Pos.File != "" {
		return []trace.Pos{member.Pos}
	}
	return places
}

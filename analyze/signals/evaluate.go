package signals

import (
	"cmp"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/loaders/trace"
)

func (s *Signal) capped(figure evidence.Figure) evidence.Figure {
	if s.ceiling.Ceiling == evidence.Unobservable && s.ceiling.Reason != "" {
		return evidence.Unknown(s.ceiling.Reason)
	}
	return figure.Capped(s.ceiling.Ceiling, figure.Reason)
}

// allowed returns the strongest label that the thread's recording and the map allow, or why they allow none.
func (s *Signal) allowed(thread *facts.Thread) (label evidence.Label, whyNot string) {
	if s.ceiling.Ceiling == evidence.Unobservable {
		return evidence.Unobservable, s.ceiling.Reason
	}
	if thread.Unknown != "" && len(s.Needs) > 0 {
		return evidence.Unobservable, thread.Unknown
	}
	label = s.ceiling.Ceiling
	for _, facet := range s.Needs {
		if label = max(label, thread.Coverage[facet]); label == evidence.Unobservable {
			return label, unrecorded()[thread.Format][facet]
		}
	}
	return label, ""
}

// OfTurn returns the signal's figure for one turn.
func (s *Signal) OfTurn(thread *facts.Thread, turn *facts.Turn) evidence.Figure {
	if s.ratio[0] != "" {
		return s.divide(s.parts[0].OfTurn(thread, turn), s.parts[1].OfTurn(thread, turn))
	}
	return s.OfPart(thread, turn, turn.Requests)
}

// OfPart returns the figure for some of a turn's requests. Signals that are not of requests cover the whole turn.
func (s *Signal) OfPart(thread *facts.Thread, turn *facts.Turn, requests []facts.Request) evidence.Figure {
	label, whyNot := s.allowed(thread)
	if label == evidence.Unobservable {
		return evidence.Unknown(whyNot)
	}
	return s.measure(turn, requests, label)
}

func (s *Signal) measure(turn *facts.Turn, requests []facts.Request, label evidence.Label) (figure evidence.Figure) {
	var lack string
	switch {
	case s.ofRequest != nil:
		figure, lack = s.sumRequests(turn, requests), turn.Gap
	case turn.Stored != nil && !s.relinked:
		stored, exported := turn.Stored(s.StoredName())
		if !exported {
			return evidence.Unknown(notExported)
		}
		figure = stored
	case turn.Damaged:
		figure, lack = s.ofTurn(turn), damaged
	default:
		figure = s.ofTurn(turn)
	}
	if turn.Status == trace.Unfinished && !turn.Implicit {
		lack = cmp.Or(lack, unfinished)
	}
	if lack != "" && !s.final {
		figure = figure.Lacking(s.Stat.Lack(), lack)
	}
	if turn.Doubtful {
		label = max(label, evidence.Inferred)
	}
	figure.Label = max(figure.Label, label)
	return figure
}

func (s *Signal) sumRequests(turn *facts.Turn, requests []facts.Request) evidence.Figure {
	switch {
	case len(requests) > 0:
		all := evidence.Aggregate{Stat: s.Stat}
		for i := range requests {
			all.Add(s.ofRequest(&requests[i]))
		}
		return all.Figure()
	case !turn.Implicit && !turn.Review || turn.Gap != "":
		return evidence.Unknown(cmp.Or(turn.Gap, noUsage))
	case s.Stat == evidence.Sum:
		return evidence.Of(0, evidence.Observed)
	default:
		return evidence.None(noRequest)
	}
}

// OfRequest returns the signal's figure for one request. The signal must be one of requests.
func (s *Signal) OfRequest(thread *facts.Thread, turn *facts.Turn, request *facts.Request) evidence.Figure {
	label, whyNot := s.allowed(thread)
	if turn.Doubtful {
		label = max(label, evidence.Inferred)
	}
	return s.ofRequest(request).Capped(label, whyNot)
}

func (s *Signal) divide(numerator, denominator evidence.Figure) evidence.Figure {
	return s.capped(evidence.Ratio(numerator, denominator, s.nothing))
}

// OfThread returns the signal's figure for a thread's own work.
func (s *Signal) OfThread(thread *facts.Thread) evidence.Figure {
	if s.index < len(thread.Figures) {
		if figure, prepared := thread.Figures[s.index].Figure(); prepared {
			return figure
		}
	}
	switch {
	case s.tree != "" && len(thread.Children) == 0 && !thread.ChildMissing:
		return s.capped(s.parts[0].OfThread(thread))
	case s.ratio[0] != "":
		return s.divide(s.parts[0].OfThread(thread), s.parts[1].OfThread(thread))
	case s.tree != "":
		return s.capped(s.parts[0].OfThreads(slices.Collect(thread.Tree())))
	}
	label, whyNot := s.allowed(thread)
	if label == evidence.Unobservable {
		return evidence.Unknown(whyNot)
	}
	if turn := thread.Turns[0]; len(thread.Turns) == 1 {
		return s.measure(turn, turn.Requests, label)
	}
	all := evidence.Aggregate{Stat: s.Stat}
	for _, turn := range thread.Turns {
		all.Add(s.measure(turn, turn.Requests, label))
	}
	return all.Figure()
}

// OfThreads returns the figure of threads taken together, such as a run. A child with no recording makes it partial.
func (s *Signal) OfThreads(threads []*facts.Thread) evidence.Figure {
	return s.Aggregate(&Data{Threads: threads}, Selection{})
}

package compare

import (
	"cmp"
	"math"
	"slices"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/signals"
)

// Row is one signal on both sides.
type Row struct {
	Signal     *signals.Signal
	Headline   bool
	Base, Head Sample
	// Label is the weakest of the figures compared. If it is unobservable, Reason says why, and there are no estimates.
	Label  evidence.Label
	Reason string
	// Relative is the change as a share of the base, and Absolute in the signal's unit. They have the same p-value.
	Relative, Absolute Estimate
	// Pairs holds those compared. Only the rows of gates keep them, and a comparison's first row, in order of their change.
	Pairs []Pair

	// lost holds a base run of each pair whose head has no value.
	lost []*Run
}

// Sample is what one side has of a signal.
type Sample struct {
	// Median is over the N observations that were compared, or over all of the side's if none could be.
	Median evidence.Figure
	N      int
	// LeftOut counts the runs whose figure is unobservable or partial.
	LeftOut int

	// typical is the run that is nearest to the median.
	typical *Run
	// excluded is the first run left out, or an invalid one. weakest is the first run with the label of Median.
	excluded, weakest witness
}

// witness is a run that accounts for something, with its figure.
type witness struct {
	run    *Run
	figure evidence.Figure
}

// Pair is one task's figure on both sides.
type Pair struct {
	*Task
	Before, After evidence.Figure
	Relative      float64
}

// Compared reports whether the row has estimates.
func (r *Row) Compared() bool { return r.Label != evidence.Unobservable }

// FromZero reports whether rises from 0 leave the relative change unbounded, so that only the absolute one can be shown.
func (r *Row) FromZero() bool {
	sum := r.Relative.Change + r.Relative.Low + r.Relative.High
	return math.IsInf(sum, 0) || math.IsNaN(sum)
}

func (d *Design) measure(signal *signals.Signal, stat evidence.Stat) *Row {
	r := &Row{Signal: signal, Label: evidence.Unobservable}
	base, head := r.Base.observe(d.base, signal, stat), r.Head.observe(d.head, signal, stat)
	test := mannWhitney
	if d.Method == Paired {
		test = signTest
		base, head = r.match(d.Pairs, base, head)
	}
	before, after := r.Base.keep(base), r.Head.keep(head)
	if r.Base.N == 0 || r.Head.N == 0 || d.Method == Paired && len(r.Pairs) == 0 {
		r.Reason = cmp.Or(r.Head.Median.Reason, r.Base.Median.Reason, "no task has the figure on both sides")
		r.Base.N, r.Head.N = 0, 0
	} else {
		r.Label = max(r.Base.Median.Label, r.Head.Median.Label)
		r.Relative, r.Absolute = test(before, after, relative), test(before, after, difference)
	}
	return r
}

// observe returns each observation: the median of its runs that have an exact figure.
func (s *Sample) observe(observations [][]*Run, signal *signals.Signal, stat evidence.Stat) []witness {
	observed, whyNot := make([]witness, len(observations)), "there are no runs"
	var exact []witness
	for i, runs := range observations {
		exact = exact[:0]
		for _, run := range runs {
			switch own := (witness{run, run.figure(signal, stat)}); {
			case own.figure.Inapplicable:
				whyNot = own.figure.Reason
			case !own.figure.Known() || own.figure.Partial() || own.figure.Invalid:
				if s.LeftOut++; s.LeftOut == 1 || own.figure.Invalid {
					s.excluded = own
				}
			default:
				exact = append(exact, own)
			}
		}
		observed[i] = middleOf(exact)
	}
	s.Median = evidence.Unknown(cmp.Or(s.excluded.figure.Reason, whyNot))
	return observed
}

// middleOf returns the median of figures under their weakest label, with the run that is nearest to it.
func middleOf(all []witness) witness {
	if len(all) == 0 {
		return witness{figure: evidence.Unknown("")}
	}
	slices.SortFunc(all, func(a, b witness) int { return cmp.Compare(a.figure.Value, b.figure.Value) })
	middle := all[len(all)/2]
	middle.figure.Value = evidence.Rounded(all[(len(all)-1)/2].figure.Value/2 + middle.figure.Value/2)
	for _, one := range all {
		middle.figure.Label = max(middle.figure.Label, one.figure.Label)
	}
	return middle
}

// match keeps the pairs that have a value on both sides. If none has, each side keeps its own for its median.
func (r *Row) match(tasks []*Task, base, head []witness) (baseKept, headKept []witness) {
	baseKept, headKept, r.Pairs = base[:0], head[:0], make([]Pair, 0, len(tasks))
	for i, task := range tasks {
		switch before, after := base[i].figure, head[i].figure; {
		case before.Known() && after.Known():
			baseKept, headKept = append(baseKept, base[i]), append(headKept, head[i])
			r.Pairs = append(r.Pairs, Pair{task, before, after, relative(before.Value, after.Value)})
		case before.Known():
			r.lost = append(r.lost, base[i].run)
		}
	}
	if len(r.Pairs) == 0 {
		return base, head
	}
	return baseKept, headKept
}

// keep sums up the observations that have a value, and returns those values in their order.
func (s *Sample) keep(observed []witness) []float64 {
	known := slices.DeleteFunc(observed, func(w witness) bool { return !w.figure.Known() })
	if s.N = len(known); s.N == 0 {
		return nil
	}
	s.weakest = slices.MaxFunc(known, func(a, b witness) int { return cmp.Compare(a.figure.Label, b.figure.Label) })
	values := make([]float64, 0, s.N)
	for _, one := range known {
		values = append(values, one.figure.Value)
	}
	middle := middleOf(known)
	s.Median, s.typical = middle.figure, middle.run
	return values
}

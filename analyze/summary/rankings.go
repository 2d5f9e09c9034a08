package summary

import (
	"cmp"
	"maps"
	"slices"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/trace"
)

// Largest returns up to n members of a signal that have a value above 0, the largest first.
func (r *Report) Largest(name string, n int) (largest []signals.Member) {
	for member := range r.Total(name).Signal.Members(&r.Data) {
		if value := member.Figure.Value; value > 0 && (len(largest) < n || value > largest[n-1].Figure.Value) {
			largest = append(largest[:min(len(largest), n-1)], member)
			slices.SortStableFunc(largest, func(a, b signals.Member) int { return cmp.Compare(b.Figure.Value, a.Figure.Value) })
		}
	}
	return largest
}

// Tally is how many threads have a value.
type Tally struct {
	Value   string
	Threads int
}

// Setting is the values that threads had for one setting, the commonest first.
type Setting struct {
	Name   string
	Values []Tally
}

// Settings returns what the threads ran with and were recorded by.
func (r *Report) Settings() (settings []Setting) {
	add := func(name string, of func(*facts.Thread) string) {
		counts := map[string]int{}
		for _, thread := range r.Threads {
			counts[of(thread)]++
		}
		setting := Setting{Name: name}
		for _, value := range slices.Sorted(maps.Keys(counts)) {
			if value != "" {
				setting.Values = append(setting.Values, Tally{value, counts[value]})
			}
		}
		slices.SortStableFunc(setting.Values, func(a, b Tally) int { return cmp.Compare(b.Threads, a.Threads) })
		if len(setting.Values) > 0 {
			settings = append(settings, setting)
		}
	}
	add("recording", func(t *facts.Thread) string { return t.Format.String() })
	add("codex_version", func(t *facts.Thread) string { return t.Version })
	for i, name := range facts.ConfigNames {
		add(name, func(t *facts.Thread) string { return *t.Config.Fields()[i] })
	}
	return settings
}

// FindingKind is all findings with one code.
type FindingKind struct {
	Code     string
	Count    int
	Findings []trace.Finding
}

// FindingKinds groups the findings by code.
func (r *Report) FindingKinds() (kinds []*FindingKind) {
	byCode := map[string]*FindingKind{}
	for _, finding := range r.Findings {
		kind := byCode[finding.Code]
		if kind == nil {
			kind = &FindingKind{Code: finding.Code}
			byCode[finding.Code], kinds = kind, append(kinds, kind)
		}
		kind.Count, kind.Findings = kind.Count+max(finding.Count, 1), append(kind.Findings, finding)
	}
	slices.SortFunc(kinds, func(a, b *FindingKind) int { return cmp.Compare(a.Code, b.Code) })
	return kinds
}

// Period returns the times of the first and the last event, or zeros.
func (r *Report) Period() (first, last int64) {
	for _, thread := range r.Threads {
		for _, turn := range thread.Turns {
			if turn.Start != 0 {
				first, last = min(cmp.Or(first, turn.Start), turn.Start), max(last, turn.Start, turn.End)
			}
		}
	}
	return first, last
}

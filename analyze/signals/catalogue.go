package signals

import (
	"cmp"
	"slices"

	"codex-assay/analyze/cost"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/facts"
	"codex-assay/analyze/rules"
	"codex-assay/loaders/trace"
)

// Catalogue is every signal, capped by one observability map.
type Catalogue struct {
	// All is in the order in which reports show them.
	All []*Signal

	byName   map[string]*Signal
	ceilings evidence.Map
}

// New returns the catalogue of the built-in signals.
func New(ceilings evidence.Map, prices cost.Table) *Catalogue {
	declared := slices.Concat(usageSignals(prices), contextSignals, turnSignals, toolSignals(), outputSignals(), memorySignals(),
		agentSignals(), payloadSignals, jobSignals, hookSignals, integritySignals)
	c := &Catalogue{byName: make(map[string]*Signal, 2*len(declared)), ceilings: ceilings}
	for i := range declared {
		c.add(&declared[i])
	}
	return c
}

// AddRule adds the signal of a policy's rule, whose results are at the index among each turn's.
func (c *Catalogue) AddRule(rule *rules.Rule, index int) {
	signal := ruleSignal(rule, index)
	c.add(&signal)
}

func (c *Catalogue) add(s *Signal) {
	s.Stat, s.index = cmp.Or(s.Stat, evidence.Sum), len(c.All)
	c.All, c.byName[s.Name], c.byName[s.TotalName()] = append(c.All, s), s, s
	c.resolve(s)
}

// resolve gives a signal the weakest of its method, its map entries and its inputs. Inputs are declared before it.
func (c *Catalogue) resolve(s *Signal) {
	// A map can also cap a signal by its own name.
	if s.ceiling = c.ceilings.Ceiling(entries(s.Map, s.Name)...); s.Method > s.ceiling.Ceiling {
		s.ceiling = evidence.Entry{Ceiling: s.Method}
	}
	for _, name := range []string{s.ratio[0], s.ratio[1], s.tree} {
		if part := c.byName[name]; part != nil {
			s.parts, s.Inputs, s.Needs = append(s.parts, part), append(s.Inputs, name), slices.Concat(s.Needs, part.Needs)
		}
	}
	for _, name := range s.Inputs {
		if input := c.byName[name].ceiling; input.Ceiling > s.ceiling.Ceiling {
			s.ceiling = input
		}
	}
}

// Find returns the signal with the name, or with that name in totals, or nil.
func (c *Catalogue) Find(name string) *Signal { return c.byName[name] }

// Named returns the signals with the names, which must exist.
func (c *Catalogue) Named(names ...string) []*Signal {
	found := make([]*Signal, len(names))
	for i, name := range names {
		found[i] = c.byName[name]
	}
	return found
}

// Of returns the signals of a scope.
func (c *Catalogue) Of(scope Scope) []*Signal {
	return slices.DeleteFunc(slices.Clone(c.All), func(s *Signal) bool { return s.Scope != scope })
}

// Names returns every name that Find knows.
func (c *Catalogue) Names() (names []string) {
	for _, s := range c.All {
		if names = append(names, s.Name); s.Total != "" {
			names = append(names, s.Total)
		}
	}
	return names
}

func entries(base []string, more ...string) []string { return slices.Concat(base, more) }

// tally declares a signal that is one of a turn's counts.
func tally(name, unit, definition string, of facts.Tally, mapEntries []string, needs trace.Facet) Signal {
	return Signal{
		Name: name, Unit: unit, Definition: definition, Scope: Thread, Map: mapEntries, Needs: []trace.Facet{needs},
		ofTurn: func(t *facts.Turn) evidence.Figure { return evidence.Of(t.Work.Counts[of], evidence.Observed) },
	}
}

func (s Signal) by(method evidence.Label) Signal {
	s.Method = method
	return s
}

func (s Signal) finds(codes ...string) Signal {
	s.Findings = codes
	return s
}

// Package policy reads the one language in which users write their gates, rules and prices, and the built-in packs are written.
package policy

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"codex-assay/analyze/cost"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/rules"
	"codex-assay/analyze/signals"
	"codex-assay/templates"
)

// Policy is a policy with its packs taken in.
type Policy struct {
	Gates []*Gate
	// Rules is in the order of each turn's results.
	Rules []*rules.Rule
	// Catalogue holds the built-in signals and those of Rules.
	Catalogue *signals.Catalogue
}

// Packs returns the names of the built-in packs.
func Packs() (names []string) {
	entries, _ := fs.ReadDir(templates.Files, "packs") // the folder is embedded
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".toml"))
	}
	return names
}

// Parse reads a policy. Messages call it by the name.
func Parse(name string, text []byte, ceilings evidence.Map) (*Policy, error) {
	own, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	b := &builder{named: map[string]bool{}}
	if err := b.take(own, false); err != nil {
		return nil, err
	}
	for i := range own.Prices {
		if err := own.Prices[i].Check(); err != nil {
			return nil, place{own, "price", i}.errorf("", "%v", err)
		}
	}
	prices, err := cost.NewTable(own.Prices)
	if err != nil {
		return nil, place{own, "price", 0}.errorf("", "%v", err)
	}
	return b.build(ceilings, prices)
}

// builder lays documents over each other. A later gate or rule takes the place of an earlier one with its id.
type builder struct {
	gates []*Gate
	rules []writtenRule
	// named holds the packs taken in so far, and whether extends named them.
	named map[string]bool
}

type writtenRule struct {
	rules.Spec
	source place
}

func (b *builder) take(d *document, optional bool) error {
	if err := b.takePacks(d, "extends", d.Extends, optional); err != nil {
		return err
	}
	for i, spec := range d.Rules {
		at := place{d, "rule", i}
		if slices.ContainsFunc(d.Rules[:i], func(s rules.Spec) bool { return s.ID == spec.ID }) {
			return at.errorf("id", "an earlier rule has the id %q", spec.ID)
		}
		b.addRule(spec, at)
		// The rule's gate is made once the rule is final.
		b.addGate(&Gate{GateSpec: GateSpec{ID: spec.ID}, source: at}, optional)
	}
	for i, spec := range d.Gates {
		at := place{d, "gate", i}
		if spec.ID == "" {
			return at.errorf("", "the gate needs an id")
		} else if slices.ContainsFunc(d.Gates[:i], func(s GateSpec) bool { return s.ID == spec.ID }) {
			return at.errorf("id", "an earlier gate has the id %q", spec.ID)
		}
		b.addGate(&Gate{GateSpec: spec, source: at}, optional)
	}
	return b.takePacks(d, "optional", d.Optional, true)
}

func (b *builder) takePacks(d *document, key string, names []string, optional bool) error {
	for _, name := range names {
		if named, taken := b.named[name]; named || taken && optional {
			continue
		}
		pack, err := readPack(name)
		if err != nil {
			return place{document: d}.unknown(key, "pack", name, Packs())
		}
		b.named[name] = !optional
		if err := b.take(pack, optional); err != nil {
			return err
		}
	}
	return nil
}

func readPack(name string) (*document, error) {
	text, err := templates.Files.ReadFile("packs/" + name + ".toml")
	if err != nil {
		return nil, err
	}
	return parse("packs/"+name+".toml", text)
}

func (b *builder) addRule(spec rules.Spec, at place) {
	if i := slices.IndexFunc(b.rules, func(r writtenRule) bool { return r.ID == spec.ID }); i >= 0 {
		b.rules[i] = writtenRule{spec.Over(b.rules[i].Spec), at}
	} else {
		b.rules = append(b.rules, writtenRule{spec, at})
	}
}

func (b *builder) addGate(gate *Gate, optional bool) {
	if optional {
		gate.When = "present"
	}
	switch i := slices.IndexFunc(b.gates, func(g *Gate) bool { return g.ID == gate.ID }); {
	case i < 0:
		b.gates = append(b.gates, gate)
	case !optional:
		b.gates[i] = gate
	}
}

func (b *builder) build(ceilings evidence.Map, prices cost.Table) (*Policy, error) {
	p := &Policy{Catalogue: signals.New(ceilings, prices)}
	for _, written := range b.rules {
		if err := p.addRule(written); err != nil {
			return nil, err
		}
	}
	for _, gate := range b.gates {
		if gate.source.table == "rule" {
			i := slices.IndexFunc(p.Rules, func(r *rules.Rule) bool { return r.ID == gate.ID })
			if i < 0 || p.Rules[i].Manual != "" {
				continue
			}
			gate.SignalName, gate.Description, gate.Max = p.Rules[i].Signal, p.Rules[i].Description, &p.Rules[i].Limit
		}
		if err := p.borrowRule(gate.SignalName); err != nil {
			return nil, err
		}
		if err := gate.check(p.Catalogue, p.signalNames); err != nil {
			return nil, err
		}
		p.Gates = append(p.Gates, gate)
	}
	return p, nil
}

func (p *Policy) addRule(written writtenRule) error {
	rule, err := rules.Compile(written.Spec)
	if mistake, is := errors.AsType[*rules.Error](err); is {
		return written.source.errorf(mistake.Key, "%s", mistake.Message)
	}
	switch {
	case rule.Inactive:
	case p.Catalogue.Find(rule.Signal) != nil:
		return written.source.errorf("id", "the signal %s exists already; give the rule another id or signal", rule.Signal)
	default:
		p.Catalogue.AddRule(rule, len(p.Rules))
		p.Rules = append(p.Rules, rule)
	}
	return nil
}

// borrowRule lets a gate use the signal of a pack's rule without the pack's gates.
func (p *Policy) borrowRule(signal string) error {
	if p.Catalogue.Find(signal) != nil {
		return nil
	}
	for _, written := range packRules() {
		if written.Signal == signal && signal != "" {
			return p.addRule(written)
		}
	}
	return nil
}

func packRules() (all []writtenRule) {
	for _, name := range Packs() {
		pack, _ := readPack(name) // a test reads every pack
		for i, spec := range pack.Rules {
			all = append(all, writtenRule{spec, place{pack, "rule", i}})
		}
	}
	return all
}

func (p *Policy) signalNames() []string {
	names := p.Catalogue.Names()
	for _, written := range packRules() {
		if written.Signal != "" && written.Kind != "allow" {
			names = append(names, written.Signal)
		}
	}
	return names
}

// AddPackRules adds the signal of every built-in rule that the policy lacks, so that the catalogue can list it.
func (p *Policy) AddPackRules() error {
	for _, written := range packRules() {
		if written.Kind == "allow" {
			written.Allow = []string{}
		}
		known := slices.ContainsFunc(p.Rules, func(r *rules.Rule) bool { return r.ID == written.ID || r.Signal == written.Signal })
		if !known {
			if err := p.addRule(written); err != nil {
				return err
			}
		}
	}
	return nil
}

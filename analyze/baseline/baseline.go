// Package baseline reads an earlier JSON report, so that gates can bound a change.
package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"codex-assay/analyze/evidence"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/signals"
	"codex-assay/loaders/input"
	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// Schema names the format of reports.
const Schema = "codex-assay.report.v1"

// MaxSize is the limit on a baseline. The report of 20,000 threads takes about 120 MB.
const MaxSize = 1 << 30

// Baseline is an earlier report.
type Baseline struct {
	Origin policy.Origin
	report
}

type figures map[string]evidence.Stored

type report struct {
	Schema string  `json:"schema"`
	Totals figures `json:"totals"`
	// Incomplete says why the report may lack whole threads.
	Incomplete string `json:"incomplete"`
	// Threads is decoded only for a gate that needs more than the totals.
	Threads  trace.Text `json:"threads"`
	Payloads []struct {
		Scenario string  `json:"scenario"`
		Group    string  `json:"group"`
		Signals  figures `json:"signals"`
		Variants []struct {
			Name    string  `json:"name"`
			Signals figures `json:"signals"`
		} `json:"variants"`
	} `json:"payloads"`
	Rules []struct {
		Signal string `json:"signal"`
		Digest string `json:"digest"`
	} `json:"rules"`
}

// Load reads the report at a path.
func Load(path string) (*Baseline, error) {
	text, err := input.ReadSetting("baseline", path, MaxSize)
	if err != nil {
		return nil, err
	}
	b, err := Parse(filepath.Base(path), text)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s: %w", trace.ShowPath(path), err)
	}
	return b, nil
}

// Parse reads a report.
func Parse(name string, text []byte) (*Baseline, error) {
	b := &Baseline{Origin: policy.OriginOf(name, text)}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, errors.New("it is not JSON; give the .json file that report writes")
	}
	if err := jsonl.Decode(text, &b.report); err != nil {
		return nil, errors.New(jsonl.ExplainIn(text, err))
	}
	if b.Schema != Schema || b.Totals == nil {
		return nil, fmt.Errorf("it is not a report of the schema %s; give the .json file that report writes", Schema)
	}
	all := []figures{b.Totals}
	for i := range b.Payloads {
		scenario := &b.Payloads[i]
		scenario.Scenario, scenario.Group, all = trace.Mask(scenario.Scenario), trace.Mask(scenario.Group), append(all, scenario.Signals)
	}
	for _, stored := range all {
		for _, signal := range slices.Sorted(maps.Keys(stored)) {
			if _, err := stored[signal].Figure(); err != nil {
				return nil, fmt.Errorf("%s: %w", trace.Name(signal), err)
			}
		}
	}
	return b, nil
}

func (f figures) get(name string) evidence.Figure {
	stored, held := f[name]
	return figureOf(name, stored, held)
}

func figureOf(name string, stored evidence.Stored, held bool) evidence.Figure {
	figure, err := stored.Figure()
	if !held || err != nil {
		return evidence.Unknown("it does not hold " + name)
	}
	return figure
}

// Aggregate returns the earlier figure of a signal.
func (b *Baseline) Aggregate(signal *signals.Signal, selection signals.Selection) evidence.Figure {
	for _, rule := range b.Rules {
		if rule.Signal == signal.Name && rule.Digest != signal.Digest {
			return evidence.Unknown("the rule behind " + signal.Name + " has changed since")
		}
	}
	if selection == (signals.Selection{}) || signal.Scope == signals.Batch {
		return b.Totals.get(signal.TotalName())
	}
	members := b.Members(signal)
	fold := func(of *signals.Signal, members []signals.Member) evidence.Figure {
		figure, _ := of.Fold(slices.Values(members), selection)
		return of.WithGaps(&signals.Data{Unread: b.Incomplete}, figure, selection)
	}
	numerator, denominator, isQuotient := signal.Quotient()
	if !isQuotient || selection.Stat != "" {
		return fold(signal, members)
	}
	known := func(part *signals.Signal) (kept []signals.Member) {
		for i, member := range b.Members(part) {
			if members[i].Figure.Known() {
				kept = append(kept, member)
			}
		}
		return kept
	}
	return evidence.Ratio(fold(numerator, known(numerator)), fold(denominator, known(denominator)), "its denominator is 0")
}

// Members returns the earlier figure of each scenario, variant, thread or turn.
func (b *Baseline) Members(signal *signals.Signal) (members []signals.Member) {
	if signal.Scope != signals.Payload {
		return b.threadMembers(signal)
	}
	for _, scenario := range b.Payloads {
		member := signals.Member{Key: scenario.Scenario, Group: scenario.Group, Figure: scenario.Signals.get(signal.Name)}
		if !signal.OfVariants() || len(scenario.Variants) == 0 {
			members = append(members, member)
			continue
		}
		for _, variant := range scenario.Variants {
			member.Variant, member.Figure = variant.Name, variant.Signals.get(signal.Name)
			members = append(members, member)
		}
	}
	return members
}

// threadMembers picks one signal out of each thread, since all of them together can be hundreds of megabytes.
func (b *Baseline) threadMembers(signal *signals.Signal) (members []signals.Member) {
	add := func(_, holder gjson.Result) bool {
		var stored evidence.Stored
		held := jsonl.DecodeString(holder.Get("signals."+signal.Name).Raw, &stored) == nil
		members = append(members, signals.Member{Figure: figureOf(signal.Name, stored, held)})
		return true
	}
	gjson.Parse(b.Threads.Source()).ForEach(func(key, thread gjson.Result) bool {
		if signal.Scope == signals.Thread {
			return add(key, thread)
		}
		thread.Get("turns").ForEach(add)
		return true
	})
	return members
}

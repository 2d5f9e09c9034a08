package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"codex-assay/loaders/jsonl"
	"codex-assay/loaders/trace"
)

// Map holds the ceiling of each entry of an observability map: a subsystem's id, field or derivation, or a name.
type Map map[string]Entry

// Entry is one entry's ceiling, with the map's reason for it.
type Entry struct {
	Ceiling Label
	Reason  string
}

type subsystem struct {
	ID             string   `json:"id"`
	Classification string   `json:"classification"`
	Fields         []string `json:"directly_observable"`
	Derivations    []string `json:"stable_derivations"`
}

type named struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// ParseMap reads a map. An error names the entry that is wrong.
func ParseMap(text []byte) (Map, error) {
	var file struct {
		Version      *int              `json:"version"`
		Subsystems   []json.RawMessage `json:"subsystems"`
		Weak         []json.RawMessage `json:"weakly_inferred"`
		Unobservable []json.RawMessage `json:"unobservable"`
	}
	if err := jsonl.Decode(text, &file); err != nil {
		return nil, errors.New(jsonl.ExplainIn(text, err))
	}
	if file.Version != nil && *file.Version != 1 {
		return nil, fmt.Errorf("version %d is not supported; this release reads version 1", *file.Version)
	}
	if file.Subsystems == nil && file.Weak == nil && file.Unobservable == nil {
		return nil, errors.New("it has none of subsystems, weakly_inferred and unobservable")
	}
	m := Map{}
	return m, errors.Join(m.addSubsystems(file.Subsystems),
		m.addNames("weakly_inferred", file.Weak, Inferred), m.addNames("unobservable", file.Unobservable, Unobservable))
}

func (m Map) addSubsystems(entries []json.RawMessage) error {
	var ids []string
	for i, entry := range entries {
		var s subsystem
		err := jsonl.Decode(entry, &s)
		label, known := trace.ParseLabel(s.Classification)
		var problem string
		switch {
		case err != nil:
			problem = jsonl.Explain(err)
		case s.ID == "":
			problem = "it has no id"
		case !known:
			problem = fmt.Sprintf("classification %q is none of %s", trace.Name(s.Classification), strings.Join(trace.LabelNames, ", "))
		case slices.Contains(ids, s.ID):
			problem = "an earlier subsystem has the same id"
		}
		if problem != "" {
			return fmt.Errorf("subsystems[%d] %q: %s", i, trace.Name(s.ID), problem)
		}
		ids = append(ids, s.ID)
		for _, name := range slices.Concat([]string{s.ID}, s.Fields, s.Derivations) {
			m.lower(name, Entry{Ceiling: label})
		}
	}
	return nil
}

func (m Map) addNames(list string, entries []json.RawMessage, ceiling Label) error {
	for i, entry := range entries {
		var n named
		if err := jsonl.Decode(entry, &n); err != nil || n.Name == "" {
			return fmt.Errorf("%s[%d]: it must be an object with a name, and may have a reason", list, i)
		}
		m.lower(n.Name, Entry{ceiling, n.Reason})
	}
	return nil
}

func (m Map) lower(name string, entry Entry) {
	if before, listed := m[name]; !listed || entry.Ceiling > before.Ceiling {
		m[name] = entry
	}
}

// Over returns the base with the map's entries in place of its own. An unchanged ceiling keeps the base's reason.
func (m Map) Over(base Map) Map {
	merged := maps.Clone(base)
	for name, entry := range m {
		if before, listed := base[name]; !listed || before.Ceiling != entry.Ceiling {
			merged[name] = Entry{Ceiling: entry.Ceiling}
		}
	}
	return merged
}

// Ceiling returns the weakest ceiling of the entries, and why a value under it cannot be known.
func (m Map) Ceiling(entries ...string) (weakest Entry) {
	for _, name := range entries {
		if entry := m[name]; entry.Ceiling > weakest.Ceiling {
			if weakest = entry; entry.Reason == "" {
				weakest.Reason = fmt.Sprintf("the observability map makes %s %s", name, entry.Ceiling)
			}
		}
	}
	return weakest
}

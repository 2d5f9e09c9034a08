package exchange

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/jobs"
	"codex-assay/analyze/payloads"
)

// Loose is what belongs to no turn, so that lineage cannot count it once.
type Loose struct {
	Scenarios []*payloads.Scenario
	Findings  []facts.FileFinding
	Audits    []facts.Audit
	// Gap says that a filter could not place some usage.
	Gap string
}

// Merge adds what the exports have and this has not.
func (l *Loose) Merge(imports []*Imported) {
	if len(imports) == 0 {
		return
	}
	l.mergeScenarios(imports)
	l.mergeFindings(imports)
	l.mergeAudits(imports)
	for _, imported := range imports {
		l.Gap = cmp.Or(l.Gap, imported.Gap)
	}
}

// samePath allows for exports that were made from different levels of one tree.
func samePath(a, b string) bool {
	return a == b || strings.HasSuffix(a, "/"+b) || strings.HasSuffix(b, "/"+a)
}

// mergeScenarios takes two scenarios for one if their keys and figures agree. Others that share a key both stay.
func (l *Loose) mergeScenarios(imports []*Imported) {
	byName, keys := map[string][]*payloads.Scenario{}, map[string]bool{}
	index := func(scenarios []*payloads.Scenario) {
		for _, scenario := range scenarios {
			name := path.Base(scenario.Key)
			byName[name], keys[scenario.Key] = append(byName[name], scenario), true
		}
	}
	index(l.Scenarios)
	// given holds the key that a scenario had before it was told from a namesake.
	given := map[*payloads.Scenario]string{}
	for _, imported := range imports {
		var added []*payloads.Scenario
		matched := map[*payloads.Scenario]bool{}
		for _, scenario := range imported.Scenarios {
			namesakes := byName[path.Base(scenario.Key)]
			i := slices.IndexFunc(namesakes, func(s *payloads.Scenario) bool {
				return !matched[s] && samePath(cmp.Or(given[s], s.Key), scenario.Key) && (covers(s, scenario) || covers(scenario, s))
			})
			if i < 0 {
				added = append(added, scenario)
			} else if matched[namesakes[i]] = true; !covers(namesakes[i], scenario) {
				scenario.Key = namesakes[i].Key
				*namesakes[i] = *scenario
			}
		}
		for _, scenario := range added {
			given[scenario] = scenario.Key
			for n := 1; keys[scenario.Key]; n++ {
				if scenario.Key = imported.name + "/" + given[scenario]; n > 1 {
					scenario.Key = strconv.Itoa(n) + "~" + scenario.Key
				}
			}
			index([]*payloads.Scenario{scenario})
		}
		l.Scenarios = append(l.Scenarios, added...)
	}
}

// covers reports whether a scenario has every value of another. A signal that only one's release knew does not count.
func covers(fuller, other *payloads.Scenario) bool {
	for name, figure := range other.Figures {
		own, held := fuller.Figures[name]
		if held && figure.Known() && (!own.Known() || own.Value != figure.Value) {
			return false
		}
	}
	return true
}

// mergeFindings takes two findings for one if they say the same of the same line of the same file.
func (l *Loose) mergeFindings(imports []*Imported) {
	type key struct {
		code, message, thread string
		line                  int
	}
	keyOf := func(f *facts.FileFinding) key {
		return key{f.Code, f.Message, cmp.Or(f.Thread, path.Base(f.File)), f.Line}
	}
	places, indexed := map[key][]int{}, 0
	for _, imported := range imports {
		for ; indexed < len(l.Findings); indexed++ {
			k := keyOf(&l.Findings[indexed])
			places[k] = append(places[k], indexed)
		}
		matched := map[int]bool{}
		for _, finding := range imported.Findings {
			alike := places[keyOf(&finding)]
			i := slices.IndexFunc(alike, func(i int) bool { return !matched[i] && samePath(l.Findings[i].File, finding.File) })
			if i < 0 && finding.Thread != "" {
				// A rollout keeps its name when it is archived or copied to another machine.
				i = slices.IndexFunc(alike, func(i int) bool { return !matched[i] && path.Base(l.Findings[i].File) == path.Base(finding.File) })
			}
			if i < 0 {
				l.Findings = append(l.Findings, finding)
				continue
			}
			kept := &l.Findings[alike[i]]
			matched[alike[i]], kept.Count = true, max(kept.Count, finding.Count)
		}
	}
}

// statusRanks orders the accounts of one job: any result overrules a missing one, and a bad result a good one.
var statusRanks = []jobs.Status{jobs.Missing, jobs.Satisfied, jobs.Failed, jobs.Invalid}

// account is what one input says of a job or of a session's hook events.
type account struct {
	items []facts.Audit
	// weight is the rank of a job's status, or the number of events.
	weight int
}

type subject struct {
	key   string
	isJob bool
}

func accountsOf(items []facts.Audit) (order []subject, accounts map[subject]account) {
	accounts = map[subject]account{}
	for _, item := range items {
		rank := slices.IndexFunc(statusRanks, func(status jobs.Status) bool { return status.Signal() == item.Signal })
		of := subject{item.Key, rank >= 0 || item.Signal == jobs.CountSignal}
		a, seen := accounts[of]
		if !seen {
			order = append(order, of)
		}
		accounts[of] = account{append(a.items, item), a.weight + item.Count*max(rank+1, 1)}
	}
	return order, accounts
}

// mergeAudits keeps the weightiest account of each subject whole, so that a job has one status.
func (l *Loose) mergeAudits(imports []*Imported) {
	order, best := accountsOf(l.Audits)
	for _, imported := range imports {
		theirOrder, theirs := accountsOf(imported.Audits)
		for _, of := range theirOrder {
			if kept, seen := best[of]; !seen {
				order, best[of] = append(order, of), theirs[of]
			} else if theirs[of].weight > kept.weight {
				best[of] = theirs[of]
			}
		}
	}
	l.Audits = nil
	for _, of := range order {
		l.Audits = append(l.Audits, best[of].items...)
	}
	l.Findings = slices.DeleteFunc(l.Findings, func(f facts.FileFinding) bool {
		rank := slices.IndexFunc(statusRanks, func(status jobs.Status) bool { return status.Code() == f.Code })
		id, _, _ := strings.Cut(strings.TrimPrefix(f.Message, "job "), ": ")
		overruled := func(item facts.Audit) bool { return item.Signal == statusRanks[rank].Signal() && item.Count == 0 }
		return rank >= 0 && slices.ContainsFunc(best[subject{id, true}].items, overruled)
	})
}

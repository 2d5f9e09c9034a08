package payloads

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codex-assay/loaders/input"
	"codex-assay/loaders/trace"
)

// Load makes scenarios of the files that router.Claims took, and of those among the others that their names
// join to one. It returns the scenarios by key, and the files that they or the findings came from.
func Load(claimed, others []*input.File) (scenarios []*Scenario, used []*input.File, findings []trace.Finding) {
	folders := map[string]*folder{}
	add := func(file *input.File, claimed bool) {
		dir, _ := filepath.Abs(filepath.Dir(file.Path)) // without a working directory, the path is absolute already
		if folders[dir] == nil {
			folders[dir] = &folder{members: map[string][]member{}, chains: map[string]*chain{}, sample: file}
		}
		m := newMember(file, claimed)
		folders[dir].members[m.stem] = append(folders[dir].members[m.stem], m)
	}
	for _, file := range claimed {
		add(file, true)
	}
	for _, file := range others {
		if !input.IsCredential(file.Relative) {
			add(file, false)
		}
	}

	var longKeys []string
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		f := folders[dir]
		f.read(len(claimed) > 0)
		for _, name := range slices.Sorted(maps.Keys(f.chains)) {
			scenario, own := f.chains[name].scenario()
			scenario.Key = beside(f.sample.Relative, name)
			scenarios, longKeys = append(scenarios, scenario), append(longKeys, beside(f.sample.Name, name))
			findings = append(findings, own...)
		}
		used, findings = append(used, f.used...), append(findings, f.findings...)
	}
	disambiguate(scenarios, longKeys)
	slices.SortFunc(scenarios, func(a, b *Scenario) int { return cmp.Compare(a.Key, b.Key) })
	slices.SortFunc(used, func(a, b *input.File) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path)) })
	return scenarios, slices.Compact(used), ordered(findings)
}

// beside returns the path of a name in a file's folder. The name is recorded, so it is not cleaned as a path.
func beside(file, name string) string {
	dir, _ := path.Split(file)
	return dir + name
}

// disambiguate gives scenarios of different roots that share a key their long keys, and numbers any that still do.
func disambiguate(scenarios []*Scenario, longKeys []string) {
	uses := map[string]int{}
	for _, scenario := range scenarios {
		uses[scenario.Key]++
	}
	taken := map[string]int{}
	for i, scenario := range scenarios {
		if uses[scenario.Key] > 1 {
			scenario.Key = longKeys[i]
		}
		taken[scenario.Key]++
		scenario.Key = numbered(scenario.Key, taken[scenario.Key])
	}
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return name + "#" + strconv.Itoa(n)
}

// member is a file named STEM.VARIANT.EXT, where the variant may be absent.
type member struct {
	*input.File
	stem, variant, ext string
	claimed            bool
}

func newMember(file *input.File, claimed bool) member {
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(file.Relative), ".gz"), ".zst")
	ext := path.Ext(name)
	stem, variant, _ := strings.Cut(strings.TrimSuffix(name, ext), ".")
	return member{file, cmp.Or(stem, name), variant, strings.ToLower(ext), claimed}
}

func (m member) isFull() bool { return m.variant == fullName }

// isSummary reports whether the name alone marks a router summary. NAME.router.ts is more often source code.
func (m member) isSummary() bool { return m.variant == routerName && m.ext == ".txt" }

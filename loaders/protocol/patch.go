package protocol

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"codex-assay/loaders/trace"
)

const patchStart = "*** Begin Patch"

// ParsePatch splits the text given to apply_patch by file.
func ParsePatch(patch string) (changes []trace.Change) {
	for section := range strings.SplitSeq(patch, "\n*** ") {
		header, body, _ := strings.Cut(section, "\n")
		action, path, _ := strings.Cut(strings.TrimSpace(header), ": ")
		switch action {
		case "Add File", "Update File", "Delete File", "Move to":
			changes = append(changes, trace.Change{Path: path, Diff: trace.Plain(body), Deleted: action == "Delete File"})
		}
	}
	return changes
}

// fileChange has the spellings of all formats. Up to 0.42 the kind is a key that wraps the rest.
type fileChange struct {
	Path        string      `json:"path"`
	Type        string      `json:"type"`
	Kind        Choice      `json:"kind"`
	UnifiedDiff trace.Text  `json:"unified_diff"`
	Diff        trace.Text  `json:"diff"`
	Content     trace.Text  `json:"content"`
	Update      *fileChange `json:"update"`
	Add         *fileChange `json:"add"`
}

func (c *fileChange) change(path string) trace.Change {
	kind := cmp.Or(c.Type, string(c.Kind))
	if c.Add != nil {
		kind = "add"
	}
	c = cmp.Or(c.Update, c.Add, c)
	return trace.Change{Path: path, Diff: cmp.Or(c.UnifiedDiff, c.Diff, c.Content), Added: kind == "add", Deleted: kind == "delete"}
}

// readChanges reads a list of changes, or an object of them by path.
func readChanges(recorded trace.Text) (changes []trace.Change) {
	var list []fileChange
	var byPath map[string]fileChange
	if recorded.Starts('[') && recorded.Decode(&list) == nil {
		for i := range list {
			changes = append(changes, list[i].change(list[i].Path))
		}
	} else if recorded.Starts('{') && recorded.Decode(&byPath) == nil {
		for _, path := range slices.Sorted(maps.Keys(byPath)) {
			change := byPath[path]
			changes = append(changes, change.change(path))
		}
	}
	return changes
}

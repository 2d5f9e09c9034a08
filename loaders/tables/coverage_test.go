package tables

import (
	"testing"

	"github.com/goccy/go-json"

	"codex-assay/loaders/trace"
)

func TestEveryFacetHasANameOfItsOwn(t *testing.T) {
	seen := map[string]bool{"": true}
	for facet, name := range facetNames {
		if seen[name] {
			t.Errorf("facet %d has the name %q", facet, name)
		}
		seen[name] = true
	}
}

func TestFacetThatAnExportLacksIsUnobservable(t *testing.T) {
	var coverage Coverage
	if err := json.Unmarshal([]byte(`{"tokens":"inferred","retired":"observed"}`), &coverage); err != nil {
		t.Fatal(err)
	}
	if coverage[trace.Tokens] != trace.Inferred || coverage[trace.Calls] != trace.Unobservable {
		t.Errorf("got %v", coverage)
	}
}

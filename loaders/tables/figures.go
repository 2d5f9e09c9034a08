package tables

import (
	"fmt"

	"github.com/goccy/go-json"

	"codex-assay/loaders/trace"
)

// Figures holds a row's figures, in the order of a list of signals.
type Figures struct {
	Values []float64 `json:"values,omitempty"`
	Labels Labels    `json:"labels,omitempty"`
	// Notes is nil if no figure has one. Rows that were read share it.
	Notes []Note `json:"notes,omitempty"`
}

// Note is what there is to say of a figure beyond its value and label.
type Note struct {
	Reason string `json:"reason,omitempty"`
	// Bound is set if the figure is partial.
	Bound        string `json:"bound,omitempty"`
	Inapplicable bool   `json:"inapplicable,omitempty"`
	Invalid      bool   `json:"invalid,omitempty"`
}

// Row is a pointer to a row of any table.
type Row[R any] interface {
	*R
	figures() *Figures
}

func (f *Figures) figures() *Figures { return f }

// Holds reports whether there are exactly n figures.
func (f *Figures) Holds(n int) bool {
	return len(f.Values) == n && len(f.Labels) == n && (f.Notes == nil || len(f.Notes) == n)
}

// Labels is a list of names in JSON, where a slice of bytes would be Base64.
type Labels []trace.Label

// MarshalJSON writes the names.
func (l Labels) MarshalJSON() ([]byte, error) {
	names := make([]string, len(l))
	for i, label := range l {
		names[i] = label.String()
	}
	return json.Marshal(names)
}

// UnmarshalJSON reads the names.
func (l *Labels) UnmarshalJSON(text []byte) error {
	var names []string
	err := json.Unmarshal(text, &names)
	*l = make(Labels, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		(*l)[i], err = parseLabel(names[i])
	}
	return err
}

func parseLabel(name string) (trace.Label, error) {
	label, known := trace.ParseLabel(name)
	if !known {
		return 0, fmt.Errorf("%q is not a label", trace.Name(name))
	}
	return label, nil
}

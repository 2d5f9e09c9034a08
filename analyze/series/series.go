// Package series works out what the charts show. No series grows with the input.
package series

// FewestBars is how many a chart has room for at least, so that a lone one does not fill it.
const FewestBars = 12

// evenly returns at most n of the items, evenly spread, with the first and the last among them.
func evenly[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	kept := make([]T, n)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/(n-1)]
	}
	return kept
}

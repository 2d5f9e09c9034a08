package table

import (
	"math"
	"strings"
)

// SignedBar shows a change from -1 to 1 as blocks to the left or the right of a line.
func SignedBar(change float64) Cell {
	const half = 5
	blocks := func(share float64) (full, empty string) {
		filled := 0
		if share > 0 {
			filled = int(math.Round(min(share, 1) * half))
		}
		return strings.Repeat("█", filled), strings.Repeat("░", half-filled)
	}
	fall, left := blocks(-change)
	rise, right := blocks(change)
	return Text(left + fall + "│" + rise + right)
}

// Right returns the cell as one that is aligned as numbers are.
func (c Cell) Right() Cell {
	c.numeric = true
	return c
}

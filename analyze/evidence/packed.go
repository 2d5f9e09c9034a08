package evidence

// Packed is a figure in half the room: all but its value is shared with others. The zero Packed holds no figure.
type Packed struct {
	value float64
	shape *Figure
}

// Figure returns the figure, if there is one.
func (p Packed) Figure() (figure Figure, held bool) {
	if p.shape == nil {
		return figure, false
	}
	return Figure{p.value, p.shape.Marks, p.shape.Reason}, true
}

// Packer packs figures, most of which are like one of the last few.
type Packer struct{ recent [3]*Figure }

// Pack returns the packed form of a figure.
func (p *Packer) Pack(figure Figure) Packed {
	for _, shape := range &p.recent {
		if shape != nil && shape.Marks == figure.Marks && shape.Reason == figure.Reason {
			return Packed{figure.Value, shape}
		}
	}
	copy(p.recent[1:], p.recent[:])
	p.recent[0] = &Figure{Marks: figure.Marks, Reason: figure.Reason}
	return Packed{figure.Value, p.recent[0]}
}

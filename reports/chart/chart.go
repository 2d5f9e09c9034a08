// Package chart draws bars, lines and dots with gonum/plot, as SVG that takes its colours from the page around it.
package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Chart is marks on two axes. What lies beyond an axis is drawn at its end.
type Chart struct {
	Title string
	// Summary says in words what the picture shows.
	Summary string
	Keys    []Key
	X, Y    Axis
	Boxes   []Box
	Lines   []Line
	Dots    []Dot
}

// Key is an entry of the legend.
type Key struct {
	Name  string
	Ink   Ink
	Shape Shape
}

// Shape is how a key looks. Each is a class of the style sheet.
type Shape string

// The shapes.
const (
	Filled Shape = "filled"
	Solid  Shape = "solid"
	Dashed Shape = "dashed"
	Round  Shape = "round"
)

// Point is a place in the units of the axes.
type Point struct{ X, Y float64 }

// Box is a filled rectangle between two corners.
type Box struct {
	From, To Point
	Ink      Ink
}

// Line joins points.
type Line struct {
	Points []Point
	Ink    Ink
	Dashed bool
}

// Dot marks a point.
type Dot struct {
	Point
	Ink Ink
}

// Ink is a colour by its role. The style sheet has a variable for each, in each theme.
type Ink uint8

// The inks. Blue is the first of four that tell series apart.
const (
	Text Ink = iota + 1
	Muted
	Rule
	Paper
	Blue
	Orange
	Green
	Purple
	Pale
	Red
	Grey
)

var inkNames = []string{"", "text", "muted", "rule", "paper", "blue", "orange", "green", "purple", "pale", "red", "grey"}

func (i Ink) String() string { return inkNames[i] }

// RGBA makes an ink a colour that can be told again in the SVG.
func (i Ink) RGBA() (r, g, b, a uint32) { return color.RGBA{B: uint8(i), A: math.MaxUint8}.RGBA() }

// marks is a chart as gonum's plotter.
type marks struct{ *Chart }

const dotRadius = 4

func (m marks) Plot(canvas draw.Canvas, p *plot.Plot) {
	at := func(point Point) vg.Point {
		return vg.Point{X: canvas.X(min(max(p.X.Norm(point.X), 0), 1)), Y: canvas.Y(min(max(p.Y.Norm(point.Y), 0), 1))}
	}
	m.drawGrid(canvas, p, at)
	for _, box := range m.Boxes {
		if from, to := at(box.From), at(box.To); from.X != to.X && from.Y != to.Y {
			canvas.FillPolygon(box.Ink, []vg.Point{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}})
		}
	}
	for _, line := range m.Lines {
		style, points := draw.LineStyle{Color: line.Ink, Width: 1.75}, make([]vg.Point, len(line.Points))
		if line.Dashed {
			style.Dashes = []vg.Length{4, 3}
		}
		for i, point := range line.Points {
			points[i] = at(point)
		}
		canvas.StrokeLines(style, points)
	}
	for _, dot := range m.Dots {
		canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: Paper, Radius: dotRadius + 1, Shape: draw.CircleGlyph{}}, at(dot.Point))
		canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: dot.Ink, Radius: dotRadius, Shape: draw.CircleGlyph{}}, at(dot.Point))
	}
}

// drawGrid rules the axis that values are read from, and marks its 0.
func (m marks) drawGrid(canvas draw.Canvas, p *plot.Plot, at func(Point) vg.Point) {
	axis, across := p.Y, func(y float64) []vg.Point { return []vg.Point{at(Point{p.X.Min, y}), at(Point{p.X.Max, y})} }
	if m.Y.Names != nil {
		axis, across = p.X, func(x float64) []vg.Point { return []vg.Point{at(Point{x, p.Y.Min}), at(Point{x, p.Y.Max})} }
	}
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		style := draw.LineStyle{Color: Rule, Width: 1}
		if tick.Value == 0 {
			style.Color = Muted
		}
		canvas.StrokeLines(style, across(tick.Value))
	}
}

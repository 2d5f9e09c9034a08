package chart

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// labelFont is only measured. The page asks for fonts with the same widths.
var labelFont = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 12}

// Layout is a size to draw at. Text would not stay legible if one picture were scaled to every screen.
type Layout struct {
	class            string
	width, height    vg.Length
	ticks, nameChars int
}

// Layouts holds the wide and the narrow one, of which the style sheet shows one.
var Layouts = []Layout{{"wide", 900, 230, 10, 48}, {"narrow", 340, 200, 4, 24}}

// SVG returns the chart as an element for an HTML page.
func (c *Chart) SVG(layout Layout) string {
	const rowHeight, axisHeight, margin = 24, 24, 6
	p := plot.New()
	p.BackgroundColor = nil
	c.X.apply(&p.X, layout.ticks, layout.nameChars)
	c.Y.apply(&p.Y, 6, layout.nameChars)
	if c.Y.Names != nil {
		layout.height = vg.Length(len(c.Y.Names))*rowHeight + axisHeight + margin
	}
	p.Add(marks{c})
	canvas := vgsvg.New(layout.width, layout.height)
	p.Draw(draw.Crop(draw.New(canvas), 1, -margin, 0, -margin))

	var drawn strings.Builder
	_, _ = canvas.WriteTo(&drawn)                             // a strings.Builder takes everything
	_, body, _ := strings.Cut(drawn.String(), `xlink">`+"\n") // what follows the prolog and the opening tag
	body = styleAttribute().ReplaceAllStringFunc(body, asAttributes)
	return fmt.Sprintf(`<svg class="%s" viewBox="0 0 %g %g" role="img" aria-label="%s">`+"\n%s",
		layout.class, layout.width, layout.height, html.EscapeString(c.Title+". "+c.Summary), body)
}

// styleAttribute cannot match within a name, whose quotes are escaped.
var styleAttribute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s+style="[^"]*"`) })

// asAttributes rewrites a style attribute, which the page's security policy forbids, and turns inks into the theme's variables.
func asAttributes(style string) (attributes string) {
	for declaration := range strings.SplitSeq(strings.Split(style, `"`)[1], ";") {
		property, value, _ := strings.Cut(declaration, ":")
		if code, isInk := strings.CutPrefix(value, "#"); isInk {
			ink, _ := strconv.ParseUint(code, 16, 8) // only inks are drawn with
			value = "var(--" + Ink(ink).String() + ")"
		}
		if !strings.HasPrefix(property, "font-") {
			attributes += " " + property + `="` + value + `"`
		}
	}
	return attributes
}

package svg

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// Draw returns a sheet whose arrows run at right angles as one self-contained file
// that starts with <svg. Shape i is the group with the id ni, and arrow i that with ei.
func Draw(s *sheet.Sheet) []byte {
	d := &drawing{icons: map[string]string{}}
	d.line(`<svg width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" xmlns="http://www.w3.org/2000/svg" font-family="%s">`, s.Width, s.Height, sheet.Fonts)
	d.line(`<g class="graph">`)
	d.line(`<title>%s</title>`, html.EscapeString(s.Title))
	d.line(`<rect width="%d" height="%d" fill="white"/>`, s.Width, s.Height)
	for _, shape := range s.Legend.Shapes {
		d.shape(shape)
	}
	for _, arrow := range s.Legend.Arrows {
		d.arrow(arrow)
	}
	holders := map[*sheet.Shape]bool{}
	for _, shape := range s.Shapes {
		holders[shape.Parent] = true
	}
	for i, shape := range s.Shapes {
		class := "node"
		if holders[shape] {
			class = "cluster"
		}
		d.group(fmt.Sprint("n", i), class, shape.Tooltip, func() { d.shape(shape) })
	}
	for i, arrow := range s.Arrows {
		d.group(fmt.Sprint("e", i), "edge", arrow.Tooltip, func() { d.arrow(arrow) })
	}
	d.line("</g>")
	if len(d.icons) > 0 {
		d.line("<!-- %s -->\n<defs>", s.Notice)
		for _, name := range slices.Sorted(maps.Keys(d.icons)) {
			d.line(`<symbol id="icon-%s" viewBox="0 0 24 24">%s</symbol>`, name, d.icons[name])
		}
		d.line("</defs>")
	}
	d.line("</svg>")
	return d.Bytes()
}

type drawing struct {
	bytes.Buffer
	icons map[string]string // the drawings of those that are used, by name
}

func (d *drawing) line(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

func (d *drawing) group(id, class, tooltip string, content func()) {
	d.line("<g id=%q class=%q>\n<title>%s</title>", id, class, html.EscapeString(tooltip))
	content()
	d.line("</g>")
}

func (d *drawing) shape(s *sheet.Shape) {
	if s.Fill != "" {
		d.line(`<rect %s rx="%d" fill=%q %s/>`, placeOf(s.Rect), s.Radius, s.Fill, strokeOf(s.Border))
	}
	if icon := s.Icon; icon != nil {
		d.icons[icon.Name] = icon.Drawing
		d.line(`<rect %s rx="%d" fill=%q/>`, placeOf(icon.Rect), icon.Width/5, icon.Colour)
		d.line(`<use href="#icon-%s" %s %s/>`, icon.Name, placeOf(icon.Grown(-icon.Width*9/50)), sheet.IconPen)
	}
	d.text(s.Text)
}

func (d *drawing) text(t sheet.Text) {
	x, top, anchor := t.X, t.Y, ""
	if t.Centred {
		x, anchor = t.Centre().X, ` text-anchor="middle"`
	}
	for _, line := range t.Lines {
		weight := ""
		if line.Bold {
			weight = ` font-weight="bold"`
		}
		d.line(`<text x="%d" y="%d"%s font-size="%d"%s fill=%q>%s</text>`, x, top+line.Size, anchor, line.Size, weight, line.Colour, html.EscapeString(line.Text))
		top += line.Height()
	}
}

const (
	bendRadius = 10
	headLength = 9
	headWidth  = 4 // on each side of the line
)

func (d *drawing) arrow(a *sheet.Arrow) {
	points := slices.Clone(a.Points)
	last := len(points) - 1
	points[last] = d.head(a, points[last], points[last-1])
	if a.Both {
		points[0] = d.head(a, points[0], points[1])
	}
	path := "M" + spell(points[0])
	for i := 1; i < last; i++ {
		before, corner, after := points[i-1], points[i], points[i+1]
		radius := min(bendRadius, distance(corner, before)/2, distance(corner, after)/2)
		end := spell(towards(corner, after, radius))
		path += " L" + spell(towards(corner, before, radius)) + " Q" + spell(corner) + " " + end
		if a.Stroke.Dash != (sheet.Dash{}) {
			path += " M" + end // Dashes start afresh, and so fall on those of other arrows along the same line.
		}
	}
	d.line(`<path d="%s L%s" fill="none" %s/>`, path, spell(points[last]), strokeOf(a.Stroke))
	d.text(a.Label)
}

// head draws the point of an arrow that comes from a corner, and returns where its line ends.
func (d *drawing) head(a *sheet.Arrow, end, corner sheet.Point) sheet.Point {
	tip, base := towards(end, corner, 1), towards(end, corner, 1+headLength)
	aside := sheet.Point{X: headWidth * cmp.Compare(tip.Y, base.Y), Y: headWidth * cmp.Compare(tip.X, base.X)}
	outline := spell(sheet.Point{X: base.X + aside.X, Y: base.Y + aside.Y}) + " " + spell(tip) + " " + spell(sheet.Point{X: base.X - aside.X, Y: base.Y - aside.Y})
	if a.Head == sheet.Open {
		d.line(`<polyline points=%q fill="none" %s stroke-linejoin="round"/>`, outline, strokeOf(sheet.Stroke{Colour: a.Stroke.Colour, Width: a.Stroke.Width}))
		return tip
	}
	d.line(`<polygon points=%q fill=%q stroke=%[2]q stroke-linejoin="round"/>`, outline, a.Stroke.Colour)
	return base
}

// towards returns the point at some distance from p, on the way to one in its row or column.
func towards(p, goal sheet.Point, distance int) sheet.Point {
	return sheet.Point{X: p.X + distance*cmp.Compare(goal.X, p.X), Y: p.Y + distance*cmp.Compare(goal.Y, p.Y)}
}

func distance(p, q sheet.Point) int { return max(p.X-q.X, q.X-p.X, p.Y-q.Y, q.Y-p.Y) }

func spell(p sheet.Point) string { return fmt.Sprintf("%d,%d", p.X, p.Y) }

func placeOf(r sheet.Rect) string {
	return fmt.Sprintf(`x="%d" y="%d" width="%d" height="%d"`, r.X, r.Y, r.Width, r.Height)
}

func strokeOf(s sheet.Stroke) string {
	attributes := fmt.Sprintf(`stroke=%q stroke-width="%g"`, s.Colour, s.Width)
	if s.Dash != (sheet.Dash{}) {
		attributes += fmt.Sprintf(` stroke-dasharray="%d,%d"`, s.Dash.On, s.Dash.Off)
	}
	return attributes
}

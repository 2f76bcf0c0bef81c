package svg

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/diagram/dot"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// Measure returns p as a sheet, with everything where [Render] puts it.
func Measure(ctx context.Context, p *diagram.Picture, engine Engine) (*sheet.Sheet, error) {
	svg, err := layOut(ctx, p, engine)
	if err != nil {
		return nil, err
	}
	var document struct {
		ViewBox string  `xml:"viewBox,attr"`
		Graph   element `xml:"g"`
	}
	if err := xml.Unmarshal(svg, &document); err != nil {
		return nil, fmt.Errorf("reading the layout: %w", err)
	}
	size := pointsIn(document.ViewBox)[1]
	m := &measurer{groups: map[string]element{}, Sheet: &sheet.Sheet{Title: cmp.Or(p.Title, p.Summary), Width: size.X, Height: size.Y}}
	m.read(p, document.Graph)
	transform := pointsIn(translation.FindString(document.Graph.Transform))[0]
	for _, shape := range slices.Concat(m.Shapes, m.Legend.Shapes) {
		shape.Move(transform)
	}
	for _, arrow := range slices.Concat(m.Arrows, m.Legend.Arrows) {
		arrow.Move(transform)
	}
	return m.Sheet, nil
}

// An element is one of an SVG that Graphviz made.
type element struct {
	XMLName   xml.Name
	Transform string    `xml:"transform,attr"`
	Path      string    `xml:"d,attr"`
	Points    string    `xml:"points,attr"`
	Fill      string    `xml:"fill,attr"`
	Stroke    string    `xml:"stroke,attr"`
	Width     float64   `xml:"stroke-width,attr"`
	Dashes    string    `xml:"stroke-dasharray,attr"`
	X         float64   `xml:"x,attr"`
	Y         float64   `xml:"y,attr"`
	Size      float64   `xml:"font-size,attr"`
	Weight    string    `xml:"font-weight,attr"`
	Text      string    `xml:",chardata"`
	Title     string    `xml:"title"`
	Children  []element `xml:",any"`
}

type measurer struct {
	*sheet.Sheet
	groups map[string]element // by the names that Graphviz was given
	nodes  map[*diagram.Node]*sheet.Shape
	boxes  int
}

func (m *measurer) read(p *diagram.Picture, graph element) {
	var loose []element
	for _, e := range graph.Children[1:] { // after the background
		if e.XMLName.Local == "g" {
			m.groups[ports.ReplaceAllString(e.Title, "")] = e
		} else {
			loose = append(loose, e)
		}
	}
	m.readLegend(append(m.groups["cluster_0"].Children, loose...))
	m.nodes = map[*diagram.Node]*sheet.Shape{}
	m.readBox(p.Root, nil)
	for _, e := range p.Edges {
		line := m.groups[fmt.Sprintf("n%d->n%d", e.Read.Index, e.Reader.Index)].Children[0]
		points := alongCurve(pointsIn(line.Path))
		slices.Reverse(points)
		name := e.Reader.Address + " → " + e.Read.Address
		m.Arrows = append(m.Arrows, &sheet.Arrow{
			ID: name, Tooltip: name, From: m.nodes[e.Reader], To: m.nodes[e.Read],
			Points: points, Curved: true, Stroke: line.stroke(), Head: heads[e.Stroke],
		})
	}
}

var heads = [...]sheet.Head{diagram.Replace: sheet.Diamond, diagram.Direct: sheet.Filled, diagram.Possible: sheet.Filled, diagram.Ordering: sheet.Hollow}

// readBox reads what a box holds, in the order in which its DOT was written.
func (m *measurer) readBox(box *diagram.Box, parent *sheet.Shape) {
	for _, n := range box.Nodes {
		shape := m.groups[fmt.Sprint("n", n.Index)].shape(n.Address, parent)
		shape.Tooltip = dot.Tooltip(n)
		shape.Text.Centred = true
		m.nodes[n] = shape
		m.Shapes = append(m.Shapes, shape)
	}
	for _, inner := range box.Boxes {
		m.boxes++
		// At the module level a call is a node too, so its address alone is not unique.
		shape := m.groups[fmt.Sprint("cluster_", m.boxes)].shape("in "+inner.Module.String(), parent)
		shape.Container = true
		m.Shapes = append(m.Shapes, shape)
		m.readBox(inner, shape)
	}
}

// readLegend reads texts, sample lines, and sample squares, each a fill and then its border.
func (m *measurer) readLegend(elements []element) {
	for i, e := range elements {
		id := fmt.Sprint("legend ", i)
		switch {
		case e.XMLName.Local == "text":
			text := textOf([]element{e})
			m.Legend.Shapes = append(m.Legend.Shapes, &sheet.Shape{ID: id, Rect: text.Rect, Text: text})
		case e.XMLName.Local == "polyline":
			m.Legend.Arrows = append(m.Legend.Arrows, &sheet.Arrow{ID: id, Points: pointsIn(e.Points), Stroke: e.stroke()})
		case e.Fill == "none" && i > 0:
			m.Legend.Shapes = append(m.Legend.Shapes, &sheet.Shape{ID: id, Rect: e.bounds(), Fill: elements[i-1].Fill, Border: e.stroke()})
		}
	}
}

// shape reads a node or a cluster, which starts with its outline.
func (e element) shape(id string, parent *sheet.Shape) *sheet.Shape {
	outline := e.Children[0]
	s := &sheet.Shape{ID: id, Parent: parent, Rect: outline.bounds(), Fill: outline.Fill, Border: outline.stroke(), Text: textOf(e.Children)}
	if outline.XMLName.Local == "path" {
		s.Radius = 12
	}
	return s
}

func textOf(elements []element) sheet.Text {
	texts := slices.DeleteFunc(slices.Clone(elements), func(e element) bool { return e.XMLName.Local != "text" })
	var lines []sheet.Line
	for _, e := range texts {
		lines = append(lines, sheet.Line{Text: e.Text, Size: int(e.Size), Bold: e.Weight == "bold", Colour: cmp.Or(e.Fill, diagram.Ink)})
	}
	text := sheet.NewText(lines...)
	if len(texts) > 0 {
		text.X = int(math.Round(texts[0].X))
		text.Y = int(math.Round(texts[0].Y - texts[0].Size))
	}
	return text
}

func (e element) stroke() sheet.Stroke {
	s := sheet.Stroke{Colour: e.Stroke, Width: cmp.Or(e.Width, 1)}
	if dashes := pointsIn(e.Dashes); len(dashes) > 0 {
		s.Dash = sheet.Dash{On: dashes[0].X, Off: dashes[0].Y}
	}
	return s
}

func (e element) bounds() sheet.Rect {
	points := pointsIn(e.Path + e.Points)
	low, high := points[0], points[0]
	for _, p := range points {
		low = sheet.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = sheet.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return sheet.Rect{X: low.X, Y: low.Y, Width: high.X - low.X, Height: high.Y - low.Y}
}

var (
	coordinates = regexp.MustCompile(`(-?[\d.]+)[, ](-?[\d.]+)`)
	ports       = regexp.MustCompile(`:[ew]`)
	translation = regexp.MustCompile(`translate\(.*?\)`)
)

func pointsIn(list string) (points []sheet.Point) {
	for _, match := range coordinates.FindAllStringSubmatch(list, -1) {
		x, _ := strconv.ParseFloat(match[1], 64)
		y, _ := strconv.ParseFloat(match[2], 64)
		points = append(points, sheet.Point{X: int(math.Round(x)), Y: int(math.Round(y))})
	}
	return points
}

// alongCurve returns the ends and the thirds of each piece of a cubic Bézier spline.
func alongCurve(controls []sheet.Point) []sheet.Point {
	points := []sheet.Point{controls[0]}
	for ; len(controls) > 3; controls = controls[3:] {
		for _, weights := range [][4]int{{8, 12, 6, 1}, {1, 6, 12, 8}, {0, 0, 0, 27}} {
			var sum sheet.Point
			for i, weight := range weights {
				sum.X += weight * controls[i].X
				sum.Y += weight * controls[i].Y
			}
			points = append(points, sheet.Point{X: sum.X / 27, Y: sum.Y / 27})
		}
	}
	return points
}

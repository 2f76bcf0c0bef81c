package drawio

import (
	"html"
	"math"

	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

var heads = [...]struct {
	name string
	fill int
}{
	sheet.NoHead:  {"none", 0},
	sheet.Filled:  {"block", 1},
	sheet.Open:    {"open", 0},
	sheet.Hollow:  {"block", 0},
	sheet.Diamond: {"diamondThin", 1},
}

// edgeOf puts an arrow in the innermost box that holds both its ends, so that it moves with that.
func edgeOf(a *sheet.Arrow) object {
	var look style
	look.add("html=1;labelBackgroundColor=none")
	look.stroke(a.Stroke)
	look.add("endArrow=%s;endFill=%d", heads[a.Head].name, heads[a.Head].fill)
	if a.Both {
		look.add("startArrow=%s;startFill=%d", heads[a.Head].name, heads[a.Head].fill)
	}
	if a.Curved {
		look.add("curved=1")
	} else {
		look.add("edgeStyle=orthogonalEdgeStyle;rounded=1;arcSize=20")
	}
	first, last := a.Points[0], a.Points[len(a.Points)-1]
	c := cell{Edge: 1, Parent: layerID, Geometry: &geometry{Relative: 1, As: "geometry"}}
	if a.From == nil {
		c.Geometry.Points = []point{{first.X, first.Y, "sourcePoint"}, {last.X, last.Y, "targetPoint"}}
	} else {
		parent := around(a.From, a.To)
		c.Parent = idOf(parent)
		c.Source = idOf(a.From)
		c.Target = idOf(a.To)
		c.Geometry.Via = waypointsOf(a.Points[1:len(a.Points)-1], originOf(parent))
		look.port("exit", a.From.Rect, first)
		look.port("entry", a.To.Rect, last)
	}
	if len(a.Label.Lines) > 0 {
		// A label is placed from the middle of its arrow.
		label, middle := a.Label.Centre(), halfway(a.Points)
		c.Geometry.Points = append(c.Geometry.Points, point{label.X - middle.X, label.Y - middle.Y, "offset"})
	}
	c.Style = look.String()
	return object{ID: "arrow:" + a.ID, Label: labelOf(a.Label), Tooltip: html.EscapeString(a.Tooltip), Cell: c}
}

// port fixes an end of an arrow at the point of r that is nearest to p.
func (look *style) port(end string, r sheet.Rect, p sheet.Point) {
	share := func(offset, size int) float64 { return float64(min(max(offset, 0), size)) / float64(size) }
	look.add("%sX=%.4g;%[1]sY=%.4[3]g;%[1]sPerimeter=0", end, share(p.X-r.X, r.Width), share(p.Y-r.Y, r.Height))
}

// around returns the innermost box that holds two shapes, or nil.
func around(one, other *sheet.Shape) *sheet.Shape {
	for box := one.Parent; box != nil; box = box.Parent {
		for also := other.Parent; also != nil; also = also.Parent {
			if also == box {
				return box
			}
		}
	}
	return nil
}

func waypointsOf(points []sheet.Point, origin sheet.Point) *waypoints {
	if len(points) == 0 {
		return nil
	}
	via := &waypoints{As: "points"}
	for _, p := range points {
		via.Points = append(via.Points, point{X: p.X - origin.X, Y: p.Y - origin.Y})
	}
	return via
}

// halfway returns the middle of a line through some points.
func halfway(points []sheet.Point) sheet.Point {
	lengths := make([]int, len(points)-1)
	total := 0
	for i := range lengths {
		lengths[i] = int(math.Round(math.Hypot(float64(points[i+1].X-points[i].X), float64(points[i+1].Y-points[i].Y))))
		total += lengths[i]
	}
	left := total / 2
	for i, length := range lengths {
		if p, next := points[i], points[i+1]; left < length {
			return sheet.Point{X: p.X + (next.X-p.X)*left/length, Y: p.Y + (next.Y-p.Y)*left/length}
		}
		left -= length
	}
	return points[0]
}

package layout

import "github.com/refgraph/refgraph/internal/diagram/sheet"

// A terrain says what lies at each point that an arrow can pass. Points are a
// pitch apart, and numbered row by row.
type terrain struct {
	size   pair
	points []spot
	// lanes marks the middles of the columns, the rows and the channels.
	lanes  [2][]bool
	labels []sheet.Rect
}

// A spot is what lies at one point.
type spot struct {
	solid    bool    // a card or a heading
	border   bool    // of a box
	labelled bool    // under a label, or close to one
	tight    [2]bool // a line along the axis would graze a border
	box      *sheet.Shape
	lines    [2]*bundle
}

// A bundle is the arrows that run along one line. They look alike, and all start
// or all end at one shape, so that a reader can still tell what leads where.
type bundle struct {
	like      *sheet.Arrow
	from, to  *sheet.Shape // nil where they differ
	direction direction
}

// admits reports whether an arrow can join the bundle, or leave it.
func (b *bundle) admits(a *sheet.Arrow) bool {
	looksAlike := b.like.Stroke == a.Stroke && b.like.Head == a.Head && labelText(b.like) == labelText(a)
	sharesAnEnd := b.from == a.From || b.to == a.To
	return sharesAnEnd && looksAlike && !a.Both && !b.like.Both
}

// carries reports whether an arrow can run along the bundle. Two that met head on
// in a row would look like a line between their cards.
func (b *bundle) carries(a *sheet.Arrow, d direction) bool {
	return b.admits(a) && (d == b.direction || d.axis() == down)
}

// with returns the bundle, which may be nil, and one more arrow.
func (b *bundle) with(a *sheet.Arrow, d direction) *bundle {
	joined := &bundle{a, a.From, a.To, d}
	if b != nil && b.from != a.From {
		joined.from = nil
	}
	if b != nil && b.to != a.To {
		joined.to = nil
	}
	return joined
}

func labelText(a *sheet.Arrow) (text string) {
	for _, line := range a.Label.Lines {
		text += line.Text
	}
	return text
}

func newTerrain(g *grid, s *sheet.Sheet) *terrain {
	t := &terrain{size: pair{g.size[across]/pitch + 1, g.size[down]/pitch + 1}}
	t.points = make([]spot, t.size[across]*t.size[down])
	for _, a := range axes {
		t.lanes[a] = make([]bool, t.size[a])
		for i, start := range g.tracks[a].start {
			t.lanes[a][(start+g.tracks[a].extent[i]/2)/pitch] = true
			t.lanes[a][(start-g.tracks[a].lead[i]-g.tracks[a].channel[i]/2)/pitch] = true
		}
	}
	for n, shape := range s.Shapes {
		solid := shape.Rect
		if g.isOpen(n) {
			solid = titleArea(shape).Grown(clearance)
			t.each(shape.Rect, func(p *spot) { p.box = shape })
		}
		t.each(solid, func(p *spot) { p.solid = true })
		t.outline(shape.Rect)
	}
	return t
}

func (t *terrain) outline(r sheet.Rect) {
	sides := [2][2]sheet.Rect{
		across: {{X: r.X, Y: r.Y, Width: r.Width}, {X: r.X, Y: r.Bottom(), Width: r.Width}},
		down:   {{X: r.X, Y: r.Y, Height: r.Height}, {X: r.Right(), Y: r.Y, Height: r.Height}},
	}
	for _, a := range axes {
		for _, side := range sides[a] {
			t.each(side, func(p *spot) { p.border = true })
			t.each(side.Grown(pitch), func(p *spot) { p.tight[a] = true })
		}
	}
}

// each visits the points in r and on its border.
func (t *terrain) each(r sheet.Rect, visit func(*spot)) {
	for y := max(0, roundUp(r.Y, pitch)/pitch); y*pitch <= r.Bottom() && y < t.size[down]; y++ {
		for x := max(0, roundUp(r.X, pitch)/pitch); x*pitch <= r.Right() && x < t.size[across]; x++ {
			visit(&t.points[y*t.size[across]+x])
		}
	}
}

func (t *terrain) at(p pair) *spot { return &t.points[p[down]*t.size[across]+p[across]] }

// holds reports whether a point is on the terrain, and not at its very edge.
func (t *terrain) holds(p pair) bool {
	return p[across] > 0 && p[down] > 0 && p[across] < t.size[across]-1 && p[down] < t.size[down]-1
}

package layout

import (
	"cmp"
	"context"
	"fmt"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// maxNodes is the most nodes that are laid out.
const maxNodes = 2000

// Arrange lays out d. Shape i is its node i, and arrow i its edge i. Unless d is
// bare, the sheet is no wider than 2:1 and no taller than 1:1.
func Arrange(ctx context.Context, d *architecture.Diagram) (*sheet.Sheet, error) {
	if len(d.Nodes) > maxNodes {
		return nil, fmt.Errorf("the picture has %d nodes, over the limit of %d nodes in a layout", len(d.Nodes), maxNodes)
	}
	s := unplaced(d)
	g := newGrid(d, s)
	if err := g.search(ctx); err != nil {
		return nil, err
	}
	if err := g.draw(ctx, s); err != nil {
		return nil, err
	}
	if !d.Bare {
		frame(s, d)
	}
	return s, nil
}

// Cells returns the first column and row of each node of d, for a format that
// leaves the rest of a layout to its reader.
func Cells(ctx context.Context, d *architecture.Diagram) ([]sheet.Point, error) {
	g := newGrid(d, unplaced(d))
	if err := g.search(ctx); err != nil {
		return nil, err
	}
	cells := make([]sheet.Point, len(d.Nodes))
	for n := range cells {
		cells[n] = sheet.Point{X: g.cells[n].at[across], Y: g.cells[n].at[down]}
	}
	return cells, nil
}

// unplaced returns the shapes of d at their least sizes, and its arrows without points.
func unplaced(d *architecture.Diagram) *sheet.Sheet {
	s := &sheet.Sheet{Title: cmp.Or(d.Title, "Architecture"), Notice: architecture.IconNotice}
	for _, n := range d.Nodes {
		shape := shapeOf(n)
		if n.Parent != nil {
			shape.Parent = s.Shapes[n.Parent.Index]
		}
		s.Shapes = append(s.Shapes, shape)
	}
	for _, e := range d.Edges {
		arrow := arrowOf(e)
		arrow.From = s.Shapes[e.From.Index]
		arrow.To = s.Shapes[e.To.Index]
		s.Arrows = append(s.Arrows, arrow)
	}
	return s
}

// draw puts the shapes where the grid has them, and routes the arrows.
func (g *grid) draw(ctx context.Context, s *sheet.Sheet) error {
	const attempts = 8
	g.widenBusyChannels()
	for attempt := 1; ; attempt++ {
		g.measure()
		s.Width = g.size[across]
		s.Height = g.size[down]
		for n, shape := range s.Shapes {
			place(shape, g.rect(n), g.isOpen(n))
		}
		crowded, err := newRouter(g, s).routeAll(ctx)
		if err != nil || len(crowded) == 0 || attempt == attempts {
			return err
		}
		g.widenAround(crowded, attempt)
	}
}

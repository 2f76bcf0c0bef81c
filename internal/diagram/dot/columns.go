package dot

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// columns holds the column and the row of each node of an architecture.
type columns []sheet.Point

func (c columns) compare(a, b *architecture.Node) int {
	return cmp.Or(cmp.Compare(c[a.Index].X, c[b.Index].X), cmp.Compare(c[a.Index].Y, c[b.Index].Y))
}

func (c columns) firstCard(n *architecture.Node) *architecture.Node {
	for len(n.Children) > 0 {
		n = slices.MinFunc(n.Children, c.compare)
	}
	return n
}

func (c columns) lastCard(n *architecture.Node) *architecture.Node {
	for len(n.Children) > 0 {
		n = slices.MaxFunc(n.Children, c.compare)
	}
	return n
}

// before returns the nearest card in the column before that of a card, or nil.
// Unless a card is pinned after one, Graphviz stacks it in the first column.
func (c columns) before(d *architecture.Diagram, n *architecture.Node) (nearest *architecture.Node) {
	rowsAway := func(other *architecture.Node) int {
		return max(c[n.Index].Y-c[other.Index].Y, c[other.Index].Y-c[n.Index].Y)
	}
	for _, other := range d.Nodes {
		areCards := len(n.Children) == 0 && len(other.Children) == 0
		isNearer := nearest == nil || rowsAway(other) < rowsAway(nearest)
		if areCards && isNearer && c[other.Index].X == c[n.Index].X-1 {
			nearest = other
		}
	}
	return nearest
}

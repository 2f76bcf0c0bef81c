package layout

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/sheet"
)

// wishes are what a diagram asks of its layout.
type wishes struct {
	links   []link // one for each edge
	ordered []ends // in one box, and in different columns of the diagram
	alike   []ends // in one box, without arrows, and best side by side
	outside []int  // best at the left edge
	order   []int  // of each node, from left to right, for a start
}

// ends are two nodes, the first of which is best to the left.
type ends struct{ left, right int }

// A link is an arrow, whichever way it points.
type link struct {
	ends
	weight int
	label  pair
}

func wishesOf(d *architecture.Diagram, s *sheet.Sheet) (w wishes) {
	peers := map[*architecture.Node]int{}
	joined := map[*architecture.Node]bool{}
	for _, e := range d.Edges {
		joined[e.From] = true
		joined[e.To] = true
		if e.Kind == architecture.Peering {
			peers[e.From]++
			peers[e.To]++
		}
	}
	for i, e := range d.Edges {
		label := s.Arrows[i].Label
		l := link{ends{e.From.Index, e.To.Index}, e.Kind.Weight(), pair{label.Width, label.Height}}
		if pointsLeft(e, peers) {
			l.ends = ends{l.right, l.left}
		}
		w.links = append(w.links, l)
	}
	w.addSiblings(d.Top(), joined)
	for _, n := range d.Nodes {
		w.addSiblings(n.Children, joined)
		w.order = append(w.order, int(n.Column))
		if n.Column == architecture.Outside && n.Parent == nil {
			w.outside = append(w.outside, n.Index)
		}
	}
	return w
}

// pointsLeft reports whether an arrow runs against the layout. A hub is left of its spokes.
func pointsLeft(e architecture.Edge, peers map[*architecture.Node]int) bool {
	switch from, to := e.From.Column, e.To.Column; {
	case e.Kind == architecture.Peering && from == to:
		return peers[e.To] > peers[e.From]
	case e.Kind == architecture.Route:
		return true
	case from == architecture.Services && e.Kind != architecture.Peering:
		// What calls into a network, such as a schedule, stays before it.
		return to == architecture.Outside
	default:
		return from > to
	}
}

func (w *wishes) addSiblings(nodes []*architecture.Node, joined map[*architecture.Node]bool) {
	var loose []*architecture.Node
	for _, n := range nodes {
		if !joined[n] && len(n.Children) == 0 {
			loose = append(loose, n)
		}
		for _, later := range nodes {
			if n.Column < later.Column && later.Column != architecture.Services {
				w.ordered = append(w.ordered, ends{n.Index, later.Index})
			}
		}
	}
	slices.SortStableFunc(loose, func(a, b *architecture.Node) int {
		return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.Colour.Strong, b.Colour.Strong), cmp.Compare(a.Icon, b.Icon))
	})
	for i := 1; i < len(loose); i++ {
		w.alike = append(w.alike, ends{loose[i-1].Index, loose[i].Index})
	}
}

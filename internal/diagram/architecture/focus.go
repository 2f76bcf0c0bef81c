package architecture

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/text"
)

// focus returns the part of d that [View.Focus] describes.
func (d *Diagram) focus(selected Selection, hops int) *Diagram {
	var start []*Node
	for _, n := range d.Nodes {
		own := slices.ContainsFunc(n.items, func(it *item) bool { return selected[it.Thing] })
		if own || slices.ContainsFunc(n.Resources, func(r Resource) bool { return selected[r.thing] }) {
			start = append(start, n)
		}
		if own && n.Box {
			start = append(start, slices.DeleteFunc(slices.Clone(d.Nodes), func(m *Node) bool { return !n.Holds(m) })...)
		}
	}
	return d.only(slices.Concat(d.reach(start, hops, true), d.reach(start, hops, false)), "outside the focus")
}

// reach follows arrows in one direction. A link that points both ways leads no
// further, or every spoke of a hub would be in the focus of each.
func (d *Diagram) reach(start []*Node, hops int, forwards bool) []*Node {
	reached := slices.Clone(start)
	for hop, layer := 0, start; len(layer) > 0 && (hops == 0 || hop < hops); hop++ {
		var next []*Node
		for _, e := range d.Edges {
			from, to := e.From, e.To
			if !forwards {
				from, to = to, from
			}
			if slices.Contains(layer, from) && !slices.Contains(reached, to) {
				reached = append(reached, to)
				if !e.Both {
					next = append(next, to)
				}
			}
		}
		layer = next
	}
	return reached
}

// only returns a copy of d with some nodes, the boxes around them and the arrows
// between them. A note counts the rest, and gives the reason.
func (d *Diagram) only(nodes []*Node, reason string) *Diagram {
	kept := map[*Node]*Node{}
	for _, n := range nodes {
		for ; n != nil && kept[n] == nil; n = n.Parent {
			kept[n] = new(*n)
		}
	}
	part := &Diagram{Title: d.Title, Notes: slices.Clone(d.Notes)}
	for _, n := range d.Nodes {
		if copied := kept[n]; copied != nil {
			copied.Parent = kept[n.Parent]
			part.Nodes = append(part.Nodes, copied)
		}
	}
	for _, e := range d.Edges {
		if kept[e.From] != nil && kept[e.To] != nil {
			e.From, e.To = kept[e.From], kept[e.To]
			part.Edges = append(part.Edges, e)
		}
	}
	if left := len(d.Nodes) - len(part.Nodes); left > 0 {
		part.Notes = append(part.Notes, "Left out: "+text.Count(left, "node")+" "+reason+".")
	}
	part.order()
	return part
}

// Within returns d with about that many nodes, for a format that has a limit.
// It keeps the worst changes, and then the nodes with the most arrows.
func (d *Diagram) Within(nodes int) *Diagram {
	arrows := map[*Node]int{}
	for _, e := range d.Edges {
		arrows[e.From]++
		arrows[e.To]++
	}
	ranked := slices.SortedStableFunc(slices.Values(d.Nodes), func(a, b *Node) int {
		return cmp.Or(cmp.Compare(b.Change, a.Change), arrows[b]-arrows[a])
	})
	return d.only(ranked[:min(nodes, len(ranked))], "for size")
}

// Changed returns the nodes that a change marks, and their neighbours.
func (d *Diagram) Changed() *Diagram {
	marked := slices.DeleteFunc(slices.Clone(d.Nodes), func(n *Node) bool { return n.Change == Unchanged })
	near := slices.Concat(d.reach(marked, 1, true), d.reach(marked, 1, false))
	for _, e := range d.Edges {
		if e.Change != Unchanged {
			near = append(near, e.From, e.To)
		}
	}
	return d.only(near, "that the change does not touch")
}

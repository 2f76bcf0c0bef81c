package graph

import (
	"cmp"
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
)

var _ gonum.Directed = (*Graph)(nil)

func (g *Graph) has(id int64) bool { return 0 <= id && id < int64(len(g.nodes)) }

// Node returns the *Node with that ID, or nil.
func (g *Graph) Node(id int64) gonum.Node {
	if !g.has(id) {
		return nil
	}
	return g.nodes[id]
}

// Nodes iterates over all nodes.
func (g *Graph) Nodes() gonum.Nodes {
	return distinct(g.nodes, func(n *Node) *Node { return n })
}

// From iterates over what a node reads.
func (g *Graph) From(id int64) gonum.Nodes {
	if !g.has(id) {
		return gonum.Empty
	}
	return distinct(g.Reads(g.nodes[id]), func(e Edge) *Node { return e.Read })
}

// To iterates over a node's readers.
func (g *Graph) To(id int64) gonum.Nodes {
	if !g.has(id) {
		return gonum.Empty
	}
	return distinct(g.readers(g.nodes[id]), func(e int32) *Node { return g.edges[e].Reader })
}

// Edge returns the strongest [Edge] by which u reads v, or nil.
func (g *Graph) Edge(u, v int64) gonum.Edge {
	if !g.has(u) {
		return nil
	}
	edges := g.Reads(g.nodes[u])
	i, found := slices.BinarySearchFunc(edges, v, func(e Edge, v int64) int { return cmp.Compare(e.Read.ID(), v) })
	if !found {
		return nil
	}
	return edges[i]
}

// HasEdgeFromTo reports whether u reads v.
func (g *Graph) HasEdgeFromTo(u, v int64) bool { return g.Edge(u, v) != nil }

// HasEdgeBetween reports whether either node reads the other.
func (g *Graph) HasEdgeBetween(x, y int64) bool {
	return g.HasEdgeFromTo(x, y) || g.HasEdgeFromTo(y, x)
}

func distinct[T any](sorted []T, node func(T) *Node) gonum.Nodes {
	nodes := make([]gonum.Node, len(sorted))
	for i, item := range sorted {
		nodes[i] = node(item)
	}
	return iterator.NewOrderedNodes(slices.Compact(nodes))
}

package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/memo"
)

// editsBefore returns those of some edits that Terraform orders before an object.
func (r *reached) editsBefore(o addrs.Object, edits []*Edit) []*Edit {
	isBefore := map[*Edit]bool{}
	for _, g := range r.graphs {
		before := g.order.upTo(o)
		for _, edit := range edits {
			if slices.ContainsFunc(g.order.starts(edit), func(v vertex) bool { return before[v] }) {
				isBefore[edit] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(edits), func(edit *Edit) bool {
		moves := edit.From != nil && (Covers(*edit.From, o) || Covers(edit.Ref.Object, o))
		return !isBefore[edit] && !moves
	})
}

// An order is a graph as whole objects. Every resource of a root may ask what
// comes before it, so the paths of an object are gone through only once.
type order struct {
	graph *graph.Graph
	// reads returns what a vertex reads, and within what is read along with one, such as all that a call holds.
	reads, within func(vertex) []vertex
	starts        func(*Edit) []vertex
}

// A vertex is an object, or the end of a module.
type vertex struct {
	object *graph.Object
	isEnd  bool
}

func vertexOf(n *graph.Node) vertex { return vertex{n.Object, isModuleEnd(n)} }

func verticesOf(nodes []*graph.Node) (vertices []vertex) {
	for _, n := range nodes {
		vertices = append(vertices, vertexOf(n))
	}
	return slices.Compact(vertices)
}

func newOrder(g *graph.Graph, inBase bool) *order {
	o := &order{graph: g}
	o.reads = memo.Func(o.findReads)
	o.within = memo.Func(func(v vertex) []vertex {
		if v.isEnd {
			return []vertex{v}
		}
		return verticesOf(g.Find(addrs.Ref{Object: v.object.Addr}))
	})
	o.starts = memo.Func(func(edit *Edit) []vertex {
		if edit.starts == nil {
			return nil
		}
		return verticesOf(edit.starts(g, inBase))
	})
	return o
}

func (o *order) findReads(v vertex) (reads []vertex) {
	seen := map[vertex]bool{}
	for _, n := range o.graph.Find(addrs.Ref{Object: v.object.Addr}) {
		if vertexOf(n) != v {
			continue
		}
		for _, e := range o.graph.Reads(n) {
			if read := vertexOf(e.Read); !seen[read] {
				seen[read] = true
				reads = append(reads, o.within(read)...)
			}
		}
	}
	return reads
}

// upTo returns an object, and all that comes before it.
func (o *order) upTo(last addrs.Object) map[vertex]bool {
	seen := map[vertex]bool{}
	var visit func([]vertex)
	visit = func(vertices []vertex) {
		for _, v := range vertices {
			if !seen[v] {
				seen[v] = true
				visit(o.reads(v))
			}
		}
	}
	visit(verticesOf(o.graph.Find(addrs.Ref{Object: last.Unkeyed()})))
	return seen
}

package picture

import "github.com/refgraph/refgraph/graph"

// Restrict returns an attribute-level graph at the view's level, less what lies
// outside its focus and what it excludes. Nothing else is pruned or reduced.
// Edges that replace a route through excluded nodes have its weakest kind.
func Restrict(g *graph.Graph, view View) (*graph.Graph, error) {
	view, err := view.settled(g)
	if err != nil {
		return nil, err
	}
	at := g.At(view.Level)
	if len(view.Focus)+len(view.Exclude) == 0 {
		return at, nil
	}
	near, excludes := view.near(g, at), view.excludes()
	places, copies := make([]int, len(at.AllNodes())), make([]*graph.Node, len(at.AllNodes()))
	var nodes []*graph.Node
	for id, n := range at.AllNodes() {
		switch {
		case excludes(n):
			places[id] = through
		case len(view.Focus) > 0 && !near[view.unit(n.Object, n)]:
			places[id] = nowhere
		default:
			places[id], copies[id] = id, new(*n)
			nodes = append(nodes, copies[id])
		}
	}
	var edges []graph.Edge
	for _, e := range at.AllEdges() {
		if e.Reader, e.Read = copies[e.Reader.ID()], copies[e.Read.ID()]; e.Reader != nil && e.Read != nil {
			edges = append(edges, e)
		}
	}
	touchesExcluded := func(e graph.Edge) bool { return places[e.Reader.ID()] == through || places[e.Read.ID()] == through }
	for _, l := range connect(at, places, touchesExcluded) {
		edges = append(edges, graph.Edge{Reader: copies[l.reader], Read: copies[l.read], Kind: l.kind, Range: l.at})
	}
	return graph.New(view.Level, nodes, edges).WithDiagnostics(g.Diagnostics()), nil
}

// near returns the units of at, which is g at the view's level, that the focus reaches.
func (v View) near(g, at *graph.Graph) map[unit]bool {
	tree, excludes, present := newModuleTree(g), v.excludes(), map[*graph.Object]bool{}
	for o := range objects(at) {
		present[o] = true
	}
	units := make([]unit, len(g.AllNodes()))
	for id, n := range g.AllNodes() {
		owner := n.Object
		if !present[owner] && (owner.Opaque || v.Level == graph.ModuleLevel) {
			owner = tree.call(owner.Addr.Module)
		}
		if present[owner] && !excludes(n) {
			units[id] = v.unit(owner, n)
		}
	}
	near := map[unit]bool{}
	reached := v.inFocus(g, func(n *graph.Node) unit { return units[n.ID()] }, func(*graph.Node) bool { return false })
	for id, u := range units {
		near[u] = near[u] || reached[id]
	}
	return near
}

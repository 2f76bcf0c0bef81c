package change

import (
	"maps"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// findResults adds what the edits reach in both graphs, and the diagnostics that are new.
func (c *Comparison) findResults() (*reached, error) {
	results, reached := map[string]*Result{}, newReached(c.Edits)
	diagnostics := map[*Side]graph.Diagnostics{}
	for _, s := range c.sides() {
		if s.Root == nil {
			continue
		}
		s.Root.Pruning.NoFiles = len(c.files.edited) == 0 && !s.Root.FilesAreObjects
		s.Root.Pruning.Uncounted = s.InBase // as the head nearly always has the same results
		s.Root.Pruning.Only = func(g *graph.Graph) eval.Filter {
			reached.add(c.Edits, g, s.InBase)
			return reached.all.has
		}
		if s.InBase && len(reached.graphs) > 0 && c.editsOnlyValuesIn(reached.graphs[0].Graph) {
			diagnostics[s] = c.rebased(s, s.Root.Errors())
			continue // its graph would be the head's
		}
		g, err := s.Root.Graph()
		if err != nil {
			return nil, err
		}
		reached.graphs = append(reached.graphs, sideGraph{g, s.InBase, newOrder(g, s.InBase)})
		if len(results) == 0 {
			c.Edits = folded(c.Edits, g, s.InBase)
		}
		nodes := len(g.AllNodes())
		search{c, s, g, sync.OnceValue(s.Root.Count), results, make([]*Result, nodes), make([]string, nodes)}.run()
		diagnostics[s] = c.rebased(s, g.Diagnostics())
	}
	c.arrange(results)
	c.NewDiagnostics = newDiagnostics(c.asInHead(diagnostics[c.Base]), diagnostics[c.Head])
	if len(c.NewDiagnostics) > 0 && c.Base.Root != nil {
		c.NewDiagnostics = newDiagnostics(c.asInHead(c.rebased(c.Base, c.Base.Root.Count())), c.NewDiagnostics)
	}
	return reached, nil
}

// editsOnlyValuesIn reports whether all edits are in var files and data files, and the head's graph has a place for each.
func (c *Comparison) editsOnlyValuesIn(head *graph.Graph) bool {
	return c.Base.Dir == c.Head.Dir && !slices.ContainsFunc(c.Edits, func(edit *Edit) bool {
		_, isData := c.files.modified[edit]
		isUnitsValue := edit.Ref.Object.Kind == addrs.File && edit.Action == syntaxdiff.Changed && roots.IsVarFile(edit.Ref.Object.Name)
		isValue := isData || isUnitsValue || edit.varFile() != ""
		return !isValue || edit.starts == nil || len(edit.starts(head, false)) == 0
	})
}

// rebased names the files of a side's diagnostics from the directory that was asked about.
func (c *Comparison) rebased(s *Side, found graph.Diagnostics) (moved graph.Diagnostics) {
	for _, d := range found {
		d.Range = c.Rebased(s.Dir, d.Range)
		moved = append(moved, d)
	}
	return moved
}

// surest holds the best certainty that an edit of each effect can give.
var surest = [syntaxdiff.Inert]graph.Certainty{syntaxdiff.MayFlow: graph.Possible, syntaxdiff.Orders: graph.OrderOnly}

// A search finds the results of a root's edits in one graph.
type search struct {
	*Comparison
	side   *Side
	graph  *graph.Graph
	count  func() graph.Diagnostics // the graph's instances
	byID   map[string]*Result       // of both graphs
	byNode []*Result
	ids    []string // by node, on first use
}

func (se search) run() {
	starts := make([][]*graph.Node, len(se.Edits))
	var byEffect [syntaxdiff.Stays][]*graph.Node
	for i, c := range se.Edits {
		if c.effect == syntaxdiff.Inert {
			continue
		}
		starts[i] = c.starts(se.graph, se.side.InBase)
		for _, n := range starts[i] {
			if n.Declared || se.standsForItself(n, c) {
				c.list(se.record(n, surest[c.effect], nil), surest[c.effect])
			}
		}
		if c.effect != syntaxdiff.Stays {
			byEffect[c.effect] = append(byEffect[c.effect], starts[i]...)
		}
	}
	for effect, nodes := range byEffect {
		if len(nodes) == 0 {
			continue
		}
		reached := se.graph.Impact(nodes...)
		for i, r := range reached {
			se.record(r.Node, max(r.Certainty, surest[effect]), &reached[i])
		}
	}
	se.attribute(starts)
}

// attribute tells each edit which of the results are its own.
func (se search) attribute(starts [][]*graph.Node) {
	for i, c := range se.Edits {
		if c.effect == syntaxdiff.Flows || c.effect == syntaxdiff.MayFlow {
			for _, r := range se.graph.Impact(starts[i]...) {
				c.list(se.byNode[r.Node.ID()], max(r.Certainty, surest[c.effect]))
			}
		}
	}
}

// list adds a result, which may be nil, if it is an end. Repeats are dropped later.
func (c *Edit) list(r *Result, certainty graph.Certainty) {
	switch {
	case r == nil || !r.IsEnd():
	case certainty == graph.Direct:
		c.Direct = append(c.Direct, r)
	case certainty == graph.Possible:
		c.Possible = append(c.Possible, r)
	}
}

// standsForItself reports whether a whole resource or unresolved module is a result, as
// no argument of it can be: the change may concern any, or it has none.
func (se search) standsForItself(n *graph.Node, c *Edit) bool {
	o := n.Object
	switch {
	case len(n.Path) > 0 || !o.Addr.Kind.HasType() && (!o.Opaque || o.Addr.Kind != addrs.ModuleCall):
		return false
	case len(c.Ref.Path) > 0 || c.effect != syntaxdiff.Flows:
		return c.effect == syntaxdiff.MayFlow
	}
	for _, next := range se.graph.AllNodes()[n.ID()+1:] {
		if next.Object != o || next.Declared {
			return next.Object != o
		}
	}
	return true
}

// record keeps the surest way to a node. What both graphs give is one result,
// under its address in the head.
func (se search) record(n *graph.Node, certainty graph.Certainty, route *graph.Result) *Result {
	r := se.byNode[n.ID()]
	if r == nil {
		ref, id := n.Ref(), se.id(n)
		if se.side.InBase && se.Match.hasMoves {
			ref.Object = se.Match.Translate(se.Base.Tree(), ref.Object)
			id = ref.String()
		}
		r = se.byID[id]
		if r == nil {
			se.count()
			r = &Result{Ref: ref, Certainty: graph.OrderOnly + 1, Instances: n.Object.Instances, Opaque: n.Object.Opaque}
			r.Location = Location{se.Rebased(se.side.Dir, n.Range), se.side.InBase}
			se.byID[id] = r
		}
		se.byNode[n.ID()] = r
	}
	if certainty >= r.Certainty {
		return r
	}
	r.Certainty, r.Hops = certainty, 0
	if route != nil {
		r.Hops = route.Hops()
	}
	if se.loader.RouteLength > 0 && route != nil {
		r.Via, r.ViaOmitted = se.via(*route)
	} else if se.loader.RouteLength > 0 {
		r.Via, r.ViaOmitted = []string{se.id(n)}, 0
	}
	return r
}

func (se search) id(n *graph.Node) string {
	if se.ids[n.ID()] == "" {
		se.ids[n.ID()] = n.String()
	}
	return se.ids[n.ID()]
}

// via shares the ids of nodes among routes, which would otherwise take more memory than the graph.
func (se search) via(r graph.Result) (ids []string, omitted int) {
	nodes := r.Via(se.loader.RouteLength)
	ids = make([]string, len(nodes))
	for i, n := range nodes {
		ids[i] = se.id(n)
	}
	return ids, r.Hops() + 1 - len(ids)
}

// arrange puts the results in address order, and each edit's too, once each.
func (root *Root) arrange(byID map[string]*Result) {
	root.Results = slices.SortedFunc(maps.Values(byID), func(a, b *Result) int { return a.Ref.Compare(b.Ref) })
	for i, r := range root.Results {
		r.Index = i
	}
	listedBy := make([]*Edit, len(byID))
	for _, c := range root.Edits {
		for _, list := range []*[]*Result{&c.Direct, &c.Possible} {
			*list = slices.Clone(slices.DeleteFunc(*list, func(r *Result) bool {
				repeated := listedBy[r.Index] == c
				listedBy[r.Index] = c
				return repeated
			}))
			slices.SortFunc(*list, func(a, b *Result) int { return a.Index - b.Index })
		}
	}
}

package change

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
)

// A starter returns the nodes at which a change starts in one revision's graph.
type starter = func(g *graph.Graph, inBase bool) []*graph.Node

// startsAt starts from what overlaps the addresses that a change has in each revision.
func startsAt(base, head []addrs.Ref) starter {
	return func(g *graph.Graph, inBase bool) (nodes []*graph.Node) {
		refs := head
		if inBase {
			refs = base
		}
		for _, ref := range refs {
			nodes = append(nodes, g.Find(ref)...)
		}
		return nodes
	}
}

// wholeObjects starts from some objects, without naming any of their arguments.
func wholeObjects(include func(o addrs.Object, inBase bool) bool) starter {
	return func(g *graph.Graph, inBase bool) (nodes []*graph.Node) {
		for _, n := range g.AllNodes() {
			if len(n.Path) == 0 && include(n.Object.Addr, inBase) {
				nodes = append(nodes, n)
			}
		}
		return nodes
	}
}

// startsOfUnmatched starts from an object that only one revision has. In a
// call, that leaves out the resources that are moved in or out.
func (f finder) startsOfUnmatched(d config.Declaration, onlyInBase bool) starter {
	counterparts := f.match.Was
	if onlyInBase {
		counterparts = f.match.Became
	}
	return func(g *graph.Graph, inBase bool) []*graph.Node {
		if inBase != onlyInBase {
			return nil
		}
		root := d.Tree.Root()
		return slices.DeleteFunc(g.Find(addrs.Ref{Object: d.Addr()}), func(n *graph.Node) bool {
			inner, _ := root.Find(n.Object.Addr)
			return counterparts[inner].Object != nil
		})
	}
}

// merged sorts changes, and makes one of those that have the same address.
func merged(changes []*Edit) (distinct []*Edit) {
	slices.SortStableFunc(changes, func(a, b *Edit) int { return cmp.Or(a.Ref.Compare(b.Ref), cmp.Compare(a.varFile(), b.varFile())) })
	for _, c := range changes {
		if last := len(distinct) - 1; last < 0 || distinct[last].Ref.Compare(c.Ref) != 0 || !distinct[last].absorb(c) {
			distinct = append(distinct, c)
		}
	}
	return distinct
}

// absorb makes c stand for a later change at its address too, if that loses nothing.
func (c *Edit) absorb(later *Edit) bool {
	switch {
	case later.varFile() != c.varFile() || later.Unmodelled != c.Unmodelled:
		return false
	case later.effect == syntaxdiff.Inert && (later.Action == c.Action || later.Action == syntaxdiff.Changed):
		return true
	case later.effect != c.effect || later.Action != c.Action || later.Part != c.Part || later.Depth != c.Depth:
		return false
	}
	first := c.starts
	c.starts = func(g *graph.Graph, inBase bool) []*graph.Node {
		return append(first(g, inBase), later.starts(g, inBase)...)
	}
	c.Shifts = c.Shifts || later.Shifts
	if c.environments != nil && later.environments != nil {
		c.environments = append(c.environments, later.environments...)
	} else {
		c.environments = nil
	}
	return true
}

// varFile returns the one in which a value is edited, or "".
func (c *Edit) varFile() string {
	if c.Part == "value" && c.Ref.Object.Kind == addrs.Variable {
		return c.File
	}
	return ""
}

// Past both of these, the edits of one object are one change: each would list
// much the same results, and a list for each would fill memory.
const (
	manyEdits = 100
	manyPairs = 10_000 // of an edit and a result
)

// folded joins the many edits of an object that much reads, at the path that they share.
func folded(changes []*Edit, g *graph.Graph, inBase bool) []*Edit {
	for rest := changes; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(c *Edit) bool { return c.Ref.Object.Compare(rest[0].Ref.Object) != 0 })
		if n < 0 {
			n = len(rest)
		}
		edits := slices.DeleteFunc(slices.Clone(rest[:n]), func(c *Edit) bool { return c.effect != syntaxdiff.Flows || len(c.Ref.Path) == 0 })
		rest = rest[n:]
		if len(edits) <= manyEdits || len(edits)*len(g.Impact(edits[0].starts(g, inBase)...)) <= manyPairs {
			continue
		}
		var paths []addrs.Path
		for _, c := range edits {
			paths = append(paths, c.Ref.Path)
		}
		shared := commonPrefix(paths, nil)
		for _, c := range edits {
			c.Ref.Path, c.Action = shared, syntaxdiff.Changed
		}
	}
	return merged(changes)
}

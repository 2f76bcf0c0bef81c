package analysis

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
)

// Readers returns a graph in which resolved addresses have nodes of their own,
// and those nodes. It is g itself where that has them all, and otherwise holds
// just what they read, so that a path which nothing wants is still traced narrowly.
func (r *Root) Readers(g *graph.Graph, expand bool, refs []addrs.Ref) (*graph.Graph, []*graph.Node, error) {
	var nodes []*graph.Node
	for _, ref := range refs {
		within := slices.DeleteFunc(g.Find(ref), func(n *graph.Node) bool { return len(n.Path) < len(ref.Path) })
		exact := slices.ContainsFunc(within, func(n *graph.Node) bool { return slices.Equal(n.Path, ref.Path) })
		if !exact && (ref.Object.Kind != addrs.File || r.Config.Root.Module.Lookup(config.NameOf(ref.Object)) != nil) {
			return r.partial(g, expand, refs)
		}
		if len(ref.Path) > 0 {
			within = slices.DeleteFunc(within, func(n *graph.Node) bool { return !slices.Equal(n.Path, ref.Path) })
		}
		nodes = append(nodes, within...)
	}
	return g, nodes, nil
}

func (r *Root) partial(g *graph.Graph, expand bool, refs []addrs.Ref) (*graph.Graph, []*graph.Node, error) {
	var options link.Options
	if expand {
		options.Expand = r.Evaluator()
	}
	l := r.Linker(options)
	var nodes []*graph.Node
	for _, ref := range refs {
		nodes = append(nodes, l.Want(ref)...)
	}
	if err := l.Link(nil); err != nil {
		return nil, nil, err
	}
	if whole, err := r.whole(); err == nil && !expand {
		counts, _ := whole.count()
		l.Count(counts)
	}
	return l.Graph().WithDiagnostics(g.Diagnostics()), nodes, nil
}

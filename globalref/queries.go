package globalref

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
)

// Impact returns the arguments, locals, outputs and module inputs that a change
// at any of refs reaches, in address order.
//
// With Options.Expand, a result that only other values of the variables would
// give is still listed, without keys.
func (a *Analyzer) Impact(refs ...addrs.Ref) ([]graph.Result, error) {
	start, err := a.Find(refs...)
	if err != nil {
		return nil, err
	}
	results := a.graph.Impact(start...)
	if !a.expand || slices.ContainsFunc(refs, hasKeys) {
		return results, nil
	}
	whole, _ := a.root.Graph()
	start, _ = a.findIn(whole, refs)
	surest := map[string]graph.Certainty{}
	for _, r := range results {
		id := addrs.Ref{Object: r.Node.Object.Addr.Unkeyed(), Path: r.Node.Path}.String()
		if known, ok := surest[id]; !ok || r.Certainty < known {
			surest[id] = r.Certainty
		}
	}
	for _, r := range whole.Impact(start...) {
		if known, ok := surest[r.Node.String()]; !ok || r.Certainty < known {
			results = append(results, r)
		}
	}
	slices.SortStableFunc(results, func(a, b graph.Result) int { return a.Node.Ref().Compare(b.Node.Ref()) })
	return results, nil
}

func hasKeys(ref addrs.Ref) bool { return ref.Object.Compare(ref.Object.Unkeyed()) != 0 }

// Deps returns every path that any of refs reads, however indirectly, in
// address order. Its nodes need not belong to [Analyzer.Graph], since a path
// that nothing in the configuration wants is traced for the occasion.
func (a *Analyzer) Deps(refs ...addrs.Ref) ([]graph.Result, error) {
	g, start, err := a.readers(refs...)
	if err != nil {
		return nil, err
	}
	return g.Deps(start...), nil
}

// Why returns the shortest of the surest routes by which reader reads read,
// from the reader on. It is empty where there is none.
func (a *Analyzer) Why(reader, read addrs.Ref) ([]graph.Edge, error) {
	g, start, err := a.readers(reader)
	if err != nil {
		return nil, err
	}
	end, err := a.findIn(g, []addrs.Ref{read})
	if err != nil {
		return nil, err
	}
	return g.Why(start, end), nil
}

func (a *Analyzer) readers(refs ...addrs.Ref) (*graph.Graph, []*graph.Node, error) {
	resolved, err := a.resolve(refs...)
	if err != nil {
		return nil, nil, err
	}
	return a.root.Readers(a.graph, a.expand, resolved)
}

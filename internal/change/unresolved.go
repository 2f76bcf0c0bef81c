package change

import (
	"maps"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/plan"
)

// findUnresolved lists the calls into which a change cannot be followed.
func findUnresolved(root *Root) (unresolved []Unresolved) {
	calls := map[string]*Unresolved{}
	entry := func(call addrs.Object, at Location) *Unresolved {
		if calls[call.String()] == nil {
			calls[call.String()] = &Unresolved{Call: call, Location: at}
		}
		return calls[call.String()]
	}
	for _, c := range root.Edits {
		if c.unresolved {
			entry(c.Ref.Object, c.Location).Replaced = true
		}
	}
	for _, r := range root.Results {
		switch o := r.Ref.Object; {
		case !r.Opaque || r.Certainty == graph.OrderOnly:
		case o.Kind == addrs.ModuleCall:
			entry(o, r.Location)
		case o.Kind == addrs.Variable:
			call := entry(plan.CallAt(o, len(o.Module)-1), r.Location)
			call.Inputs = append(call.Inputs, o.Name)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(calls)) {
		unresolved = append(unresolved, *calls[id])
	}
	return unresolved
}

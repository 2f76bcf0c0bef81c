package globalref

import (
	"context"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Plan is what applying a configuration does, where another was applied before.
// It holds no value, apart from instance keys that are not sensitive.
type Plan struct {
	// Changes holds the instances of managed resources that change, by address.
	Changes []Change
	// Unplanned holds the unresolved modules and the provider configurations that
	// differ. They may change resources that are not among Changes.
	Unplanned []addrs.Object
	// Unknowns holds what refgraph cannot tell, by id. Only a plan with none, and
	// with nothing but moves, proves that no resource changes.
	Unknowns []Unknown
	// Diagnostics holds the values that could not be evaluated, and under the code
	// plan-fails why a real plan would fail: as an error where that is certain.
	Diagnostics graph.Diagnostics
}

// A Change is an action on one instance.
type Change struct {
	Address  addrs.Object  // with [*] for a key that is unknown
	Previous *addrs.Object // nil unless it moved
	// Action is "create", "update", "replace", "delete", "move" or "forget".
	Action string
	// Certain is false where the change depends on something unknown.
	Certain bool
	// Arguments holds those that differ, and for a new instance all that are set.
	Arguments []addrs.Path
	// Unknowns holds the ids of those that leave it only possible.
	Unknowns []string
}

// An Unknown is one thing that bears on an answer, and that the source does not tell.
type Unknown struct {
	ID string
	// Kind is as in the JSON format, such as "variable" or "module".
	Kind            string
	Summary, Remedy string
	Range           *graph.Range // nil where it has no place
}

func unknownOf(u change.Unknown) Unknown {
	return Unknown{u.ID, string(u.Kind), u.Summary.String(), u.Remedy.String(), u.Range}
}

// Plan returns what changes in going from base to a. With a nil base,
// everything is created. Whatever a real plan would change is listed.
func (a *Analyzer) Plan(base *Analyzer) *Plan {
	var before *roots.Loaded
	var changed []git.Change
	if base != nil {
		before = base.root
		changed = change.FilesBetween(base.root, a.root)
	}
	inner, _ := change.One(context.Background(), before, a.root, changed, providers.Embedded()) // that context never ends
	inner.ReportFailures()
	p := &Plan{Diagnostics: a.root.Diagnostics(inner.Diagnostics)}
	for _, c := range inner.Changes {
		out := Change{Address: c.Address, Previous: c.Previous, Action: string(c.Action), Certain: c.Certain}
		for _, argument := range c.Arguments {
			out.Arguments = append(out.Arguments, argument.Path)
		}
		for _, u := range inner.UnknownsOf(c) {
			out.Unknowns = append(out.Unknowns, u.ID)
		}
		p.Changes = append(p.Changes, out)
	}
	for _, u := range inner.Unknowns {
		p.Unknowns = append(p.Unknowns, unknownOf(u))
	}
	for _, m := range inner.Modules {
		p.Unplanned = append(p.Unplanned, m.Address)
	}
	for _, provider := range inner.Providers {
		p.Unplanned = append(p.Unplanned, provider.Address)
	}
	return p
}

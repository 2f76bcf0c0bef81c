package globalref

import (
	"bytes"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
)

// A Plan is what applying a configuration does, where another was applied before.
// It holds no value, apart from instance keys that are not sensitive.
type Plan struct {
	// Changes holds the instances of managed resources that change, by address.
	Changes []Change
	// Unplanned holds the unresolved modules and the provider configurations that
	// differ. They may change resources that are not among Changes.
	Unplanned []addrs.Object
	// Diagnostics holds the values that could not be evaluated.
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
}

// Plan returns what changes in going from base to a. With a nil base,
// everything is created. Whatever a real plan would change is listed.
func (a *Analyzer) Plan(base *Analyzer) *Plan {
	library := providers.Embedded()
	var before plan.Input
	after := plan.Input{Tree: a.root.Config.Root, Values: a.root.Values, Facts: library.For(a.root.Config)}
	if base != nil {
		before = plan.Input{Tree: base.root.Config.Root, Values: base.root.Values, Facts: library.For(base.root.Config)}
		after.Values.EditedFiles = a.filesEditedSince(base)
	}
	inner := plan.New(before, after)
	p := &Plan{Diagnostics: a.root.Diagnostics(inner.Diagnostics)}
	for _, c := range inner.Changes {
		change := Change{Address: c.Address, Previous: c.Previous, Action: string(c.Action), Certain: c.Certain}
		for _, argument := range c.Arguments {
			change.Arguments = append(change.Arguments, argument.Path)
		}
		p.Changes = append(p.Changes, change)
	}
	for _, m := range inner.Modules {
		p.Unplanned = append(p.Unplanned, m.Address)
	}
	for _, provider := range inner.Providers {
		p.Unplanned = append(p.Unplanned, provider.Address)
	}
	return p
}

// filesEditedSince returns the files in either graph that differ, by their paths in a's file system.
func (a *Analyzer) filesEditedSince(base *Analyzer) (edited []string) {
	old, now := base.root.Values.Files, a.root.Values.Files
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(a.files(), base.files()...)))) {
		before, errBefore := old.Read(name)
		after, errAfter := now.Read(name)
		if full, err := now.Source.Join(now.Root, name); err == nil && ((errBefore == nil) != (errAfter == nil) || !bytes.Equal(before, after)) {
			edited = append(edited, full)
		}
	}
	return edited
}

func (a *Analyzer) files() (names []string) {
	for _, n := range a.graph.AllNodes() {
		if o := n.Object; o.Addr.Kind == addrs.File {
			matches, _ := a.root.Values.Files.Glob(o.Addr.Name)
			names = append(append(names, o.Addr.Name), matches...)
		}
	}
	return names
}

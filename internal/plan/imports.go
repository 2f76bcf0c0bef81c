package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// Imports says which instances the import blocks of a root name.
type Imports struct {
	ev      *eval.Evaluator
	byBlock map[string][]*config.Object // by the unkeyed target
	targets map[*config.Object]*importTargets
}

// importTargets holds the instances of one import block.
type importTargets struct {
	sure map[string]*eval.Instance // by the address that each names
	// hasUnsure says that some may not exist, or have a key that is not known.
	hasUnsure bool
}

// ImportsOf evaluates a block only when it is asked about its resource.
func ImportsOf(ev *eval.Evaluator) *Imports {
	all := &Imports{ev: ev, byBlock: map[string][]*config.Object{}, targets: map[*config.Object]*importTargets{}}
	for _, o := range ev.Root.Tree().Module.OfKind(addrs.Import) {
		block := o.Target.Unkeyed().String()
		all.byBlock[block] = append(all.byBlock[block], o)
	}
	return all
}

// Of reports whether a block may import an instance. It returns the instance of the one that surely does, or nil.
func (all *Imports) Of(address addrs.Object) (sure *eval.Instance, may bool) {
	for _, o := range all.byBlock[address.Unkeyed().String()] {
		targets := all.targetsOf(o)
		if in := targets.sure[address.String()]; in != nil {
			return in, true
		}
		isOpen := targets.hasUnsure || len(targets.sure) > 0 && HasUnknownKey(address)
		may = may || isOpen && mayBe(o.Target, address)
	}
	return nil, may
}

// ID returns the id under which an instance is surely imported, or else a null.
func (all *Imports) ID(address addrs.Object) cty.Value {
	in, _ := all.Of(address)
	if in == nil || in.Object.Args.Expr("id") == nil {
		return null
	}
	return in.Evaluate(in.Object.Args.Expr("id"))
}

func (all *Imports) targetsOf(o *config.Object) *importTargets {
	if known := all.targets[o]; known != nil {
		return known
	}
	all.targets[o] = &importTargets{hasUnsure: true} // for a key that reads its own target
	targets := &importTargets{sure: map[string]*eval.Instance{}}
	for _, in := range all.ev.Root.InstancesOf(o) {
		if target := targetOf(in); in.Certain && !HasUnknownKey(target) {
			targets.sure[target.String()] = in
		} else {
			targets.hasUnsure = true
		}
	}
	all.targets[o] = targets
	return targets
}

// targetOf fills in those of an import's computed keys that are known.
func targetOf(in *eval.Instance) addrs.Object {
	target := in.Object.Target
	if in.Object.Args.Expr("to") == nil {
		return target
	}
	computed := elementsOf(in.Evaluate(in.Object.Args.Expr("to")))
	fill := func(key *addrs.InstanceKey) {
		if *key != (addrs.AnyKey{}) || len(computed) == 0 {
			return
		}
		v, _ := computed[0].Unmark()
		computed = computed[1:]
		switch step := config.StepOf(v).(type) {
		case addrs.Name:
			*key = addrs.StringKey(step)
		case addrs.Index:
			*key = addrs.IntKey(step)
		}
	}
	target.Module = slices.Clone(target.Module)
	for i := range target.Module {
		fill(&target.Module[i].Key)
	}
	fill(&target.Key)
	return target
}

// HasUnknownKey reports whether an instance, or a module above it, has the key [*].
func HasUnknownKey(o addrs.Object) bool {
	return o.Key == addrs.AnyKey{} || slices.ContainsFunc(o.Module, func(call addrs.Call) bool { return call.Key == addrs.AnyKey{} })
}

// ImportID is [Imports.ID] for a change whose reason is [Imported].
func (p *Plan) ImportID(c *Change) cty.Value { return p.planner.imports.ID(c.Address) }

package eval

import (
	"cmp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// An Instance is one instance of a resource, a data source, a provider
// configuration or the call of an unresolved module.
type Instance struct {
	Addr   addrs.Object // with [*] for a key that is unknown
	Object *config.Object
	Tree   *config.Tree
	// Certain says that it exists whatever the unknowns are.
	Certain bool

	body       *body
	arguments  map[string]cty.Value
	configured cty.Value
	untyped    map[string][]*Term // by argument; see [besideUntyped]
}

// An Attribute is a part of an instance that its provider, or an unresolved module, sets.
type Attribute struct {
	Instance *Instance
	Path     addrs.Path
	Field    *schema.Field // may be nil
}

// An Outcome is what a plan does to an instance, as far as its readers can tell.
type Outcome struct {
	// Prior is its address in the state, which a move changes.
	Prior addrs.Object
	// Root is the [Options.Name] of the root whose state holds it. Empty, it is the instance's own.
	Root   string
	Effect Effect
}

// An Effect says which of the attributes that a provider sets stay as they are.
type Effect int

// The effects.
const (
	Unchanged Effect = iota
	MaybeUpdated
	Updated // in place, so that it keeps its identity
	MaybeCreated
	Created // or replaced
)

// A Planner decides what happens to the instances of one evaluator. It is asked
// about an instance when something depends on the answer, and may evaluate.
type Planner interface {
	Outcome(*Instance) Outcome
	// Stays reports whether an attribute keeps the value that it has in the state.
	Stays(Attribute) bool
	// KnownAfterApply reports whether a real plan is sure not to know an attribute.
	KnownAfterApply(Attribute) bool
	// Kept returns an argument as ignore_changes leaves it, if that is not as it is configured.
	Kept(in *Instance, argument string) (cty.Value, bool)
}

func (s *Scope) instance(o *config.Object, key addrs.InstanceKey) *Instance {
	in := s.members[childKey{o, key}]
	if in == nil {
		in = &Instance{Addr: o.In(s.addr), Object: o, Tree: s.tree}
		in.Addr.Key = key
		in.Certain = s.surelyHas(o, key)
		args, facts := o.Args, s.tree.Module.SchemaOf(o, s.ev.Schemas)
		exact := facts != nil
		if o.Call != nil {
			args = o.SourceAndInputs()
		} else if o.Kind == addrs.Resource && s.ev.Facts != nil {
			if table := s.ev.Facts(s.tree.Module.ProviderSource(o.Provider), o.Type); table != nil {
				facts, exact = table, convention.IsBuiltIn(o.Type)
			}
		}
		in.body = newBody(&frame{scope: s, object: o, key: key}, in, nil, args, facts, exact)
		put(&s.members, childKey{o, key}, in)
	}
	return in
}

// Schema returns what is known of the instance's arguments, or nil.
func (in *Instance) Schema() *schema.Block { return in.body.schema }

// Arguments returns what is configured, converted where the types are known.
// Blocks are objects, in a tuple for each type. What is null, and a type with no
// blocks, is absent, but for a null whose type counts. The caller must not change the map.
func (in *Instance) Arguments() map[string]cty.Value {
	if in.arguments == nil {
		in.arguments = in.body.arguments()
	}
	return in.arguments
}

// Attribute returns what a reference to one attribute gives.
func (in *Instance) Attribute(name string) cty.Value {
	ev := in.body.frame.scope.ev
	return ev.within(in.Object.Range, nil, func() (cty.Value, error) {
		v, err := in.body.attr(name)
		if err != nil {
			return v, err
		}
		if v, err = ev.force(v); err != nil {
			return v, err
		}
		return ev.asPlanned(ev.withoutUntyped(v)), nil
	})
}

// Evaluate returns the value of an expression that is written in the instance's block.
func (in *Instance) Evaluate(e config.Expr) cty.Value { return in.body.frame.value(e) }

// Expansion returns a value that is the [Same] only where the unknown keys in
// the instance's address are. It is empty for an instance that is certain.
func (in *Instance) Expansion() cty.Value { return in.body.frame.expansion() }

// expansion takes nil for the root module's call.
func (f *frame) expansion() cty.Value {
	var unknown []cty.Value
	for ; f != nil; f = f.scope.call {
		switch keys := f.scope.Instances(f.object); {
		case !keys.Known:
			unknown = append(unknown, keys.domain(f.scope.ev))
		case f.key == addrs.AnyKey{}:
			unknown = append(unknown, keys.unlisted(f.scope.ev))
		}
	}
	return cty.TupleVal(unknown)
}

// Provider returns the address of the provider configuration that a resource
// uses, or those that a call passes on, and the keys that pick instances of them.
func (in *Instance) Provider() cty.Value {
	parts := []cty.Value{providerAddress(in.Tree, in.Object.Provider)}
	if call := in.Object.Call; call != nil {
		passed := map[string]cty.Value{}
		for inChild, inParent := range call.Providers {
			passed[inChild] = providerAddress(in.Tree, inParent)
		}
		parts[0] = cty.ObjectVal(passed)
	}
	for f := in.body.frame; f != nil; f = f.scope.call {
		for _, meta := range f.object.Meta {
			if meta.Role == config.ProviderKey {
				parts = append(parts, f.value(meta.Body.Attrs[0].Expr))
			}
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return cty.TupleVal(parts)
}

// providerAddress names a configuration by its provider's source, not by a local name.
func providerAddress(t *config.Tree, local string) cty.Value {
	name := t.Module.ProviderSource(local)
	if holder, block := t.ResolveProvider(local); block != nil {
		if _, alias, _ := strings.Cut(block.Name.Name, "."); alias != "" {
			name += "." + alias
		}
		if holder.Parent != nil {
			name += " in " + holder.Addr.String()
		}
	}
	return cty.StringVal(name)
}

func (in *Instance) outcome() Outcome {
	if planner := in.body.frame.scope.ev.Planner; planner != nil {
		return planner.Outcome(in)
	}
	return Outcome{Prior: in.Addr}
}

// identity returns what decides an attribute that the configuration does not set.
func (a Attribute) identity() cty.Value {
	in := a.Instance
	ev := in.Scope().ev
	stays := ev.Planner == nil || ev.Planner.Stays(a)
	parts := []cty.Value{cty.StringVal(in.owner()), cty.BoolVal(stays)}
	if in.Object.Kind == addrs.Resource || in.Object.Call != nil {
		parts = append(parts, cty.StringVal(in.outcome().Prior.String()))
	} else {
		parts = append(parts, cty.StringVal(string(in.Object.Kind)+"."+in.Object.Type), in.Provider())
	}
	if in.Object.Kind != addrs.Resource {
		parts = append(parts, in.argumentsTerm())
	}
	return cty.TupleVal(parts)
}

// owner names the root in which the instance has the attributes that it has here.
func (in *Instance) owner() string {
	ev := in.Evaluator()
	switch {
	case in.Object.Kind == addrs.Resource:
		return cmp.Or(in.outcome().Root, ev.Name)
	case in.Object.Kind == addrs.Data && ev.Taker != "" && ev.TakerReads(in):
		return ev.Taker
	}
	return ev.Name
}

// argumentsTerm stands for the arguments, so that they are digested once for
// all the attributes that they decide.
func (in *Instance) argumentsTerm() cty.Value {
	if in.configured == cty.NilVal {
		arguments := func() []cty.Value { return []cty.Value{cty.ObjectVal(in.Arguments())} }
		in.configured = cty.DynamicVal.Mark(&Term{ev: in.Scope().ev, op: opCall, name: "arguments", later: arguments})
	}
	return in.configured
}

// Configurations returns the instances of the provider block that a resource uses.
func (in *Instance) Configurations() []*Instance {
	holder, block := in.Tree.ResolveProvider(in.Object.Provider)
	for s := in.Scope(); s != nil && block != nil; s = s.Parent() {
		if s.Tree() == holder {
			return s.InstancesOf(block)
		}
	}
	return nil
}

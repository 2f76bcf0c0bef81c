package plan

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A decision is what happens to one instance.
type decision struct {
	change *Change // nil for nothing
	eval.Outcome
	prior *eval.Instance
	// kept holds the arguments as ignore_changes leaves them.
	kept map[string]cty.Value
}

// Outcome implements [eval.Planner].
func (p *planner) Outcome(in *eval.Instance) eval.Outcome { return p.decide(in).Outcome }

// decide returns the decision on an instance of the head. While it is being
// made the instance may be anything, which ends cycles.
func (p *planner) decide(in *eval.Instance) *decision {
	d := p.decisions[in]
	if d != nil {
		return d
	}
	d = &decision{Outcome: eval.Outcome{Prior: in.Addr, Effect: eval.MaybeCreated}}
	if in.Object.Kind == addrs.Resource {
		d.change = &Change{Address: in.Addr, Action: Replace, After: in}
	}
	p.decisions[in] = d
	switch {
	case !p.only.Takes(in.Tree, in.Object):
		d.change, d.Effect = nil, eval.Unchanged
	case in.Object.Kind != addrs.Resource && in.Object.Call == nil:
		if !p.readLater(in) {
			d.Effect = eval.Unchanged
		}
	case unresolved(p.baseTree, in.Addr.Module):
		d.change = nil // its module's call stands for it
	default:
		if old := p.priorOf(in); old != nil {
			old.continues = true
			*d = p.update(old, in)
		} else if old := p.holderOf(in); old != nil {
			d.change = p.updateAt(in.Addr.Key, old, in)
		} else {
			*d = p.create(in)
		}
	}
	return d
}

func (p *planner) create(in *eval.Instance) decision {
	c := &Change{Address: in.Addr, Action: Create, After: in, Reason: NoKey}
	c.Certain = in.Certain && !p.mayExist(in)
	_, wasDeclared := p.baseTree.Find(in.Addr)
	switch {
	case p.mayImport(in):
		c.Action, c.Reason, c.Certain = Update, Imported, false
	case p.movedOutOfUnresolved(in.Addr):
		c.Action, c.Reason, c.Certain = Update, NoFacts, false
	case len(p.byBlock[in.Addr.Unkeyed().String()]) == 0 && !wasDeclared:
		c.Reason = NoResource
	case !c.Certain:
		c.Reason = UnknownKeys
	}
	c.Arguments = setArguments(in, c.Certain)
	d := decision{change: c, Outcome: eval.Outcome{Prior: in.Addr, Effect: eval.MaybeCreated}}
	if c.Certain {
		d.Effect = eval.Created
	}
	return d
}

func (p *planner) mayImport(in *eval.Instance) bool {
	if p.imports == nil {
		p.imports = ImportsOf(p.Head)
	}
	_, may := p.imports.Of(in.Addr)
	return may
}

func (p *planner) update(old *prior, in *eval.Instance) decision {
	c := &Change{Address: in.Addr, Before: old.Instance, After: in, Giver: old.giver}
	d := decision{change: c, prior: old.Instance, Outcome: eval.Outcome{Prior: old.Addr, Root: old.Evaluator().Name}}
	if old.Addr.Compare(in.Addr) != 0 || old.giver != "" {
		c.Previous = &old.Addr
	}
	d.kept = p.ignoredBy(in.Object).apply(old.Arguments(), in.Arguments(), in.Schema())
	c.Arguments = p.compareInstances(old.Instance, in, d.kept)
	c.Action, c.Certain, c.Reason = actionFor(c.Arguments)
	if c.Action != Replace || !c.Certain {
		if trigger, certain := p.triggered(in); trigger != "" && (certain || c.Action != Replace) {
			c.Action, c.Certain, c.Reason, c.Trigger = Replace, certain, ByTrigger, trigger
		}
	}
	if c.Reason == NoFacts && in.Object.Kind == addrs.Resource {
		c.Action, c.Certain = Replace, false
	}
	switch {
	case c.Action == Move && c.Previous == nil:
		d.change = nil
	case c.Action == Replace && c.Certain, renewsInPlace(c):
		d.Effect = eval.Created
	case c.Action == Replace || c.Reason == NoFacts:
		d.Effect = eval.MaybeCreated
	case c.Action == Update && c.Certain:
		d.Effect = eval.Updated
	case c.Action == Update:
		d.Effect = eval.MaybeUpdated
	}
	c.Certain = c.Certain && in.Certain
	c.SurelyChanges = in.Certain && old.Certain && in.Object.Kind == addrs.Resource && slices.ContainsFunc(c.Arguments, func(a Argument) bool { return a.Certain })
	p.applyLifecycle(c, in.Object)
	return d
}

// renewsInPlace reports whether terraform_data gets a new id though it is only
// updated, as it does when the null in its triggers_replace has another type.
func renewsInPlace(c *Change) bool {
	return c.Action == Update && convention.IsBuiltIn(c.Address.Type) && slices.ContainsFunc(c.Arguments, func(a Argument) bool {
		return a.Certain && a.Name() == "triggers_replace"
	})
}

// actionFor returns Move, which is certain, where no argument differs.
func actionFor(arguments []Argument) (action Action, certain bool, reason Reason) {
	some := func(f func(Argument) bool) bool { return slices.ContainsFunc(arguments, f) }
	certain = some(func(a Argument) bool { return a.Certain })
	switch {
	case len(arguments) == 0:
		return Move, true, 0
	case some(func(a Argument) bool { return a.Replaces >= schema.Sometimes }):
		return Replace, some(func(a Argument) bool { return a.Certain && a.Replaces == schema.Always }), ByProvider
	case some(func(a Argument) bool { return a.Replaces != schema.Never }):
		return Update, certain, NoFacts
	}
	return Update, certain, 0
}

// remove decides on an instance of the state that the head does not continue.
func (p *planner) remove(old *prior) *decision {
	if in := p.keeperOf(old); in != nil && p.holderOf(in) == old {
		return &decision{} // the sets are one, and it is decided with the head's
	} else if in != nil {
		return &decision{change: p.updateAt(old.Addr.Key, old, in)}
	}
	c := &Change{Address: old.moved, Action: Delete, Before: old.Instance, Reason: NoKey}
	if old.moved.Compare(old.Addr) != 0 {
		c.Previous = &old.Addr
	}
	c.Certain = old.Certain && !p.mayRemain(old)
	declared, isDeclared := p.headTree.Find(old.moved)
	switch {
	case unresolved(p.headTree, old.moved.Module):
		c.Action, c.Reason, c.Certain = Update, NoFacts, false // it moved to where we cannot look
	case !isDeclared:
		c.Reason = NoResource
		p.applyRemoved(c)
	case !c.Certain:
		c.Reason = UnknownKeys
	}
	p.applyLifecycle(c, declared.Object)
	return &decision{change: c}
}

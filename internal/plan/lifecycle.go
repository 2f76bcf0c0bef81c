package plan

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A Protection is what prevent_destroy comes to.
type Protection int

// The protections, the weakest first.
const (
	Unprotected Protection = iota
	MaybeProtected
	Protected
)

// protection returns that of an instance in one revision. The object is nil where that declares none.
func protection(ev *eval.Evaluator, at addrs.Object, o *config.Object) Protection {
	if o == nil {
		return Unprotected
	}
	switch v := ev.Setting(at, o.PreventDestroy); {
	case !v.IsKnown():
		return MaybeProtected
	case v.RawEquals(cty.True):
		return Protected
	}
	return Unprotected
}

// applyLifecycle honours destroy and prevent_destroy in a deletion or a
// replacement. The head's declaration is nil where there is none.
func (p *planner) applyLifecycle(c *Change, declared *config.Object) {
	if !c.Action.Destroys() {
		return
	}
	destroy := cty.NullVal(cty.Bool)
	if declared != nil {
		destroy = p.Head.Setting(c.Address, declared.Destroy)
	}
	switch forgets := destroy.RawEquals(cty.False); {
	case forgets && c.Action == Replace:
		c.ForgetsOld = true
	case forgets:
		c.Action = Forget
	default:
		c.WasProtected = protection(c.Before.Evaluator(), c.Before.Addr, c.Before.Object)
		c.IsProtected = protection(p.Head, c.Address, declared)
	}
	if c.Action == Delete && (!destroy.IsKnown() || p.stateMayForget(c)) {
		c.Certain = false
	}
}

// stateMayForget reports whether the base says not to destroy an instance, and no
// removed block overrules it. OpenTofu remembers that in the state, and Terraform does not.
func (p *planner) stateMayForget(c *Change) bool {
	destroy := p.Base.Setting(c.Before.Addr, c.Before.Object.Destroy)
	if destroy.IsNull() || destroy.RawEquals(cty.True) {
		return false
	}
	_, removal := p.removalOf(c.Address)
	return removal == nil
}

// applyRemoved honours a removed block. Where the block does not say, Terraform destroys and OpenTofu forgets.
func (p *planner) applyRemoved(c *Change) {
	t, removal := p.removalOf(c.Address)
	if removal == nil {
		return
	}
	destroy := cty.DynamicVal
	if removal.Destroy != nil {
		destroy, _ = p.Head.Evaluate(t, removal.Destroy).Unmark()
	}
	if destroy.RawEquals(cty.False) {
		c.Action = Forget
	} else if !destroy.RawEquals(cty.True) {
		c.Certain = false
	}
}

// removalOf returns the head's removed block for an instance or a module above it, or nil, and the module that holds it.
func (p *planner) removalOf(o addrs.Object) (*config.Tree, *config.Removal) {
	t := p.headTree
	for depth := 0; t != nil && t.Module != nil; depth++ {
		for i, removal := range t.Module.Removed {
			from := Under(t.Addr, removal.From)
			if len(from.Module) <= len(o.Module) && from.Overlaps(CallAt(o, len(from.Module))) {
				return t, &t.Module.Removed[i]
			}
		}
		if depth == len(o.Module) {
			break
		}
		t = t.Children[o.Module[depth].Name]
	}
	return nil, nil
}

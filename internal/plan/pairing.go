package plan

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A prior is an instance of the base, as the state holds it.
type prior struct {
	*eval.Instance
	moved   addrs.Object // its address once moved blocks are applied
	perhaps []addrs.Object
	// continues says that the head has the very same instance.
	continues bool
	giver     string // as in [Change]
}

// A pairing says which instance of the head continues which of the base.
// Instances are those of managed resources and of unresolved modules.
type pairing struct {
	baseTree, headTree *config.Tree
	moves              Moves

	state []*prior
	after []*eval.Instance

	byAddress map[string]*prior
	// handed holds the instances of other roots' states, by their addresses in the head.
	handed map[string]*prior
	// byBlock holds the state by the unkeyed addresses that it moves to, or may.
	byBlock map[string][]*prior
	// unsure holds the instances in the head that may or may not exist, by unkeyed address.
	unsure map[string][]*eval.Instance
}

func treeOf(ev *eval.Evaluator) *config.Tree {
	if ev == nil {
		return nil
	}
	return ev.Root.Tree()
}

// managed returns the instances that a plan acts on. The call of a module that
// either revision cannot resolve stands for all that is in it.
func (p *planner) managed(ev *eval.Evaluator, other *config.Tree) (instances []*eval.Instance) {
	if ev == nil {
		return nil
	}
	for _, s := range ev.Scopes(p.only) {
		if unresolved(other, s.Addr()) {
			continue
		}
		for _, o := range s.Tree().Module.Objects {
			isManaged := o.Kind == addrs.Resource || o.Call != nil && (s.Tree().Children[o.Name.Name].Module == nil || unresolved(other, s.Addr().Child(o.Name.Name, nil)))
			if isManaged && p.only.Takes(s.Tree(), o) {
				instances = append(instances, s.InstancesOf(o)...)
			}
		}
	}
	return instances
}

// unresolved reports whether a chain of calls leads to or through a module that could not be read.
func unresolved(t *config.Tree, calls addrs.Module) bool {
	for i := 0; t != nil && t.Module != nil && i < len(calls); i++ {
		t = t.Children[calls[i].Name]
	}
	return t != nil && t.Module == nil
}

func (p *planner) pair(more map[string][]config.Move) {
	p.baseTree, p.headTree = treeOf(p.Base), treeOf(p.Head)
	p.moves = MovesIn(p.headTree, more)
	p.byAddress, p.byBlock, p.unsure = map[string]*prior{}, map[string][]*prior{}, map[string][]*eval.Instance{}
	var moving []*prior
	for _, in := range p.managed(p.Base, p.headTree) {
		old := &prior{Instance: in}
		old.moved, old.perhaps = p.moves.Follow(p.moves.implied(in.Addr, p.headTree))
		p.state = append(p.state, old)
		if old.moved.Compare(in.Addr) == 0 {
			p.place(old)
		} else {
			moving = append(moving, old)
		}
	}
	for _, old := range moving {
		if p.byAddress[old.moved.String()] != nil {
			old.moved = old.Addr // nothing moves to an address that is taken
		}
		p.place(old)
	}
	p.after = p.managed(p.Head, p.baseTree)
	for _, in := range p.after {
		if !in.Certain {
			block := in.Addr.Unkeyed().String()
			p.unsure[block] = append(p.unsure[block], in)
		}
	}
}

func (p *pairing) place(old *prior) {
	p.byAddress[old.moved.String()] = old
	for _, at := range append(slices.Clip(old.perhaps), old.moved) {
		block := at.Unkeyed().String()
		p.byBlock[block] = append(p.byBlock[block], old)
	}
}

// priorOf returns the instance of the state that one of the head continues, or nil.
func (p *pairing) priorOf(in *eval.Instance) *prior {
	old := cmp.Or(p.byAddress[in.Addr.String()], p.handed[in.Addr.String()])
	if old == nil || (!old.Certain || !in.Certain) && !eval.Same(old.Expansion(), in.Expansion()) {
		return nil
	}
	return old
}

// mayExist reports whether the state may hold an instance that it is not known to.
func (p *pairing) mayExist(in *eval.Instance) bool {
	return hides(p.baseTree, p.headTree, in.Addr) || p.impliedModuleMove(in.Addr, p.baseTree) || slices.ContainsFunc(p.byBlock[in.Addr.Unkeyed().String()], func(old *prior) bool {
		return !old.Certain && (mayBe(old.moved, in.Addr) || slices.ContainsFunc(old.perhaps, in.Addr.Overlaps))
	})
}

// mayRemain reports whether the head may hold an instance that it is not known to.
func (p *pairing) mayRemain(old *prior) bool {
	return hides(p.headTree, p.baseTree, old.moved) || p.impliedModuleMove(old.moved, p.headTree) ||
		slices.ContainsFunc(p.unsure[old.moved.Unkeyed().String()], func(in *eval.Instance) bool { return mayBe(in.Addr, old.moved) })
}

// mayBe reports whether an address whose keys may be unknown can be another.
func mayBe(unsure, o addrs.Object) bool {
	if !unsure.Overlaps(o) {
		return false
	}
	for level := range len(o.Module) + 1 {
		a, b := CallAt(unsure, level).Key, CallAt(o, level).Key
		if a != b && a != (addrs.AnyKey{}) && b != (addrs.AnyKey{}) {
			return false
		}
	}
	return true
}

// impliedModuleMove reports whether a call on the way to an instance has no key
// or [0] where the other revision has the reverse. OpenTofu then moves the
// module's resources, and Terraform destroys them.
func (p *pairing) impliedModuleMove(o addrs.Object, other *config.Tree) bool {
	for level, step := range o.Module {
		address := CallAt(o, level)
		call, hasCall := other.Find(address)
		_, hasObject := other.Find(o)
		if hasCall && hasObject && !p.moves.named[address.Unkeyed().String()] &&
			(step.Key == nil && call.Count != nil || step.Key == addrs.IntKey(0) && !call.Repeated()) {
			return true
		}
	}
	return false
}

// hides reports whether a file that could not be read may declare an object or a call above it.
// It does not where the other revision has the same unread text, and declares the object beside that.
func hides(t, other *config.Tree, o addrs.Object) bool {
	for level := 0; t != nil && t.Module != nil && level <= len(o.Module); level++ {
		name := config.NameOf(CallAt(o, level))
		if t.Module.Lookup(name) == nil {
			isBeside := other != nil && other.Module.Lookup(name) != nil && t.Module.HidesAsMuchAs(other.Module)
			return t.Module.MayHide(name.Name) && !isBeside
		}
		t = t.Children[name.Name]
		if other != nil {
			other = other.Children[name.Name]
		}
	}
	return false
}

// movedOutOfUnresolved reports whether a moved block brings an instance from a
// module whose resources in the base are not known.
func (p *pairing) movedOutOfUnresolved(o addrs.Object) bool {
	if !p.moves.named[o.Unkeyed().String()] && len(o.Module) == 0 {
		return false
	}
	for _, moves := range p.moves.from {
		for _, m := range moves {
			from, to := Under(m.module, m.From), Under(m.module, m.To)
			if from.Kind == addrs.ModuleCall {
				from.Module = from.Module.Child(from.Name, nil)
			}
			if len(to.Module) <= len(o.Module) && to.Overlaps(CallAt(o, len(to.Module))) && unresolved(p.baseTree, from.Module) {
				return true
			}
		}
	}
	return false
}

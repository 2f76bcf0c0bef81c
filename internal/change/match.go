package change

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
)

// A Matching says what became of the base's resources and calls.
type Matching struct {
	// Became holds the counterpart of each that has one, and Was the reverse.
	Became, Was map[config.Declaration]config.Declaration
	// Gone and Came hold the outermost of those that have none.
	Gone, Came []config.Declaration
	// Modules holds those that differ.
	Modules []ModulePair

	moves    plan.Moves
	hasMoves bool
}

// A ModulePair is one call's module in both revisions.
type ModulePair struct{ Base, Head *config.Tree }

// matchObjects follows every resource and call of the base through the head's moved blocks.
func matchObjects(base, head *config.Tree) Matching {
	m := Matching{moves: plan.MovesIn(head, nil), Became: map[config.Declaration]config.Declaration{}, Was: map[config.Declaration]config.Declaration{}}
	for t := range head.Resolved() {
		m.hasMoves = m.hasMoves || len(t.Module.Moves) > 0
	}
	exists := func(o addrs.Object) bool { _, ok := head.Find(o); return ok }
	for t := range base.Resolved() {
		for _, o := range slices.Concat(t.Module.OfKind(addrs.Resource), t.Module.OfKind(addrs.ModuleCall)) {
			old := t.Declares(o)
			destinations := m.Destinations(old.Addr())
			if i := slices.IndexFunc(destinations, exists); i >= 0 {
				to := destinations[i]
				new, _ := head.Find(to)
				m.Became[old] = new
				if m.Was[new].Object == nil || to.Compare(old.Addr()) == 0 {
					m.Was[new] = old
				}
			}
		}
	}
	return m
}

// Translate returns the address that an object of the base has in the head.
func (m Matching) Translate(base *config.Tree, o addrs.Object) addrs.Object {
	if !m.hasMoves {
		return o
	}
	for level := len(o.Module); level >= 0; level-- {
		old, _ := base.Find(plan.CallAt(o, level))
		new, ok := m.Became[old]
		switch {
		case ok && level == len(o.Module):
			return new.Addr()
		case ok:
			o.Module = slices.Concat(new.Child().Addr, o.Module[level+1:])
			return o
		}
	}
	return o
}

// Destinations returns, without keys, an object's own address and those that
// the head's moved blocks can take its instances to.
func (m Matching) Destinations(o addrs.Object) []addrs.Object {
	all := []addrs.Object{o}
	if !m.hasMoves {
		return all
	}
	o.Module, o.Key = slices.Clone(o.Module), addrs.AnyKey{}
	for i := range o.Module {
		o.Module[i].Key = addrs.AnyKey{}
	}
	to, perhaps := m.moves.Follow(o)
	for _, address := range append([]addrs.Object{to}, perhaps...) {
		all = append(all, address.Unkeyed())
	}
	return all
}

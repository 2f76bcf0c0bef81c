package plan

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// Moves holds the moved blocks of a root.
type Moves struct {
	from  map[string][]*move // by the unkeyed address that each moves from
	named map[string]bool    // the unkeyed addresses at either end
}

// A move is a moved block under one chain of calls.
type move struct {
	module addrs.Module // that holds it, without keys
	config.Move
}

// MovesIn gathers the moved blocks of a tree, which may be nil, and more by directory.
func MovesIn(root *config.Tree, more map[string][]config.Move) Moves {
	all := Moves{map[string][]*move{}, map[string]bool{}}
	add := func(module addrs.Module, moves []config.Move) {
		for _, m := range moves {
			from := Under(module, m.From).Unkeyed().String()
			all.from[from] = append(all.from[from], &move{module, m})
			all.named[from], all.named[Under(module, m.To).Unkeyed().String()] = true, true
		}
	}
	for t := range root.Resolved() {
		add(t.Addr, slices.Concat(t.Module.Moves, more[t.Module.Dir]))
	}
	return all
}

// Under returns the address that a relative one has in a module.
func Under(module addrs.Module, o addrs.Object) addrs.Object {
	o.Module = slices.Concat(module, o.Module)
	return o
}

// CallAt returns the address of the call at one level of o's chain, and o itself past the last.
func CallAt(o addrs.Object, level int) addrs.Object {
	if level == len(o.Module) {
		return o
	}
	return addrs.Object{Module: o.Module[:level], Kind: addrs.ModuleCall, Name: o.Module[level].Name, Key: o.Module[level].Key}
}

// apply returns where the block takes an instance, given that it names the part
// of its address at one level. It is not sure where the block names a key that
// is unknown in the instance.
func (m *move) apply(o addrs.Object, level int) (to addrs.Object, applies, sure bool) {
	holder := o.Module[:len(m.module)]
	source, from, to := CallAt(o, level), Under(holder, m.From), Under(holder, m.To)
	if m.From.Key == nil && m.To.Key == nil {
		source.Key, to.Key = nil, source.Key // all instances move, under their keys
	}
	sure = true
	for i := len(holder); i <= level; i++ {
		has, wanted := CallAt(source, i).Key, CallAt(from, i).Key
		if has != wanted && has != (addrs.AnyKey{}) {
			return o, false, false
		}
		sure = sure && has == wanted
	}
	if level == len(o.Module) {
		return to, true, sure
	}
	o.Module = slices.Concat(to.Module.Child(to.Name, to.Key), o.Module[level+1:])
	return o, true, sure
}

// maxMoves bounds the blocks that are followed for one instance.
const maxMoves = 256

// Follow returns where chains of moved blocks take an instance, and where else
// they may if its keys are unknown. As in Terraform, a block that names more of
// the address goes first.
func (all Moves) Follow(o addrs.Object) (to addrs.Object, perhaps []addrs.Object) {
	budget := maxMoves
	return all.follow(o, nil, &budget)
}

func (all Moves) follow(o addrs.Object, used []*move, budget *int) (_ addrs.Object, perhaps []addrs.Object) {
	for level := len(o.Module); level >= 0 && len(all.from) > 0; level-- {
		for _, m := range all.from[CallAt(o, level).Unkeyed().String()] {
			next, applies, sure := m.apply(o, level)
			if !applies || slices.Contains(used, m) || *budget == 0 {
				continue
			}
			*budget--
			end, more := all.follow(next, append(slices.Clip(used), m), budget)
			perhaps = append(perhaps, more...)
			if sure {
				return end, perhaps
			}
			perhaps = append(perhaps, end)
		}
	}
	return o, perhaps
}

// implied returns an instance's address after the move that Terraform adds when
// count comes or goes. It adds none for what a moved block names.
func (all Moves) implied(o addrs.Object, head *config.Tree) addrs.Object {
	declared, found := head.Find(o)
	switch {
	case !found || o.Kind != addrs.Resource || len(all.named) > 0 && all.named[o.Unkeyed().String()]:
	case o.Key == nil && declared.Count != nil:
		o.Key = addrs.IntKey(0)
	case o.Key == addrs.IntKey(0) && !declared.Repeated():
		o.Key = nil
	}
	return o
}

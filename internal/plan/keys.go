package plan

import (
	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// A set with unknown members has unknown keys. Where one revision's set holds all
// of the other's, those keys stay: it may gain others, or lose others, but not both.

// keeperOf returns the instance of the head whose unknown keys surely hold those of one in the state, or nil.
func (p *planner) keeperOf(old *prior) *eval.Instance {
	if old.Object.Kind != addrs.Resource || old.moved.Compare(old.Addr) != 0 {
		return nil
	}
	for _, in := range p.unsure[old.Addr.Unkeyed().String()] {
		if in.Addr.Module.Compare(old.Addr.Module) == 0 && in.Covers(old.Instance) {
			return in
		}
	}
	return nil
}

// holderOf is the reverse of keeperOf.
func (p *planner) holderOf(in *eval.Instance) *prior {
	anyKey := in.Addr
	anyKey.Key = addrs.AnyKey{}
	old := p.byAddress[anyKey.String()]
	if old == nil || in.Object.Kind != addrs.Resource || old.moved.Compare(old.Addr) != 0 || !old.Covers(in) {
		return nil
	}
	return old
}

// updateAt returns what happens to a key that both revisions have, or nil for nothing.
func (p *planner) updateAt(key addrs.InstanceKey, old *prior, in *eval.Instance) *Change {
	return p.update(&prior{Instance: old.At(key)}, in.At(key)).change
}

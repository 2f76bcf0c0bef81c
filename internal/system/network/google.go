package network

import (
	"cmp"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/internal/text"
)

type google struct{ routed }

// filters takes the inherited policies, the network's firewalls and then its policies, after which all may leave and nothing enter.
func (google) filters(m *Model, p *placement) ([]*filter, bool) {
	if f := p.unfiltered(inNetwork); f != nil {
		return []*filter{f}, true
	}
	if p.takes && (p.network == nil || !p.network.IsManaged()) {
		why := definedElsewhere(p.arguments.of, "The network of %s is defined elsewhere, and its firewalls may allow more")
		m.unread = append(m.unread, unread{p.arguments.of, "network", why})
	}
	owners := m.inherited(p)
	if p.network != nil {
		owners = append(owners, whole(p.network))
		for _, path := range p.table.NetworkFilters {
			owners = append(owners, whole(p.network).follow(path)...)
		}
	}
	f := new(filter)
	for _, owner := range owners {
		// What takes no packets does not stand in the place of the hosts that the rules are for.
		wasAttached := m.isAttached[owner.of]
		f.rules = append(f.rules, filterOf(m.rulesIn(owner.of, owner.doubts)).rules...)
		m.isAttached[owner.of] = wasAttached || p.takes && owner.doubts == nil
	}
	f.rules = append(f.rules, allow(true, everything, anyone))
	return []*filter{f}, true
}

// inherited returns the policies of folders and organisations that the root of an endpoint's network attaches.
// The endpoint's project may lie in any of them.
func (m *Model) inherited(p *placement) (policies []value) {
	for _, types := range slices.Sorted(maps.Keys(p.table.InheritedFilters)) {
		for _, association := range m.system.OfType(types) {
			if association.Root != cmp.Or(p.network, p.host.Thing).Root {
				continue // the policy stands for the networks of other roots
			}
			for _, policy := range whole(association).follow(p.table.InheritedFilters[types]) {
				why := definedElsewhere(association, "Which projects lie under the target of %s is not weighed")
				why[0].Remedy = text.Sentencef("Compare it with their folders.")
				policy.doubts = policy.doubts.with(why)
				policies = append(policies, policy)
			}
		}
	}
	return policies
}

func (google) filtersSenders() bool { return false }

// filterOfGroup lets a network with no known instance stand for those that it will have.
func (google) filterOfGroup(m *Model, network *peer) *filter {
	return ingressOnly(m.rules[network.key])
}

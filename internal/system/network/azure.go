package network

import "slices"

type azure struct{ routed }

// azureDefaults are the rules at the end of each security group.
var azureDefaults = []*rule{allow(false, everything, inNetwork), allow(true, everything, inNetwork, &peer{addresses: public, kind: unlisted})}

// filters takes the groups of the subnet and of the interface, both of which must allow a packet.
func (azure) filters(m *Model, p *placement) (all []*filter, isFiltered bool) {
	for _, group := range p.subnetFilters() {
		m.noteOutside(p, &peer{Party: group.of.Party()})
		all = append(all, filterOf(m.rulesIn(group.of, group.doubts), azureDefaults))
	}
	if all == nil && p.subnet != nil && !p.subnet.IsDeclared() {
		why := definedElsewhere(p.arguments.of, "The subnet of %s is defined elsewhere, and may have a security group")
		m.unread = append(m.unread, unread{p.arguments.of, "subnet", why})
		p.doubts = p.doubts.with(why)
		if rules := m.rulesAbout(p); rules != nil {
			all = append(all, filterOf(rules, azureDefaults))
		}
	}
	for _, group := range p.groups {
		m.noteOutside(p, group)
		all = append(all, filterOf(m.rulesIn(group.key, group.doubts), azureDefaults))
	}
	if all == nil {
		return []*filter{filterOf(azureDefaults)}, false
	}
	return all, true
}

// rulesAbout returns those of the groups from outside that have a rule for an endpoint by name. One of them is likely its subnet's.
func (m *Model) rulesAbout(p *placement) (rules []*rule) {
	isOwn := func(target *peer) bool {
		_, has := p.keys[target.key]
		return has
	}
	for _, group := range m.owners {
		isNamed := slices.ContainsFunc(m.rules[group.key], func(r *rule) bool { return slices.ContainsFunc(slices.Concat(r.near...), isOwn) })
		if isNamed && (group.Thing == nil || !group.Thing.IsManaged()) {
			rules = append(rules, m.rulesIn(group.key, nil)...)
		}
	}
	return rules
}

func (azure) filtersSenders() bool { return false }

func (azure) filterOfGroup(m *Model, group *peer) *filter { return ingressOnly(m.rules[group.key]) }

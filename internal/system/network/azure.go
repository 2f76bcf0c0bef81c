package network

type azure struct{ routed }

// azureDefaults are the rules at the end of each security group.
var azureDefaults = []*rule{allow(false, everything, inNetwork), allow(true, everything, inNetwork, &peer{addresses: public, kind: unlisted})}

// filters takes the groups of the subnet and of the interface, both of which must allow a packet.
func (azure) filters(m *Model, p *placement) (all []*filter, isFiltered bool) {
	for _, group := range p.subnetFilters() {
		m.noteOutside(p, &peer{Party: group.of.Party()})
		all = append(all, filterOf(m.rulesIn(group.of, group.doubts), azureDefaults))
	}
	if all == nil && p.subnet != nil && !p.subnet.IsManaged() && p.takes {
		why := definedElsewhere(p.arguments.of, "The subnet of %s is defined elsewhere, and may have a security group")
		m.unread = append(m.unread, unread{p.arguments.of, "subnet", why})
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

func (azure) filterOfGroup(m *Model, group *peer) *filter { return ingressOnly(m.rules[group.key]) }

package network

type google struct{ routed }

// filters takes the network's firewalls, after which all may leave and nothing enter.
func (google) filters(m *Model, p *placement) ([]*filter, bool) {
	if f := p.unfiltered(inNetwork); f != nil {
		return []*filter{f}, true
	}
	if p.takes && (p.network == nil || !p.network.IsManaged()) {
		why := definedElsewhere(p.arguments.of, "The network of %s is defined elsewhere, and its firewalls may allow more")
		m.unread = append(m.unread, unread{p.arguments.of, "network", why})
	}
	var rules []*rule
	if p.network != nil && p.takes {
		rules = m.rulesIn(p.network, nil)
	} else if p.network != nil {
		rules = m.rules[p.network]
	}
	return []*filter{filterOf(rules, []*rule{allow(true, everything, anyone)})}, true
}

// filterOfGroup lets a network with no known instance stand for those that it will have.
func (google) filterOfGroup(m *Model, network *peer) *filter {
	return ingressOnly(m.rules[network.key])
}

package network

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"go4.org/netipx"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A host sends or takes packets.
type host struct {
	system.Party
	endpoints []*endpoint
	// standsFor is set for one that is no resource with an address, but what a rule names.
	standsFor *peer
	// under names what holds the rules, for one that stands for their target.
	under string
	// hasMembers says that known hosts take the place of such a one.
	hasMembers bool
}

// An endpoint is a host in one subnet, or on the Internet.
type endpoint struct {
	host         *host
	sends, takes bool
	// subnet and network are nil where they are not known, and outside a network.
	subnet, network *system.Thing
	// addresses holds its own among others. It is nil where nothing is known.
	addresses []netipx.IPRange
	// networkAddresses is nil where they are not known.
	networkAddresses *netipx.IPSet
	// keys holds those of the peers that pick it, each with the doubts of that.
	keys map[any]doubts
	// unknownLabels names the tags and identities that it has beside those.
	unknownLabels doubts
	filters       []*filter
	// fromInternet is what has a way in.
	fromInternet verdict
	// isOwn says that it is the cloud's own endpoint, and isOutside that it lies in no network.
	isOwn, isOutside bool
	doubts           doubts
}

// A placement is what a host's arguments say, for a cloud to make its filters of.
type placement struct {
	*endpoint
	arguments value
	names     *tables.Host
	table     *tables.NetworkTable
	groups    []*peer
	// namesNoSubnet says that the cloud chooses one.
	namesNoSubnet bool
}

// hostOf returns the host that a thing is.
func (m *Model) hostOf(it *system.Thing) *host {
	if m.byThing[it] == nil {
		m.byThing[it] = &host{Party: it.Party()}
		m.hosts = append(m.hosts, m.byThing[it])
	}
	return m.byThing[it]
}

// noteParts records the things whose addresses are a host's, and a cluster's members.
func (m *Model) noteParts(it *system.Thing, names *tables.Host) {
	m.parts[it] = true
	for _, member := range it.FollowAll(system.AnyBlock, it.Members) {
		m.clusters[it] = it
		m.clusters[member.To] = it
	}
	for _, part := range m.partsOf(whole(it), names) {
		m.parts[part.Thing] = true
	}
}

func (m *Model) partsOf(v value, names *tables.Host) (parts []*peer) {
	for _, id := range v.read(names.Parts...) {
		parts = append(parts, m.named(id, func(it *system.Thing) bool { return !it.IsBox() && !it.IsModule() })...)
	}
	return parts
}

// place gives a host an endpoint in each of its subnets.
func (m *Model) place(it *system.Thing, names *tables.Host) {
	v := whole(it)
	isHost, open := v.holds(&names.Condition)
	if !isHost {
		return
	}
	groups := m.groupsNamed(v.read(names.Groups...))
	if groups == nil {
		groups = m.groupsNamed(v.read(names.ElseGroups...))
	}
	if names.OwnGroup {
		groups = append(groups, &peer{Party: it.Party(), key: it})
	}
	labels := slices.Concat(labelsOf("tag:", v.read(names.Tags...)), m.identitiesNamed(v.read(names.Identities...)))
	keys := map[any]doubts{it: nil}
	for _, p := range slices.Concat(groups, labels, m.partsOf(v, names)) {
		keys[p.key] = p.doubts
	}
	subnetIDs := v.read(names.Subnets...)
	subnets := m.boxesNamed(subnetIDs, tables.Subnet)
	if subnets == nil {
		subnets = []*peer{{}}
	}
	h := m.hostOf(it)
	for _, subnet := range subnets {
		e := &endpoint{host: h, sends: names.Only != "in", takes: names.Only != "out", subnet: subnet.Thing, keys: maps.Clone(keys)}
		e.doubts = open.with(it.UnknownsOfExistence())
		for _, l := range labels {
			e.unknownLabels = e.unknownLabels.with(l.unknowns)
		}
		p := &placement{endpoint: e, arguments: v, names: names, table: tables.NetworkOf(it.TypeName), groups: groups}
		p.namesNoSubnet = len(subnetIDs) == 0 && !p.leadsOutside(names.Subnets)
		m.locate(p)
		m.secure(p)
		h.endpoints = append(h.endpoints, e)
	}
}

// leadsOutside reports whether the path of some reference starts with an argument that is set, and gives nothing.
func (p *placement) leadsOutside(references []tables.Reference) bool {
	return len(p.outsideValues(references)) > 0
}

// outsideValues returns the arguments that name something outside, such as a launch template, where some references need what it holds.
func (p *placement) outsideValues(references []tables.Reference) (found []value) {
	for _, reference := range references {
		path, _ := reference.Split()
		if steps := path.Steps(); len(steps) > 0 && steps[0].Reader == "" {
			isManaged := slices.ContainsFunc(p.arguments.follow(tables.Path(steps[0].Argument)), func(v value) bool { return v.of.IsManaged() })
			if !isManaged {
				found = append(found, p.arguments.at(steps[0].Argument)...)
			}
		}
	}
	return found
}

// locate finds an endpoint's network and addresses.
func (m *Model) locate(p *placement) {
	p.network = cmp.Or(p.subnet, p.host.Thing).Network()
	for _, network := range m.boxesNamed(p.arguments.read(p.names.Networks...), tables.Network) {
		if p.network == nil {
			p.network = network.Thing
		}
	}
	for _, group := range p.groups {
		if p.network == nil {
			p.network = networkOfGroup(group)
		}
	}
	p.takeAddresses()
	own := addressesIn(p.arguments.read(p.names.Addresses...))
	if own != nil {
		p.addresses = own.Ranges()
	}
}

func networkOfGroup(group *peer) *system.Thing {
	switch key := group.key.(type) {
	case defaultGroup:
		return key.network
	case *system.Thing:
		if key.Is == tables.Network {
			return key
		}
		return key.Network()
	}
	return nil
}

// takeAddresses gives an endpoint the addresses and keys of its subnet and network.
func (e *endpoint) takeAddresses() {
	for _, box := range []*system.Thing{e.network, e.subnet} {
		if box == nil {
			continue
		}
		e.keys[box] = nil
		ranges := whole(box).read(rangeArguments(box)...)
		for _, r := range ranges {
			e.keys[label(r.identity())] = nil
		}
		if set := addressesIn(ranges); set != nil {
			e.addresses = set.Ranges()
			if box == e.network {
				e.networkAddresses = set
			}
		}
	}
}

// addressesIn returns those of some values, or nil unless all are known.
func addressesIn(values []value) *netipx.IPSet {
	var texts []string
	for _, v := range values {
		written, known := v.text()
		if !known {
			return nil
		}
		texts = append(texts, written)
	}
	return setOf(texts...)
}

// allowedPeers returns the far ends of the rules that may let packets into a host.
func (h *host) allowedPeers() (peers []*peer) {
	for r := range h.ingress() {
		if !r.deny && !r.skips {
			peers = append(peers, r.far...)
		}
	}
	return peers
}

// ingress yields the rules that packets meet on their way into a host, each once.
func (h *host) ingress() iter.Seq[*rule] {
	return func(yield func(*rule) bool) {
		seen := map[*rule]bool{}
		for _, e := range h.endpoints {
			for _, f := range e.filters {
				for _, r := range f.rules {
					if !e.takes || r.egress || seen[r] {
						continue
					}
					seen[r] = true
					if !yield(r) {
						return
					}
				}
			}
		}
	}
}

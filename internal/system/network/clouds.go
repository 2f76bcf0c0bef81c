package network

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// A cloud holds one provider's rules of evaluation.
type cloud interface {
	// filters returns those of an endpoint. Where isFiltered is false, nothing in the configuration made them.
	filters(m *Model, p *placement) (all []*filter, isFiltered bool)
	// filterOfGroup returns that of something which is only in one group, or nil for what holds rules and is no group.
	filterOfGroup(m *Model, group *peer) *filter
	// route returns the way from the Internet to a public address.
	route(m *Model, p *placement) verdict
	// crosses reports whether packets from a subnet, which may be nil, take a peering.
	crosses(m *Model, subnet *system.Thing, through []*system.Thing) bool
}

func cloudOf(it *system.Thing) cloud {
	prefix, _, _ := strings.Cut(it.TypeName, "_")
	return map[string]cloud{"aws": aws{}, "google": google{}, "azurerm": azure{}}[prefix]
}

// secure gives an endpoint its filters and its way in.
func (m *Model) secure(p *placement) {
	c := cloudOf(p.arguments.of)
	filters, isFiltered := c.filters(m, p)
	p.filters = filters
	for _, address := range p.names.Public {
		t, open := listened(p.arguments, &address.Listener)
		fits, openSubnet := p.subnetFits(&address.Subnet)
		if t.isEmpty() || !fits {
			continue
		}
		way := passing(t, open.with(openSubnet)).and(c.route(m, p))
		if isOpen, _ := p.arguments.holds(address.Open); isOpen && !isFiltered {
			p.filters = []*filter{filterOf(filters[0].rules, []*rule{allow(false, t, everywhere)})}
		}
		p.fromInternet = p.fromInternet.or(way)
	}
}

// subnetFits is [value.holds] for an endpoint's subnet.
func (p *placement) subnetFits(c *tables.Condition) (bool, doubts) {
	isDefault := p.namesNoSubnet || p.subnet != nil && tables.Matches(p.table.Defaults, p.subnet.TypeName)
	switch {
	case len(c.When) == 0 || isDefault:
		return true, nil
	case p.subnet == nil || !p.subnet.IsManaged():
		return true, p.unknownSubnet()
	}
	return whole(p.subnet).holds(c)
}

// unknownSubnet names the subnet of an endpoint, where that is defined elsewhere.
func (p *placement) unknownSubnet() doubts {
	for _, id := range slices.Concat(p.arguments.read(p.names.Subnets...), p.outsideValues(p.names.Subnets)) {
		if !id.IsKnown() && (p.subnet == nil || !p.subnet.IsManaged()) {
			return id.unknowns()
		}
	}
	return definedElsewhere(p.arguments.of, "The routes of the subnets of %s are defined elsewhere")
}

// definedElsewhere returns an unknown about a thing, whose name the summary has a place for.
func definedElsewhere(it *system.Thing, summary string) doubts {
	name := it.Addr.Unkeyed().String()
	u := unknowns.Unknown{Kind: unknowns.State, Name: name + " network", Range: it.Instance.Object.Range}
	u.Summary = text.Sentencef(summary, name)
	u.Remedy = text.Sentencef("Ask in a folder that also holds the root which manages them.")
	return doubts{{Unknown: u, Of: it}}
}

// unfiltered returns the filter of a host that takes its listeners' ports from everywhere, or nil.
func (p *placement) unfiltered(from *peer) *filter {
	var rules []*rule
	for _, l := range p.names.Unfiltered {
		if t, open := listened(p.arguments, l); !t.isEmpty() && len(p.groups) == 0 {
			rules = append(rules, &rule{thing: p.arguments.of, traffic: t, far: []*peer{from}, doubts: open})
		}
	}
	if rules == nil {
		return nil
	}
	return filterOf(rules, []*rule{allow(true, everything, anyone)})
}

// subnetFilters returns what holds the rules of an endpoint's subnet.
func (p *placement) subnetFilters() []value {
	for _, path := range p.table.SubnetFilters {
		if p.subnet == nil {
			break
		}
		if found := whole(p.subnet).follow(path); len(found) > 0 {
			return found
		}
	}
	return nil
}

// rulesIn returns those of a group or the like, which only may apply where there are doubts.
func (m *Model) rulesIn(key any, open doubts) (rules []*rule) {
	m.isAttached[key] = true
	for _, r := range m.rules[key] {
		if open != nil {
			r = new(*r)
			r.doubts = r.doubts.with(open)
		}
		rules = append(rules, r)
	}
	return rules
}

// noteOutside records that a group has rules which are not in the configuration, and returns what names them.
func (m *Model) noteOutside(p *placement, group *peer) doubts {
	if group.Thing != nil && group.Thing.IsManaged() {
		return nil
	}
	why := definedElsewhere(p.arguments.of, "A security group of %s is defined elsewhere, and may allow more")
	if slices.ContainsFunc(group.unknowns, func(u system.Unknown) bool { return u.Kind != unknowns.Unsupported }) {
		why = group.unknowns
	}
	m.unread = append(m.unread, unread{p.arguments.of, group.Name, why})
	return why
}

type aws struct{}

// filters joins the rules of all groups, and adds the subnet's ACL.
func (c aws) filters(m *Model, p *placement) (all []*filter, _ bool) {
	for _, acl := range p.subnetFilters() {
		f := filterOf(m.rulesIn(acl.of, acl.doubts))
		f.atSubnet = true
		all = append(all, f)
	}
	if f := p.unfiltered(everywhere); f != nil {
		return append(all, f), true
	}
	groups := p.groups
	for _, template := range p.outsideValues(slices.Concat(p.names.Groups, p.names.ElseGroups)) {
		if len(p.groups) == 0 {
			groups = append(groups, outside("", template))
		}
	}
	if len(groups) == 0 {
		groups = []*peer{{key: defaultGroup{p.network}}}
		p.keys[groups[0].key] = nil
	}
	var rules []*rule
	for _, group := range groups {
		rules = slices.Concat(rules, m.rulesIn(group.key, group.doubts), c.implied(m, p, group))
	}
	return append(all, filterOf(rules)), true
}

// implied returns the rules that AWS gives the groups that it makes, and those that a group from outside may have.
func (aws) implied(m *Model, p *placement, group *peer) []*rule {
	it, _ := group.key.(*system.Thing)
	_, isDefault := group.key.(defaultGroup)
	switch {
	case isDefault && m.takenOver[group.key]:
		return nil
	case isDefault, it != nil && m.parts[it]:
		self := &peer{key: group.key, kind: unlisted}
		rules := []*rule{allow(false, everything, self), allow(true, everything, anyone)}
		if !isDefault {
			rules[0].thing, rules[1].thing = it, it
		}
		return rules
	}
	if why := m.noteOutside(p, group); why != nil {
		return []*rule{{egress: true, priority: last, traffic: everything, far: []*peer{anyone}, doubts: why}}
	}
	return nil
}

func (aws) filterOfGroup(m *Model, group *peer) *filter {
	if group.Thing != nil && !tables.Matches(tables.NetworkOf("aws").Groups, group.Thing.TypeName) {
		return nil
	}
	return ingressOnly(m.rules[group.key])
}

// ingressOnly returns the filter of a group's unknown members, whose other groups may let anything out.
func ingressOnly(rules []*rule) *filter {
	return filterOf(slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.egress }), []*rule{allow(true, everything, anyone)})
}

// route needs one to an Internet gateway, which a default network has.
func (aws) route(m *Model, p *placement) verdict {
	isDefault := func(box *system.Thing) bool { return box != nil && tables.Matches(p.table.Defaults, box.TypeName) }
	switch {
	case p.namesNoSubnet || isDefault(p.subnet):
		return passing(everything, nil)
	case p.subnet == nil:
		return passing(everything, p.unknownSubnet())
	}
	var way verdict
	for _, r := range m.routes[p.subnet] {
		for _, gateway := range r.Ends {
			if gateway.To.Exit == tables.ToInternet {
				open := doubtsOf(system.End{To: r.Subject, Doubt: r.Doubt}, r.Subject).with(doubtsOf(gateway, r.Subject))
				way = way.or(passing(everything, open, r.Subject))
			}
		}
	}
	hasOwnTable := len(p.subnet.FollowAll(system.AnyBlock, p.subnet.OwnRoutes)) > 0
	switch {
	case !way.may.isEmpty():
		return way
	case isDefault(p.network) && !hasOwnTable:
		return passing(everything, nil)
	case p.subnet.WayOut == system.UnknownWay:
		return passing(everything, p.unknownSubnet())
	}
	return verdict{}
}

// crosses needs a route that leads to the peering or the transit gateway.
func (aws) crosses(m *Model, subnet *system.Thing, through []*system.Thing) bool {
	return subnet == nil || !subnet.IsManaged() || slices.ContainsFunc(m.routes[subnet], func(r *system.Relation) bool {
		return slices.ContainsFunc(r.Ends, func(e system.End) bool { return slices.Contains(through, e.To) })
	})
}

// routed holds what Google Cloud and Azure share: they add the routes themselves.
type routed struct{}

func (routed) route(*Model, *placement) verdict { return passing(everything, nil) }

func (routed) crosses(*Model, *system.Thing, []*system.Thing) bool { return true }

var inNetwork = &peer{key: ownNetwork, kind: unlisted}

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

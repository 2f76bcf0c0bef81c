package network

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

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
		if p.network == nil && !p.namesNoSubnet {
			// It shares that of its subnet's network, whichever that is.
			groups[0].key = defaultGroup{cmp.Or(p.subnet, p.host.Thing)}
		}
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

func (aws) filtersSenders() bool { return true }

func (aws) filterOfGroup(m *Model, group *peer) *filter {
	if group.Thing != nil && !tables.Matches(tables.NetworkOf("aws").Groups, group.Thing.TypeName) {
		return nil
	}
	rules := m.rules[group.key]
	if _, isDefault := group.key.(defaultGroup); group.Thing == nil || !group.Thing.IsManaged() || isDefault && !m.takenOver[group.key] {
		return ingressOnly(rules)
	}
	// A module that is given the group may add rules to it, or other groups to its members.
	for _, l := range group.Thing.Readers {
		if l.From.IsModule() {
			rules = append(slices.Clip(rules), &rule{egress: true, priority: last, traffic: everything, far: []*peer{anyone}, doubts: doubts{l.From.UnknownItself()}})
		}
	}
	return filterOf(rules)
}

// route needs a default one to an Internet gateway, which a default network has.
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
			if gateway.To.Exit == tables.ToInternet && r.MayBeDefault() {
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

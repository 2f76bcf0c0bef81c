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
	// filtersSenders reports whether a group that a rule lets in also decides what its members may send.
	filtersSenders() bool
	// route returns the way from the Internet to a public address.
	route(m *Model, p *placement) verdict
	// crosses reports whether packets from a subnet, which may be nil, take a peering.
	crosses(m *Model, subnet *system.Thing, through []*system.Thing) bool
}

var clouds = map[string]cloud{"aws": aws{}, "google": google{}, "azurerm": azure{}}

func cloudOf(it *system.Thing) cloud {
	prefix, _, _ := strings.Cut(it.TypeName, "_")
	return clouds[prefix]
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
	u := unknowns.Unknown{Kind: unknowns.State, Name: name, Range: it.Instance.Object.Range}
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

// ingressOnly returns the filter of a group's unknown members, where it does not decide what they let out.
func ingressOnly(rules []*rule) *filter {
	return filterOf(slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.egress }), []*rule{allow(true, everything, anyone)})
}

// routed holds what Google Cloud and Azure share: they add the routes themselves.
type routed struct{}

func (routed) route(*Model, *placement) verdict { return passing(everything, nil) }

func (routed) crosses(*Model, *system.Thing, []*system.Thing) bool { return true }

var inNetwork = &peer{key: ownNetwork, kind: unlisted}

package architecture

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// An exit is a subnet's way to the Internet, as its routes give it.
type exit uint8

const (
	unknownExit exit = iota // the cloud has routes of its own, or they are defined elsewhere
	noExit
	indirectExit // through a NAT gateway, a firewall or another network
	directExit
)

// findExits finds which subnets each route starts from, and their exits.
func (b *builder) findExits() {
	for _, it := range b.resources {
		if network := it.network(); it.Is == tables.Subnet && it.OwnRoutes != nil && network != nil && network.isManaged() {
			b.exits[it] = noExit
		}
	}
	for _, t := range b.traces {
		if Kind(t.Kind) != Route {
			continue
		}
		t.from = b.routedSubnets(t)
		leads := unknownExit
		if b.mayBeDefault(t) {
			leads = indirectExit
		}
		for _, e := range t.to {
			e.to.routed = e.to.routed || len(t.from) > 0
			leads = max(leads, map[tables.Exit]exit{tables.ToInternet: directExit, tables.ToNAT: indirectExit}[e.to.Exit])
		}
		for _, e := range t.from {
			if e.to.Is == tables.Subnet {
				b.exits[e.to] = max(b.exits[e.to], leads)
			}
		}
	}
	b.doubtIsolation()
}

// doubtIsolation withdraws "no exit" where a route or a route table could not be followed.
func (b *builder) doubtIsolation() {
	lost := slices.ContainsFunc(b.traces, func(t *trace) bool {
		return Kind(t.Kind) == Route && b.mayBeDefault(t) && t.Each == "" && len(t.from) == 0 && !slices.ContainsFunc(t.subject.into, func(e end) bool { return e.to.isManaged() })
	})
	for subnet, way := range b.exits {
		foreignTable := slices.ContainsFunc(followAll(subnet, anyBlock, subnet.OwnRoutes), func(association end) bool {
			return !slices.ContainsFunc(association.to.links, func(l *link) bool { return l.to.isManaged() && !l.to.isBox() })
		})
		if way == noExit && (lost || foreignTable) {
			b.exits[subnet] = unknownExit
		}
	}
}

// mayBeDefault reports whether a route may be the one to everywhere.
func (b *builder) mayBeDefault(t *trace) bool {
	return slices.ContainsFunc(t.Label, func(template string) bool {
		return slices.ContainsFunc(b.lookUp(t.subject, t.block, strings.Trim(template, "{}")), func(v cty.Value) bool {
			destination, ok := known(v)
			return !ok || isDefaultRoute(destination)
		})
	})
}

func isDefaultRoute(destination string) bool { return strings.HasSuffix(destination, "/0") }

// routedSubnets returns the boxes that a route starts from. A network's own
// routes are those of its subnets that have no others.
func (b *builder) routedSubnets(t *trace) (boxes []end) {
	for _, e := range t.from {
		switch {
		case e.to.Is == tables.Subnet && b.agree(t.subject, e.to, t.Same):
			boxes = merge(boxes, e)
		case e.to.Is == tables.Network:
			subnets := subnetsOf(e.to)
			if len(subnets) == 0 {
				boxes = merge(boxes, e)
			}
			for _, subnet := range subnets {
				if len(followAll(subnet, anyBlock, subnet.OwnRoutes)) == 0 {
					boxes = merge(boxes, end{subnet, e.doubt})
				}
			}
		}
	}
	return boxes
}

// agree reports whether two items may have the same value in an argument.
func (b *builder) agree(x, y *item, argument string) bool {
	a, c := b.lookUp(x, anyBlock, argument), b.lookUp(y, anyBlock, argument)
	return len(a) != 1 || len(c) != 1 || !a[0].IsKnown() || !c[0].IsKnown() || identity(a[0]) == identity(c[0])
}

func subnetsOf(network *item) (subnets []*item) {
	for _, l := range network.readers {
		if l.from.Is == tables.Subnet && !slices.Contains(subnets, l.from) {
			subnets = append(subnets, l.from)
		}
	}
	return subnets
}

// drawRoutes draws the routes from subnets to gateways.
func (b *builder) drawRoutes() {
	for _, t := range b.traces {
		if Kind(t.Kind) != Route {
			continue
		}
		label := b.labelOf(t)
		if isDefaultRoute(label) {
			label = ""
		}
		for _, to := range t.to {
			// A peering is drawn by itself, so the routes through it are not.
			gateways := slices.DeleteFunc(to.through(to.to.standIns()), func(e end) bool { return e.to.isBox() })
			b.drawBetween(t.from, gateways, t.doubt, Edge{Kind: Route, Label: label})
		}
	}
	b.gatherRoutes()
}

// gatherRoutes replaces the same route from every subnet of a network: by a
// caption on a gateway in the network, or by one arrow to a gateway outside it.
func (b *builder) gatherRoutes() {
	type bundle struct {
		network, gateway *Node
		label            string
	}
	subnets, routes := map[*Node]int{}, map[bundle]int{}
	for _, n := range b.nodes {
		subnets[n.Parent] += count(n.items[0].Is == tables.Subnet)
	}
	for _, e := range b.edges {
		routes[bundle{e.From.Parent, e.To, e.Label}] += count(!e.Possible && e.From.items[0].Is == tables.Subnet)
	}
	edges := b.edges
	b.edges, b.drawn = nil, map[[2]*Node]int{}
	for _, e := range edges {
		network := e.From.Parent
		switch {
		case network == nil || subnets[network] < 2 || routes[bundle{network, e.To, e.Label}] < subnets[network]:
		case network.Holds(e.To):
			e.To.Captions = []string{"routed from every subnet"}
			continue
		default:
			e.From = network
		}
		b.draw(e)
	}
}

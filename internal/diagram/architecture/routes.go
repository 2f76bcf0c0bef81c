package architecture

import (
	"slices"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// drawRoutes draws the routes from subnets to gateways.
func (b *builder) drawRoutes() {
	for _, t := range b.system.Relations {
		if Kind(t.Kind) != Route {
			continue
		}
		label := b.labelOf(t)
		if system.IsDefaultRoute(label) {
			label = ""
		}
		for _, to := range t.Ends {
			// A peering is drawn by itself, so the routes through it are not.
			gateways := slices.DeleteFunc(to.Through(b.standIns(to.To)), func(e system.End) bool { return e.To.IsBox() })
			b.drawBetween(t.Starts, gateways, t.Doubt, Edge{Kind: Route, Label: label})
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
		subnets[n.Parent] += oneIf(n.items[0].Is == tables.Subnet)
	}
	for _, e := range b.edges {
		routes[bundle{e.From.Parent, e.To, e.Label}] += oneIf(!e.Possible && e.From.items[0].Is == tables.Subnet)
	}
	b.redraw(func(e Edge) Edge {
		network := e.From.Parent
		switch {
		case network == nil || subnets[network] < 2 || routes[bundle{network, e.To, e.Label}] < subnets[network]:
		case network.Holds(e.To):
			e.From.undrawn = append(e.From.undrawn, e)
			e.To.Captions = []string{"routed from every subnet"}
			return Edge{}
		default:
			e.From.undrawn = append(e.From.undrawn, e)
			e.From = network
		}
		return e
	})
}

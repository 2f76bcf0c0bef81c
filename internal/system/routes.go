package system

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// A WayOut is a subnet's way to the Internet, as its routes give it.
type WayOut uint8

// The ways out.
const (
	UnknownWay WayOut = iota // the cloud has routes of its own, or they are defined elsewhere
	NoWay
	IndirectWay // through a NAT gateway, a firewall or another network
	DirectWay
)

// route is the kind of relation that leads from subnets to a gateway.
const route = "route"

// findWaysOut finds which subnets each route starts from, and their exits.
func (s *System) findWaysOut() {
	for _, it := range s.Resources {
		if network := it.Network(); it.Is == tables.Subnet && it.OwnRoutes != nil && network != nil && network.IsManaged() {
			it.WayOut = NoWay
		}
	}
	opaque := map[*Thing]bool{}
	for _, t := range s.Relations {
		if t.Kind != route {
			continue
		}
		t.Starts = t.routedSubnets()
		leads := UnknownWay
		if t.MayBeDefault() {
			leads = IndirectWay
		}
		// A gateway of which nothing is known may be the Internet's.
		isOpaque := leads == IndirectWay && !slices.ContainsFunc(t.Ends, func(e End) bool { return e.To.Group != Unidentified && !e.To.IsModule() })
		for _, e := range t.Ends {
			e.To.Routed = e.To.Routed || len(t.Starts) > 0
			leads = max(leads, map[tables.Exit]WayOut{tables.ToInternet: DirectWay, tables.ToNAT: IndirectWay}[e.To.Exit])
		}
		for _, e := range t.Starts {
			if e.To.Is == tables.Subnet {
				e.To.WayOut = max(e.To.WayOut, leads)
				opaque[e.To] = opaque[e.To] || isOpaque
			}
		}
	}
	for subnet, isOpaque := range opaque {
		if isOpaque && subnet.WayOut != DirectWay {
			subnet.WayOut = UnknownWay
		}
	}
	s.doubtIsolation()
}

// doubtIsolation withdraws "no exit" where a route or a route table could not be followed.
func (s *System) doubtIsolation() {
	lost := slices.ContainsFunc(s.Relations, func(t *Relation) bool {
		return t.Kind == route && t.MayBeDefault() && t.Each == "" && len(t.Starts) == 0 &&
			!slices.ContainsFunc(t.Subject.FollowAll(AnyBlock, t.Subject.Owner), func(e End) bool { return e.To.IsManaged() })
	})
	for _, subnet := range s.Resources {
		foreignTable := slices.ContainsFunc(subnet.FollowAll(AnyBlock, subnet.OwnRoutes), func(association End) bool {
			return !slices.ContainsFunc(association.To.Links, func(l *Link) bool { return l.To.IsManaged() && !l.To.IsBox() })
		})
		if subnet.WayOut == NoWay && (lost || foreignTable) {
			subnet.WayOut = UnknownWay
		}
	}
}

// MayBeDefault reports whether a route may be the one to everywhere.
func (t *Relation) MayBeDefault() bool {
	return slices.ContainsFunc(t.Label, func(template string) bool {
		return slices.ContainsFunc(t.Subject.LookUp(t.Block, strings.Trim(template, "{}")), func(v cty.Value) bool {
			destination, ok := Known(v)
			return !ok || IsDefaultRoute(destination)
		})
	})
}

// IsDefaultRoute reports whether a destination is everywhere.
func IsDefaultRoute(destination string) bool { return strings.HasSuffix(destination, "/0") }

// routedSubnets returns the boxes that a route starts from. A network's own
// routes are those of its subnets that have no others.
func (t *Relation) routedSubnets() (boxes []End) {
	for _, e := range t.Starts {
		switch {
		case e.To.Is == tables.Subnet && agree(t.Subject, e.To, t.Same):
			boxes = Merge(boxes, e)
		case e.To.Is == tables.Network:
			subnets := e.To.Subnets()
			if len(subnets) == 0 {
				boxes = Merge(boxes, e)
			}
			for _, subnet := range subnets {
				if len(subnet.FollowAll(AnyBlock, subnet.OwnRoutes)) == 0 {
					boxes = Merge(boxes, End{subnet, e.Doubt})
				}
			}
		}
	}
	return boxes
}

// agree reports whether two things may have the same value in an argument.
func agree(x, y *Thing, argument string) bool {
	a, c := x.LookUp(AnyBlock, argument), y.LookUp(AnyBlock, argument)
	return len(a) != 1 || len(c) != 1 || !a[0].IsKnown() || !c[0].IsKnown() || spelling(a[0]) == spelling(c[0])
}

package network

import (
	"slices"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A Model is the hosts of a system, with their filters.
type Model struct {
	system  *system.System
	hosts   []*host
	byThing map[*system.Thing]*host
	// parts holds the hosts' things, and those whose addresses are theirs.
	parts map[*system.Thing]bool

	// rules holds them by the key of the group, the ACL or the network that is among the owners.
	rules  map[any][]*rule
	owners []*peer
	// isAttached holds the owners that filter some host, and takenOver the default groups that a resource manages.
	isAttached, takenOver map[any]bool

	routes   map[*system.Thing][]*system.Relation // by subnet
	peerings map[[2]*system.Thing][]*system.Thing // what joins two networks
	// clusters gives that of each cluster and of its members.
	clusters map[*system.Thing]*system.Thing
	unread   []unread
}

// Of returns the model of a system.
func Of(s *system.System) *Model {
	m := &Model{
		system: s, byThing: map[*system.Thing]*host{}, parts: map[*system.Thing]bool{}, clusters: map[*system.Thing]*system.Thing{},
		rules: map[any][]*rule{}, isAttached: map[any]bool{}, takenOver: map[any]bool{},
		routes: map[*system.Thing][]*system.Relation{}, peerings: map[[2]*system.Thing][]*system.Thing{},
	}
	m.findRoutes()
	things := slices.DeleteFunc(slices.Clone(s.Resources), func(it *system.Thing) bool { return !Concerns(it.TypeName) })
	eachHost(things, m.noteParts)
	for _, it := range things {
		m.readRules(it, tables.NetworkOf(it.TypeName))
	}
	eachHost(things, m.place)
	for _, it := range things {
		for _, names := range tables.NetworkOf(it.TypeName).Endpoints {
			if tables.Matches(names.On, it.TypeName) {
				m.addService(it, names)
			}
		}
	}
	for _, it := range s.Modules {
		m.placeModule(it)
	}
	m.addStandIns()
	return m
}

func eachHost(things []*system.Thing, visit func(*system.Thing, *tables.Host)) {
	for _, it := range things {
		if names := tables.Entry(tables.NetworkOf(it.TypeName).Hosts, it.TypeName); names != nil {
			visit(it, names)
		}
	}
}

// findRoutes finds the routes of each subnet, and the networks that are peered, be it through one hub.
func (m *Model) findRoutes() {
	type spoke struct{ network, attachment *system.Thing }
	hubs := map[*system.Thing][]spoke{}
	join := func(a, b *system.Thing, through ...*system.Thing) {
		m.peerings[[2]*system.Thing{a, b}] = through
		m.peerings[[2]*system.Thing{b, a}] = through
	}
	for _, r := range m.system.Relations {
		for _, start := range r.Starts {
			if r.Kind == "route" {
				m.routes[start.To] = append(m.routes[start.To], r)
			}
			for _, end := range r.Ends {
				switch {
				case r.Kind != "peering" || end.To.Is != tables.Network:
				case start.To.Is == tables.Network:
					join(start.To, end.To, r.Subject)
				default:
					for _, other := range hubs[start.To] {
						join(other.network, end.To, start.To, other.attachment, r.Subject)
					}
					hubs[start.To] = append(hubs[start.To], spoke{end.To, r.Subject})
				}
			}
		}
	}
}

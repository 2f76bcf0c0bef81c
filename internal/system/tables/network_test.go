package tables_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system/network"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A networkEntry checks the arguments that one entry names, which may lie in a nested block.
type networkEntry struct {
	checker
	key, each string
	types     []string
}

func (e networkEntry) references(all ...tables.Reference) {
	for _, reference := range all {
		path, argument := reference.Split()
		argument, _, _ = strings.Cut(argument, "[")
		types := e.types
		for _, step := range path.Steps() {
			for _, typ := range e.matchingIfAny(step.Reader) {
				if !network.Concerns(typ) {
					e.Errorf("%s leads through %s, whose changes are passed over", e.key, typ)
				}
			}
		}
		if path != "" {
			types = e.path(e.key, types, path)
		}
		isInBlock := e.each != "" && slices.ContainsFunc(types, func(typ string) bool { return e.field(typ, e.each+"."+argument) != nil })
		if argument != "" && !isInBlock {
			e.argument(e.key, types, argument, false)
		}
		if argument != "" && !isInBlock && tables.Of(e.types[0]).IsInert(argument) {
			e.Errorf("%s reads %s, which is listed as inert", e.key, argument)
		}
	}
}

func (c checker) matchingIfAny(key string) []string {
	if key == "" {
		return nil
	}
	return c.matching(key)
}

func (e networkEntry) conditions(all ...*tables.Condition) {
	for _, c := range all {
		if c != nil {
			e.references(slices.Concat(slices.Collect(maps.Keys(c.When)), slices.Collect(maps.Keys(c.Unless)))...)
		}
	}
}

func (e networkEntry) ports(p *tables.Ports) {
	if p.At != "" {
		e.types = e.path(e.key, e.types, p.At)
	}
	e.each = p.Each
	e.references(append([]tables.Reference{p.Protocol, p.From, p.To}, p.Ranges...)...)
}

func (e networkEntry) listener(l *tables.Listener) {
	e.conditions(&l.Condition)
	for _, p := range l.Listens {
		e.ports(p)
	}
}

func (c checker) network(table *tables.NetworkTable) {
	if table == nil {
		return
	}
	entry := func(key, each string) networkEntry { return networkEntry{c, key, each, c.matching(key)} }
	for _, key := range []string{table.Groups, table.DefaultGroups, table.Defaults, table.Parts, table.Unmodelled} {
		c.matchingIfAny(key)
	}
	for key, ranges := range table.Ranges {
		entry(key, "").references(ranges...)
	}
	for key, h := range table.Hosts {
		e := entry(key, "")
		e.conditions(&h.Condition)
		e.references(slices.Concat(h.Subnets, h.Networks, h.Addresses, h.Groups, h.ElseGroups, h.Tags, h.Identities, h.Parts)...)
		for _, address := range h.Public {
			e.listener(&address.Listener)
			e.conditions(address.Open)
		}
		for _, l := range h.Unfiltered {
			e.listener(l)
		}
	}
	for _, endpoint := range table.Endpoints {
		e := entry(endpoint.On, endpoint.Each)
		e.listener(&endpoint.Listener)
		e.conditions(endpoint.Open, endpoint.Closed, endpoint.Deny)
		for _, pair := range endpoint.Allowed {
			path, _ := pair[0].Split()
			e.references(pair[0])
			for _, last := range pair[1:] {
				e.references(tables.Reference(path) + " " + last)
			}
		}
	}
	for _, r := range table.Rules {
		e := entry(r.On, r.Each)
		e.ports(&r.Ports)
		e.conditions(&r.Condition, r.Egress, r.Deny, r.Skip)
		e.references(r.Of, r.Priority)
		for _, p := range []*tables.Peers{r.Peers, r.Source, r.Destination, r.Target} {
			if p != nil {
				e.references(slices.Concat(p.Ranges, p.Groups, p.Tags, p.Identities, []tables.Reference{p.Self})...)
			}
		}
	}
}

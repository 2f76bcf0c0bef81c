package system

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// The names of the arguments that put a resource in a box.
var (
	subnetArgument  = argumentsLike(`(^|\.)subnet(work)?s?(\.name|\.id)?$|(^|[._])subnet(work)?_ids?$`)
	networkArgument = argumentsLike(`(^|\.)(vpc_id|vpc_uuid|vcn_id|network|network_id|virtual_network_name|virtual_network_id)$`)
	scopeArgument   = argumentsLike(`^(project|project_id|resource_group_name)$`)
)

// PlaceRole returns the kind of box that an argument names, or Card for none.
func (it *Thing) PlaceRole(argument string) (role tables.Role) {
	table := tables.For(it.TypeName)
	switch {
	case freeForm(argument):
	case subnetArgument(argument):
		role = tables.Subnet
	case networkArgument(argument):
		role = tables.Network
	case table != nil && scopeArgument(argument):
		role = tables.Scope
	case table != nil:
		role = table.Places[argument[strings.LastIndex(argument, ".")+1:]]
	}
	if role == tables.Parent {
		role = map[tables.Role]tables.Role{tables.Subnet: tables.Network, tables.Network: tables.Scope, tables.Card: tables.Scope, tables.Cluster: tables.Scope}[it.Is]
	}
	if it.IsBox() && Depth(role) >= Depth(it.Is) {
		return tables.Card
	}
	return role
}

// Places returns the boxes that a thing's own arguments name.
func (it *Thing) Places() (boxes []*Thing) {
	for _, l := range it.Links {
		role := l.From.PlaceRole(l.Argument)
		if l.Explained || role == tables.Card || !l.To.IsBox() {
			continue
		}
		if Depth(l.To.Is) <= Depth(role) {
			boxes = append(boxes, l.To)
		} else {
			boxes = append(boxes, l.To.Places()...) // as in vpc_id = data.aws_subnet.a.vpc_id
		}
	}
	return boxes
}

// Network returns the network that a subnet is in, or nil.
func (it *Thing) Network() *Thing {
	for _, box := range it.Places() {
		if box.Is == tables.Network {
			return box
		}
	}
	return nil
}

// Subnets returns those of a network.
func (it *Thing) Subnets() (subnets []*Thing) {
	for _, l := range it.Readers {
		if l.From.Is == tables.Subnet && !slices.Contains(subnets, l.From) {
			subnets = append(subnets, l.From)
		}
	}
	return subnets
}

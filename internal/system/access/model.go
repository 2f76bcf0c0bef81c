// Package access says who can reach or use what, and what a change does to that.
// It joins the answers of packages network and permission, and detaches them
// from the evaluations that they were made of.
package access

import (
	"slices"

	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/network"
	"github.com/refgraph/refgraph/internal/system/permission"
)

// A Model is what a system allows.
type Model struct {
	network    *network.Model
	permission *permission.Model
}

// Of returns the model of a system.
func Of(s *system.System) *Model { return &Model{network: network.Of(s), permission: permission.Of(s)} }

// Accesses returns all that is allowed.
func (m *Model) Accesses() (all system.Accesses) {
	for _, part := range []system.Accesses{m.network.Accesses(), m.permission.Accesses()} {
		all.Entries = slices.Concat(all.Entries, part.Entries)
		all.Unknowns = slices.Concat(all.Unknowns, part.Unknowns)
	}
	return all
}

func compare(base, head *Model, key system.Key) (all system.AccessChange) {
	for _, part := range []system.AccessChange{network.Compare(base.network, head.network, key), permission.Compare(base.permission, head.permission, key)} {
		all.Gained = slices.Concat(all.Gained, part.Gained)
		all.Lost = slices.Concat(all.Lost, part.Lost)
		all.Unknowns = slices.Concat(all.Unknowns, part.Unknowns)
	}
	return all
}

// concerns reports whether an instance of a type may bear on the answer.
func concerns(typ string) bool { return network.Concerns(typ) || permission.Concerns(typ) }

// includes reports whether an entry is for a thing: by name, or by a pattern or a scope that takes it in.
func (m *Model) includes(a *system.Access, it *system.Thing) bool {
	return a.To.Thing == it || m.permission.Includes(a, it)
}

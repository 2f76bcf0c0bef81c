// Package permission says who the configuration lets call what, in AWS, Google Cloud and Azure.
//
// A request has a principal, an action and a resource, and meets some conditions.
// A box is the requests that fit a pattern for each of the three and some
// conditions. A rule is a box less other rules, which is enough for NotAction, for
// a Deny, and for what the other revision allows. So one subtraction gives both
// what is allowed and what a change gains.
//
// Each cloud's code reads its resources, as package tables describes them, into rules.
// It weighs no organisation policy, permissions boundary or session policy.
package permission

import (
	"slices"

	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A Model is the permissions of one system. It is not safe for concurrent use.
type Model struct {
	system *system.System

	answer  *system.Accesses
	reader  *reader
	entries map[*system.Access][]*rule
}

// Of returns the permissions of a system, which are read when they are asked for.
func Of(s *system.System) *Model { return &Model{system: s} }

// Accesses returns all that the system's policies allow, in a fixed order.
func (m *Model) Accesses() system.Accesses {
	if m.answer == nil {
		m.reader = read(m.system, newSymbols(), func(it *system.Thing) string { return it.RootName() + ":" + it.Address })
		m.answer = &system.Accesses{Unknowns: unknownsOf(m.reader.unread)}
		m.answer.Entries, m.entries = m.reader.entries(m.reader.allowed)
	}
	return *m.answer
}

// Includes reports whether one of the model's entries is to a pattern or a scope that takes in a thing.
func (m *Model) Includes(entry *system.Access, it *system.Thing) bool {
	if len(m.entries[entry]) == 0 || it.Instance == nil {
		return false
	}
	c := m.reader.cloudOf(it)
	return slices.ContainsFunc(m.entries[entry], func(r *rule) bool {
		own := m.reader.cloudOf(r.via[0])
		if r.via[0].IsModule() {
			own = m.reader.clouds["aws"]
		}
		return c != nil && own == c && c.takesIn(r, it)
	})
}

// Concerns reports whether a change to an instance of a type may change the answer.
func Concerns(resourceType string) bool { return concerns(resourceType) }

var concerns = memo.Func(func(typ string) bool {
	return slices.ContainsFunc(tables.PermissionsOf(typ).Types(), func(patterns string) bool {
		return patterns != "" && (tables.Matches(patterns, typ) || tables.Matches(patterns, system.Unversioned(typ)))
	})
})

package permission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/system"
)

// A pattern is some principals, some actions or some resources.
type pattern struct {
	// name is a glob, spelt alike however the policy writes it. With below it is the whole.
	name string
	// below is a glob for the path below a resource.
	below string
	// place is a glob for the region and the account. It is empty for the configuration's own.
	place string

	// thing is the one that it names, if any, and key tells that from others in either revision.
	thing *system.Thing
	key   string
	// inside holds the ids of what a resource lies in, and includes globs for what a role has.
	inside, includes []string
	breadth          breadth

	shown, shownBelow string
	// value is as written, where it names no thing.
	value cty.Value
}

// A breadth says how much a pattern for actions or resources is.
type breadth uint8

const (
	narrow       breadth = iota
	wholeService         // all of a service's actions, or all of its resources
	everything           // every action, or an administrator's role
)

// every returns the pattern that covers all others.
func every() *pattern { return &pattern{name: "*", shown: "*", breadth: everything} }

func (p *pattern) isEvery() bool { return p.name == "*" && p.place == "" }

// id is equal for patterns that name the same, whatever their paths.
func (p *pattern) id() string { return cmp.Or(p.key, p.name) }

func (p *pattern) whole() string { return p.name + p.below }

func (p *pattern) covers(q *pattern) bool {
	switch {
	case p == q || p.isEvery():
		return true
	case p.below == "" && (slices.Contains(q.inside, p.id()) || slices.Contains(q.inside, p.name)):
		return true
	case slices.ContainsFunc(p.includes, func(glob string) bool { return globCovers(glob, q.name) }):
		return true
	case !placeCovers(p.place, q.place):
		return false
	case p.key != "" && q.key != "":
		return p.key == q.key && pathCovers(p.below, q.below)
	}
	return globCovers(p.whole(), q.whole()) || p.name == q.name && pathCovers(p.below, q.below)
}

// part starts a path of which the resource itself is the whole, as a namespace is of a cluster.
const part = "\x00p"

func pathCovers(outer, inner string) bool {
	return outer == "" && strings.HasPrefix(inner, part) || globCovers(outer, inner)
}

// placeCovers takes the configuration's own account to be any one that is written.
func placeCovers(outer, inner string) bool {
	if outer == "" {
		_, account, _ := strings.Cut(inner, ":")
		return !hasWildcard(account)
	}
	return inner == "" || globCovers(outer, inner)
}

// meets reports whether something may fit both.
func (p *pattern) meets(q *pattern) bool {
	switch {
	case p.covers(q) || q.covers(p):
		return true
	case p.place != "" && q.place != "" && !globsMeet(anyForUnknown(p.place), anyForUnknown(q.place)):
		return false
	case p.key != "" && q.key != "":
		return p.key == q.key && globsMeet(anyForUnknown(p.below), anyForUnknown(q.below))
	}
	return globsMeet(p.mayBe(), q.mayBe())
}

// mayBe returns a glob for all that it may name. The name that a provider makes up is like no other.
func (p *pattern) mayBe() string {
	if p.key != "" {
		return p.name + anyForUnknown(p.below)
	}
	return anyForUnknown(p.whole())
}

func (p *pattern) party() system.Party {
	if p.thing != nil && !p.thing.IsModule() {
		return p.thing.Party()
	}
	return system.Party{Thing: p.thing, Name: p.shown}
}

// written returns a resource with its path.
func (p *pattern) written() string { return p.party().Name + p.shownBelow }

// at returns the pattern for a path below a resource.
func (p *pattern) at(below text) *pattern {
	q := *p
	q.below = below.spelt
	q.shownBelow = below.shown
	return &q
}

// A set is what fits all of some patterns, of which none covers another. It has one, unless globs cross.
type set []*pattern

func (s set) covers(other set) bool {
	for _, p := range s {
		if !slices.ContainsFunc(other, p.covers) {
			return false
		}
	}
	return true
}

func (s set) meets(other set) bool {
	for _, p := range s {
		for _, q := range other {
			if !p.meets(q) {
				return false
			}
		}
	}
	return true
}

func (s set) meet(other set) set {
	for _, q := range other {
		if !(set{q}).covers(s) {
			s = append(slices.DeleteFunc(slices.Clone(s), func(p *pattern) bool { return p.covers(q) }), q)
		}
	}
	// What names a thing says most.
	if i := slices.IndexFunc(s, func(p *pattern) bool { return p.thing != nil }); i > 0 {
		return slices.Concat(s[i:], s[:i])
	}
	return s
}

func (s set) breadth() breadth {
	return slices.MinFunc(s, func(p, q *pattern) int { return cmp.Compare(p.breadth, q.breadth) }).breadth
}

func (p *pattern) isPart() bool { return strings.HasPrefix(p.below, part) }

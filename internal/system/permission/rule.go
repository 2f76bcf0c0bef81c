package permission

import (
	"slices"

	"github.com/refgraph/refgraph/internal/system"
)

// A box is the requests that fit three sets and meet some conditions.
type box struct {
	from, action, to set
	when             conditions
}

func (b *box) covers(other *box) bool { return b.spans(other) && other.when.imply(b.when) }

// spans is covers but for the conditions.
func (b *box) spans(other *box) bool {
	return b.action.covers(other.action) && b.to.covers(other.to) && b.from.covers(other.from)
}

// meets reports whether a request may be in both.
func (b *box) meets(other *box) bool {
	return b.action.meets(other.action) && b.to.meets(other.to) && b.from.meets(other.from) && !b.when.exclude(other.when)
}

func (b *box) meet(other *box) box {
	return box{b.from.meet(other.from), b.action.meet(other.action), b.to.meet(other.to), b.when.and(other.when...)}
}

// A rule is the requests of a box that are in none of some other rules.
type rule struct {
	box
	except []*rule
	kind   kind
	// via holds what it rests on, the deciding one first. It is empty for a statement's own exceptions.
	via []*system.Thing
	// runAs, if set, holds the only things running as its principal that it is for.
	runAs []*system.Thing
}

// A kind says what a rule was written as.
type kind uint8

const (
	allow kind = iota
	deny
	notAction
	notResource
	notPrincipal
)

// without returns rules for the requests of r that are in none of some others.
// Those that take only a part of a box stay as its exceptions.
func (r *rule) without(others []*rule) []*rule {
	if slices.ContainsFunc(others, func(other *rule) bool { return len(other.except) == 0 && other.covers(&r.box) }) {
		return nil // as for every rule that a change leaves alone
	}
	return r.remains(r.box, slices.Concat(r.except, others))
}

func (r *rule) remains(b box, others []*rule) (pieces []*rule) {
	var meeting []*rule
	var widest *rule
	var gaps []*rule
	for _, other := range others {
		if !other.meets(&b) || slices.Contains(meeting, other) {
			continue
		}
		// One of its own exceptions may leave nothing of it here.
		within := slices.DeleteFunc(slices.Clone(other.except), func(e *rule) bool { return !e.meets(&b) })
		if slices.ContainsFunc(within, func(e *rule) bool { return len(e.except) == 0 && e.covers(&b) }) {
			continue
		}
		meeting = append(meeting, other)
		if other.covers(&b) && (widest == nil || len(within) < len(gaps)) {
			widest = other
			gaps = within
		}
		if widest != nil && len(gaps) == 0 {
			return nil
		}
	}
	if widest == nil {
		return r.byChoice(b, meeting)
	}
	rest := slices.DeleteFunc(meeting, func(other *rule) bool { return other == widest })
	for _, gap := range gaps {
		pieces = append(pieces, r.remains(b.meet(&gap.box), slices.Concat(rest, gap.except))...)
	}
	return pieces
}

// byChoice is remains where no rule covers the box, but some may cover it for some of a condition's values.
func (r *rule) byChoice(b box, others []*rule) (pieces []*rule) {
	for i, c := range b.when {
		if !c.isChoice() {
			continue
		}
		with := func(values ...text) box {
			narrower := b
			narrower.when = slices.Clone(b.when)
			narrower.when[i] = c.withValues(values)
			return narrower
		}
		var untouched []text
		for _, value := range c.values {
			one := with(value)
			if slices.ContainsFunc(others, func(other *rule) bool { return other.spans(&one) && other.asksFor(one.when[i], c) }) {
				pieces = append(pieces, r.remains(one, others)...)
			} else {
				untouched = append(untouched, value)
			}
		}
		switch len(untouched) {
		case len(c.values):
			continue
		case 0:
			return pieces
		}
		return append(pieces, r.remains(with(untouched...), others)...)
	}
	piece := *r
	piece.box = b
	piece.except = others
	return []*rule{&piece}
}

// asksFor reports whether a rule has a condition that one value of a choice meets, and not all.
func (r *rule) asksFor(one, choice *condition) bool {
	return slices.ContainsFunc(r.when, func(c *condition) bool { return one.implies(c) && !choice.implies(c) })
}

// isFromAnyone reports whether its principal is a wildcard that nothing ties.
func (r *rule) isFromAnyone() bool { return r.from[0].isEvery() && !r.when.tie() }

func (r *rule) isPrivileged() bool {
	actions := r.action.breadth()
	if slices.ContainsFunc(r.except, func(e *rule) bool { return e.kind == notAction }) {
		actions = min(actions, wholeService)
	}
	isPart := slices.ContainsFunc(r.to, func(p *pattern) bool { return p.isPart() })
	return actions == everything && !isPart || actions == wholeService && r.to.breadth() > narrow
}

package permission

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/system"
	words "github.com/refgraph/refgraph/internal/text"
)

// Compare returns what the head allows and the base did not, and the reverse.
// The things of a gain are the head's, and those of a loss the base's.
func Compare(base, head *Model, key system.Key) system.AccessChange {
	d := differenceOf(base, head, key)
	named := slices.Concat(unknownsOf(d.after.ownUnread), d.denies)
	inHead := map[[2]string]bool{}
	for _, u := range named {
		inHead[[2]string{string(u.Kind), u.Name}] = true
	}
	for _, u := range unknownsOf(d.before.ownUnread) {
		if u.InBase = true; !inHead[[2]string{string(u.Kind), u.Name}] {
			named = append(named, u)
		}
	}
	return system.AccessChange{Gained: d.after.describeChange(d.gained, "it had"), Lost: d.before.describeChange(d.lost, "it keeps"), Unknowns: distinct(named)}
}

// A difference is what each of two revisions alone allows.
type difference struct {
	before, after *side
	gained, lost  []*rule
	// denies names the head's that take something only under their conditions, which is no loss.
	denies []system.Unknown
}

func differenceOf(base, head *Model, key system.Key) difference {
	shared := newSymbols()
	d := difference{before: sideOf(read(base.system, shared, key)), after: sideOf(read(head.system, shared, key))}
	d.before.findOwnUnread(d.after)
	d.after.findOwnUnread(d.before)
	d.gained = d.after.beyond(d.before)
	for _, piece := range d.before.beyond(d.after) {
		mayBeKept := slices.ContainsFunc(d.after.unreadFor(piece), func(u *unread) bool { return u.isWhole })
		if denying := d.after.denyThatMayTake(piece, d.before); denying != nil {
			d.denies = append(d.denies, unknownAbout(denying.via[0], unknowns.Unsupported, "What a Deny in %s takes away depends on its condition", "Check that no request that is needed meets it."))
		} else if !mayBeKept {
			d.lost = append(d.lost, piece)
		}
	}
	return d
}

// A side is one revision's rules.
type side struct {
	*reader
	index  *index
	things map[string]*system.Thing // by key
	// ownUnread holds what is not known of it and is not the same in the other, also by holder.
	ownUnread []*unread
	byHolder  map[string][]*unread
	// origins holds the rule of allowed that each piece of a change is from.
	origins map[*rule]*rule
}

func sideOf(r *reader) *side {
	s := &side{reader: r, index: indexOf(r.allowed), things: map[string]*system.Thing{}, byHolder: map[string][]*unread{}, origins: map[*rule]*rule{}}
	for _, it := range r.system.Resources {
		s.things[r.keyOf(it)] = it
	}
	return s
}

func (s *side) findOwnUnread(other *side) {
	inOther := map[[2]string]bool{}
	for _, u := range other.unread {
		inOther[[2]string{u.holder, u.spelt}] = true
	}
	for _, u := range s.unread {
		if !inOther[[2]string{u.holder, u.spelt}] {
			s.ownUnread = append(s.ownUnread, u)
			s.byHolder[u.holder] = append(s.byHolder[u.holder], u)
		}
	}
}

// unreadFor returns what only this side has, is not known, and may hold a rule.
func (s *side) unreadFor(r *rule) []*unread {
	return slices.Concat(s.byHolder[r.from[0].id()], s.byHolder[r.to[0].id()])
}

// beyond returns what this side allows and the other does not.
func (s *side) beyond(other *side) (pieces []*rule) {
	add := func(grant *rule, had []*rule, runAs []*system.Thing) {
		for _, piece := range grant.without(had) {
			if !s.adopt(piece, grant, other) {
				continue
			}
			piece.runAs = runAs
			piece.when = piece.when.and(other.doubtsOf(piece)...)
			s.origins[piece] = grant
			pieces = append(pieces, piece)
		}
	}
	for _, grant := range s.allowed {
		add(grant, other.index.near(grant), nil)
	}
	for _, it := range s.system.Resources {
		s.asAnother(it, other, add)
	}
	return pieces
}

// asAnother gives add each rule of an identity that a thing runs as on this side only, with what it can do on the other.
func (s *side) asAnother(it *system.Thing, other *side, add func(grant *rule, had []*rule, runAs []*system.Thing)) {
	if len(s.identities[it]) == 0 {
		return
	}
	counterpart := other.things[s.keyOf(it)]
	for _, identity := range s.identities[it] {
		if counterpart == nil || !slices.Contains(s.runners[identity.id()], it) || slices.ContainsFunc(other.identities[counterpart], identity.covers) {
			continue
		}
		var had []*rule
		for _, former := range other.identities[counterpart] {
			for _, r := range other.index.byFrom[former.id()] {
				had = append(had, r.forPrincipal(identity))
			}
		}
		for _, grant := range s.index.byFrom[identity.id()] {
			// What the identity has on this side only is listed anyway.
			if len(grant.without(other.index.near(grant))) == 0 {
				add(grant, had, []*system.Thing{it})
			}
		}
	}
}

// forPrincipal returns a rule of one principal as another's.
func (r *rule) forPrincipal(p *pattern) *rule {
	copied := *r
	copied.except = nil
	if !r.from[0].isEvery() {
		copied.from = set{p}
	}
	for _, e := range r.except {
		copied.except = append(copied.except, e.forPrincipal(p))
	}
	return &copied
}

// adopt gives a piece this side's things where the other's exceptions have narrowed
// it to theirs. It reports false for a resource that only one side has.
func (s *side) adopt(piece, grant *rule, other *side) bool {
	if to := piece.to[0]; to.key != grant.to[0].key && to.key != "" && other.things[to.key] == nil {
		return false
	}
	for _, part := range []*set{&piece.from, &piece.to} {
		p := *(*part)[0]
		if p.key == "" {
			continue
		}
		if p.thing = s.things[p.key]; p.thing == nil {
			return false
		}
		*part = append(set{&p}, (*part)[1:]...)
	}
	return true
}

// doubtsOf returns the unknowns under which this side has a piece of the other's after all.
func (s *side) doubtsOf(piece *rule) (doubts conditions) {
	for _, e := range piece.except {
		if e.kind == allow && e.spans(&piece.box) && piece.when.imply(e.when.known()) {
			doubts = append(doubts, e.when.unknown()...)
		}
	}
	for _, u := range s.unreadFor(piece) {
		doubts = append(doubts, &condition{key: u.spelt, unknowns: u.unknowns})
	}
	return doubts
}

// denyThatMayTake returns a Deny with a condition that is all that takes a piece of the other side, or nil.
func (s *side) denyThatMayTake(piece *rule, other *side) *rule {
	grant := other.origins[piece]
	for _, r := range s.index.near(piece) {
		if !r.spans(&piece.box) || !grant.when.imply(r.when) {
			continue
		}
		for _, e := range r.except {
			if e.kind == deny && e.covers(&piece.box) && !grant.when.imply(e.when.known()) {
				return e
			}
		}
	}
	return nil
}

// describeChange returns the entries of some pieces. Each says, after some words, which part of it is on the other side too.
func (s *side) describeChange(pieces []*rule, start string) []*system.Access {
	entries, of := s.entries(pieces)
	for _, entry := range entries {
		var shared []string
		for _, piece := range of[entry] {
			for _, e := range piece.except {
				isAlike := e.from[0].id() == piece.from[0].id() && e.action.covers(piece.action)
				if e.kind == allow && isAlike && (piece.to.covers(e.to) || e.to.covers(piece.to)) {
					shared = append(shared, piece.partIn(e))
				}
			}
		}
		slices.Sort(shared)
		if shared = slices.DeleteFunc(slices.Compact(shared), func(part string) bool { return part == "" }); len(shared) > 0 {
			entry.Conditions = append(entry.Conditions, start+" "+words.Some(shared, 3, "; "))
		}
	}
	return entries
}

// partIn words the part of a rule that another allows, or returns "" where only an unknown tells them apart.
func (r *rule) partIn(other *rule) string {
	var limits []string
	switch to := other.to[0]; {
	case other.to.covers(r.to):
	case to.id() != r.to[0].id():
		limits = append(limits, "on "+to.written())
	case to.place != r.to[0].place:
		limits = append(limits, "on "+to.shown+to.shownBelow)
	default:
		limits = append(limits, "on "+strings.TrimSpace(to.shownBelow))
	}
	for _, c := range other.when.known() {
		if !r.when.imply(conditions{c}) {
			limits = append(limits, c.String())
		}
	}
	if len(limits) == 0 {
		return ""
	}
	return strings.Join(append([]string{r.action[0].shown}, limits...), " ")
}

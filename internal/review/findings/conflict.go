package findings

import (
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/system/claims"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// A clash is a claim that the change makes, and another that cannot stand beside it.
type clash struct{ new, other *claims.Claim }

// claimed is a plan's claims on the things that its changed instances claim.
type claimed struct {
	base, head claims.Index
	// new holds those of the head that the base did not make.
	new      []*claims.Claim
	previous map[string]addrs.Object // by the address in the head
}

func claimedBy(p *plan.Plan) *claimed {
	c := &claimed{previous: map[string]addrs.Object{}}
	things := claims.Things{}
	for _, change := range p.Changes {
		if change.Previous != nil {
			c.previous[change.Address.String()] = *change.Previous
		}
		before := claims.IndexOf(claims.Of(change.Before, nil))
		for _, claim := range claims.Of(change.After, nil) {
			if len(before.Like(claim)) == 0 {
				things[claim.Thing] = true
			}
		}
	}
	if len(things) == 0 {
		return c
	}
	all := slices.DeleteFunc(claims.In(p.Head, things), func(claim *claims.Claim) bool { return !claim.Certain })
	c.head = claims.IndexOf(all)
	c.base = claims.IndexOf(claims.In(p.Base, things))
	for _, claim := range all {
		before := c.base.Like(claim)
		if len(c.head.Like(claim)) > len(before) && !slices.ContainsFunc(before, c.heldBefore(claim)) {
			c.new = append(c.new, claim)
		}
	}
	return c
}

// heldBefore returns a test for the base's claims by the instance that holds one in the head.
func (c *claimed) heldBefore(claim *claims.Claim) func(*claims.Claim) bool {
	holder, moved := c.previous[claim.Holder.String()]
	if !moved {
		holder = claim.Holder
	}
	return func(old *claims.Claim) bool { return old.Thing == claim.Thing && old.Holder.Compare(holder) == 0 }
}

// had reports whether two holders clashed already, be it under another key.
func (c *claimed) had(x clash) bool {
	isNew, isOther := c.heldBefore(x.new), c.heldBefore(x.other)
	for _, sharing := range c.base {
		for _, old := range sharing {
			if isNew(old) && slices.ContainsFunc(c.base.Clashing(old), isOther) {
				return true
			}
		}
	}
	return false
}

// clashes reports the instances of one plan that will claim the same.
func clashes(p *pass) []*Finding {
	c := claimedBy(p.Plan.Result)
	var found []clash
	// Of two new ones, the later is blamed.
	isToCome := map[*claims.Claim]bool{}
	for _, claim := range c.new {
		isToCome[claim] = true
	}
	for _, claim := range c.new {
		delete(isToCome, claim)
		for _, other := range c.head.Clashing(claim) {
			x := clash{claim, other}
			if isToCome[other] || c.had(x) {
				continue
			}
			found = append(found, x)
			if !other.Part {
				break // one rival is enough to name
			}
		}
	}
	return describeClashes(p.Places, found, text.Sentence{})
}

// describeClashes returns one finding for all that clash with one resource. Where says where the other claims are.
func describeClashes(places change.Places, all []clash, where text.Sentence) (found []*Finding) {
	for _, group := range Grouped(all, clash.cause) {
		x := group[0]
		mine := holders(group, func(x clash) *claims.Claim { return x.new })
		theirs := holders(group, func(x clash) *claims.Claim { return x.other }).Then(where)
		both := mine.Then(text.Sentencef(" and ")).Then(theirs)
		f := &Finding{Kind: Conflict, Object: x.new.Holder.Unkeyed(), Location: places.At(x.new.Range, false)}
		switch thing := x.new.Thing; {
		case thing.Section == tables.Names:
			f.Summary = both.Then(text.Sentencef(" have the same %s", nameOf(x.new)))
			f.Advice = text.Sentencef("Only one can exist, so the apply fails or both manage one object. Change it in one, or remove one.")
		case thing.Section == tables.Ranges:
			f.Summary = both.Then(text.Sentencef(" overlap in one network"))
			f.Advice = text.Sentencef("The apply fails. Choose a range that is free.")
		case !x.new.Part && !x.other.Part:
			f.Summary = both.Then(text.Sentencef(" each set " + thing.Words + " as a whole"))
			f.Advice = text.Sentencef("Each apply undoes the other's. Merge them into one.")
		default:
			f.Summary, f.Advice = describeUndoing(x, mine, theirs)
		}
		found = append(found, f)
	}
	return found
}

func describeUndoing(x clash, mine, theirs text.Sentence) (summary, advice text.Sentence) {
	whole, wholes, parts := x.new, mine, theirs
	if x.new.Part {
		whole, wholes, parts = x.other, theirs, mine
	}
	summary = wholes.Then(text.Sentencef(" sets " + whole.Thing.Words + " as a whole, which undoes ")).Then(parts)
	if whole.Inline != "" {
		return summary, text.Sentencef("The plans never come to rest. Use either %s or resources of their own, not both.", whole.Inline)
	}
	return summary, text.Sentencef("The plans never come to rest. Put all in the one, or use only %s.", x.part().Holder.Type)
}

func (x clash) part() *claims.Claim {
	if x.new.Part {
		return x.new
	}
	return x.other
}

// cause is equal for clashes that one edit mends.
func (x clash) cause() string {
	switch {
	case x.new.Part:
		return x.new.Thing.Words + x.other.Holder.Unkeyed().String()
	case x.other.Part:
		return x.new.Thing.Words + x.new.Holder.Unkeyed().String()
	}
	return x.new.Holder.Unkeyed().String() + " " + x.other.Holder.Unkeyed().String()
}

// holders names those on one side of some clashes.
func holders(group []clash, side func(clash) *claims.Claim) text.Sentence {
	var all []addrs.Object
	for _, x := range group {
		all = append(all, side(x).Holder)
	}
	named := text.Sentencef("%s", all[0])
	if others := len(distinct(all)) - 1; others > 0 {
		return named.Then(text.Sentencef(" (and " + text.Count(others, "other") + ")"))
	}
	return named
}

// nameOf returns the argument that holds a claim's name.
func nameOf(c *claims.Claim) string {
	return c.ClaimOn.Key[len(c.ClaimOn.Key)-1]
}

// Grouped returns some things by a key, in the order in which each key first comes.
func Grouped[T any](all []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range all {
		id := key(item)
		if _, ok := index[id]; !ok {
			index[id] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[id]] = append(groups[index[id]], item)
	}
	return groups
}

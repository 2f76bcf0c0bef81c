package findings

import (
	"slices"

	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/system/claims"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// stillHeld reports what clashes only while a plan is applied, as the old holder has not yet let go.
func stillHeld(p *pass) []*Finding { return slices.Concat(keptNames(p), heldRanges(p)) }

// claimsIn returns those of a change's instance, before and after, in one section of the tables.
func claimsIn(c *plan.Change, section tables.Section) (before, after []*claims.Claim) {
	things := claims.Things{}
	for _, on := range tables.ClaimsOf(c.Address.Type) {
		things[on.Thing] = on.Thing.Section == section
	}
	return claims.Of(c.Before, things), claims.Of(c.After, things)
}

// keptName returns a claim that both the old and the new object of a replacement make, or nil.
func keptName(c *plan.Change) *claims.Claim {
	before, after := claimsIn(c, tables.Names)
	for _, claim := range after {
		if slices.ContainsFunc(before, claim.ClashesWith) {
			return claim
		}
	}
	return nil
}

func keptNames(p *pass) (found []*Finding) {
	for _, changes := range p.byObject(func(c *plan.Change) bool { return c.CreateBeforeDestroy && c.Certain && keptName(c) != nil }) {
		c := changes[0]
		name := nameOf(keptName(c))
		f := &Finding{Kind: Conflict, Object: c.Address.Unkeyed(), Location: p.At(c.After.Object.Range, false)}
		f.Summary = text.Sentencef("%s is created before it is destroyed, and keeps its %s", f.Object, name)
		f.Advice = text.Sentencef("The old one still holds it. Change %s too, or remove %s", name, "create_before_destroy").Then(whereSet(c))
		found = append(found, f)
	}
	return found
}

// whereSet ends a sentence about a replacement's create_before_destroy.
func whereSet(c *plan.Change) text.Sentence {
	if c.After.Object.CreateBeforeDestroy {
		return text.Sentencef(".")
	}
	return text.Sentencef(" from what depends on it.")
}

// heldRanges reports the subnets that take a range which the same plan frees, in no fixed order.
func heldRanges(p *pass) (found []*Finding) {
	var freed, taken []*claims.Claim
	changeOf := map[*claims.Claim]*plan.Change{}
	for _, c := range p.Plan.Result.Changes {
		before, after := claimsIn(c, tables.Ranges)
		if !letsGoOrTakes(c, before, after) {
			continue
		}
		freed = append(freed, before...)
		taken = append(taken, after...)
		for _, claim := range slices.Concat(before, after) {
			changeOf[claim] = c
		}
	}
	var races []clash
	held := claims.IndexOf(freed)
	for _, claim := range taken {
		for _, old := range held.Clashing(claim) {
			if isRace(changeOf[claim], changeOf[old]) && !stillClashes(claim, changeOf[claim], changeOf[old]) {
				races = append(races, clash{claim, old})
			}
		}
	}
	for _, group := range Grouped(races, func(x clash) string { return x.new.Holder.Unkeyed().String() }) {
		x := group[0]
		f := &Finding{Kind: Conflict, Object: x.new.Holder.Unkeyed(), Location: p.At(x.new.Range, false)}
		f.Summary = holders(group, func(x clash) *claims.Claim { return x.new }).Then(text.Sentencef(" takes addresses that the old %s still holds", x.other.Holder))
		f.Advice = text.Sentencef("Nothing frees them first, so the apply may fail. Free them in an earlier apply, or choose another range.")
		if c := changeOf[x.new]; c == changeOf[x.other] {
			f.Advice = text.Sentencef("The apply fails. Choose another range, or remove %s", "create_before_destroy").Then(whereSet(c))
		} else if x.new.IsLike(x.other) {
			f.Advice = text.Sentencef("Nothing frees them first, so the apply may fail. If it is the same subnet, add a moved block.")
		}
		found = append(found, f)
	}
	return found
}

// letsGoOrTakes reports whether a change surely ends or starts a hold on a range.
func letsGoOrTakes(c *plan.Change, before, after []*claims.Claim) bool {
	if c.Certain && c.Action != plan.Update && c.Action != plan.Move {
		return c.Action != plan.Forget
	}
	staysItself := c.Before != nil && c.After != nil && c.After.Certain
	return staysItself && !slices.EqualFunc(before, after, (*claims.Claim).IsLike)
}

// isRace reports whether one change can take something before another, or the same, has freed it.
func isRace(taker, giver *plan.Change) bool {
	switch {
	case giver.CreateBeforeDestroy && giver.Certain:
		return true
	case taker == giver:
		return false
	}
	return giver.After == nil || !plan.ComesAfter(taker.After, giver.After)
}

// stillClashes reports whether a claim clashes with another instance's even once the plan is applied.
func stillClashes(claim *claims.Claim, taker, giver *plan.Change) bool {
	_, after := claimsIn(giver, tables.Ranges)
	return taker != giver && slices.ContainsFunc(after, claim.ClashesWith)
}

package findings

import (
	"cmp"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// A partialMove is a resource or a call of which moved blocks take some instances to another, and leave the rest.
type partialMove struct {
	old     addrs.Object // without keys
	new     config.Declaration
	left    []addrs.Object
	certain bool
}

// forgottenMoves reports the instances that are deleted although their resource or call is moved.
func forgottenMoves(p *pass) (found []*Finding) {
	for _, m := range partialMoves(p) {
		f := aboutKeys(p, m.new)
		f.Object, f.Instances = m.old, m.left
		left := text.SomeOf(m.left, maxListed, ", ", addrs.Object.String)
		f.Summary = text.Sentencef("%s is moved to %s, but no moved block takes %s", m.old, m.new.Addr(), left)
		f.Advice = text.Sentencef("A plan destroys what is left behind.")
		if !m.certain {
			f.Advice = text.Sentencef("A plan may destroy what is left behind.")
		}
		if gained := gainedBy(p, m.new); len(gained) > 0 {
			f.trial = &moveTrial{old: m.old, new: m.new.Addr(), lost: m.left, gained: gained, inModule: true, byInstance: true}
		} else {
			f.Kind = Dropped
			f.Advice = f.Advice.Then(text.Sentencef(" ").Then(keepDropped))
		}
		found = append(found, f)
	}
	return found
}

// partialMoves sorts the deletions of what the head no longer declares by the outermost object that has a counterpart.
func partialMoves(p *pass) (all []*partialMove) {
	byObject, removals := map[string]*partialMove{}, removedBlocks(p)
	for _, c := range p.Plan.Actions {
		from := *cmp.Or(c.Previous, &c.Address)
		was, _ := p.Base.Tree().Find(from)
		if c.Action != plan.Delete || p.Match.Became[was].Object == nil || removalOf(p, was, removals) != nil {
			continue
		}
		part, new, ok := outermostMoved(p, from, c.Address)
		if !ok || plan.HasUnknownKey(part) {
			continue // the blocks may well take every key that there is
		}
		id := part.Unkeyed().String()
		if byObject[id] == nil {
			byObject[id] = &partialMove{old: part.Unkeyed(), new: new}
			all = append(all, byObject[id])
		}
		m := byObject[id]
		m.left = append(m.left, part)
		m.certain = m.certain || c.Certain
	}
	for _, m := range all {
		m.left = distinct(m.left)
	}
	return all
}

// outermostMoved returns the first step of an address that the head declares only
// under another name, and that declaration. The instance was at from in the base.
func outermostMoved(p *pass, from, address addrs.Object) (part addrs.Object, new config.Declaration, ok bool) {
	for above := min(len(from.Module), len(address.Module)); above >= 0; above-- {
		part = plan.CallAt(address, len(address.Module)-above)
		was, _ := p.Base.Tree().Find(plan.CallAt(from, len(from.Module)-above))
		_, stays := p.Head.Tree().Find(part)
		if new = p.Match.Became[was]; !stays && new.Object != nil {
			return part, new, true
		}
	}
	return part, new, false
}

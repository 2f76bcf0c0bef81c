package findings

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// A loss is the instances that a resource or a module call loses, while it stays itself.
type loss struct {
	config.Declaration // in the head
	lost               []addrs.Object
	certain            bool
	unknown            bool // in every case, the keys of one revision are
}

// lostKeys reports the objects that stay while instances of them do not.
// An instance that goes with an instance of a module is put down to that call.
func lostKeys(p *pass) (found []*Finding) {
	for _, l := range lostInstances(p) {
		f := aboutKeys(p, l.Declaration)
		if i := slices.IndexFunc(p.Found, f.hasSubjectOf); i >= 0 {
			p.Found[i].Instances = l.lost // they go with a shift
			continue
		}
		gained := gainedBy(p, l.Declaration)
		d, _ := p.Head.Tree().Find(l.Addr())
		before := p.Match.Was[d]
		otherType := before.Object != nil && syntaxdiff.Expansion(before.Object) != syntaxdiff.Expansion(l.Object)
		switch {
		case !l.unknown:
			f.Instances = l.lost
			gained = withoutMaybeKept(gained, p.planned(l.Addr(), plan.Delete))
			if l.describe(f, gained) {
				f.trial = &moveTrial{old: l.Addr(), new: l.Addr(), lost: l.lost, gained: gained, inModule: otherType}
			}
		case otherType && (before.ForEach != nil || l.ForEach != nil) && !hasKeyedMove(l.Declaration):
			how := func(o *config.Object) string { return cmp.Or(syntaxdiff.Expansion(o), "a single instance") }
			f.Summary = text.Sentencef("%s goes from "+how(before.Object)+" to "+how(l.Object), l.Name)
			f.Advice = text.Sentencef("Its instances get other keys, which depend on values that refgraph lacks. Add a moved block for each, or a plan destroys them.")
		case !slices.ContainsFunc(p.planned(l.Addr(), plan.Create), l.mayRemain):
			f.Kind, f.Summary = Dropped, text.Sentencef("%s may lose instances", l.Name)
			f.Advice = text.Sentencef("Its old keys are not known. Compare the new ones with what %s prints.", "state list")
		default:
			continue
		}
		found = append(found, f)
	}
	return found
}

// mayRemain reports whether a possible creation may only be a lost instance that stays, as its key is not known.
func (l *loss) mayRemain(created addrs.Object) bool {
	return created.Key == addrs.AnyKey{} || slices.ContainsFunc(l.lost, func(o addrs.Object) bool { return o.Compare(created) == 0 })
}

// withoutMaybeKept leaves out the instances that are deleted too, which only says that they may be new.
func withoutMaybeKept(gained, deleted []addrs.Object) []addrs.Object {
	return slices.DeleteFunc(gained, func(o addrs.Object) bool {
		_, isDeleted := slices.BinarySearchFunc(deleted, o, addrs.Object.Compare)
		return isDeleted
	})
}

func aboutKeys(p *pass, d config.Declaration) *Finding {
	at := d.Range
	if d.Expansion() != nil {
		at = d.Expansion().Range()
	}
	return &Finding{Kind: Rekeyed, Object: d.Addr(), Location: p.At(at, false)}
}

// describe goes by the first instance of the module, and reports whether keys are gained there.
func (l *loss) describe(f *Finding, gained []addrs.Object) bool {
	module := l.lost[0].Module
	keysIn := func(instances []addrs.Object) (keys []addrs.InstanceKey) {
		for _, o := range instances {
			if o.Module.Compare(module) == 0 {
				keys = append(keys, o.Key)
			}
		}
		return keys
	}
	lost, new, loses, gains := keysIn(l.lost), keysIn(gained), "%s may lose ", " and gain "
	if l.certain {
		loses, gains = "%s loses ", " and gains "
	}
	f.Summary = text.Sentencef(loses, l.Name).Then(keyList(lost))
	if len(new) == 0 {
		f.Kind = Dropped
		f.Advice = keepDropped
	} else {
		f.Summary = f.Summary.Then(text.Sentencef(gains)).Then(keyList(new))
		f.Advice = text.Sentencef("A plan destroys the old and creates the new.")
		if l.Call != nil && len(lost) == 1 && (lost[0] == nil && new[0] == addrs.IntKey(0) || lost[0] == addrs.IntKey(0) && new[0] == nil) {
			f.Advice = text.Sentencef("OpenTofu moves a module to and from index 0 by itself, but Terraform destroys the old and creates the new.")
		}
	}
	if module.Compare(l.Tree.Addr) != 0 {
		f.Summary = f.Summary.Then(text.Sentencef(" in %s", module))
	}
	if others := len(l.lost) - len(lost); others > 0 {
		f.Summary = f.Summary.Then(text.Sentencef(", and " + strconv.Itoa(others) + " in other instances of the module"))
	}
	return len(new) > 0
}

// keepDropped is the advice for instances that go, since a removed block cannot name one.
var keepDropped = text.Sentencef("To keep what goes and stop managing it, run %s before the apply.", "state rm")

// maxListed is how many keys or arguments a finding spells out.
const maxListed = 8

func keyList(keys []addrs.InstanceKey) text.Sentence {
	if keys[0] == nil {
		return text.Sentencef("its only instance")
	}
	return text.Sentencef("%s", text.SomeOf(keys, maxListed, ", ", addrs.InstanceKey.String))
}

// lostInstances sorts the deletions of what the head still declares by the outermost key that is gone.
func lostInstances(p *pass) (all []*loss) {
	byObject, seen, keys := map[config.Declaration]*loss{}, map[string]bool{}, headKeys{}
	for _, c := range p.Plan.Actions {
		if _, stays := p.Plan.Head.Tree().Find(c.Address); c.Action != plan.Delete || !stays {
			continue
		}
		d, level, known := keys.outermostMissing(p.Plan.Head.Tree(), p.Plan.Result.Head.Root, c.Address)
		part := plan.CallAt(c.Address, level)
		if byObject[d] == nil {
			byObject[d] = &loss{Declaration: d, unknown: true}
			all = append(all, byObject[d])
		}
		l := byObject[d]
		l.certain, l.unknown = l.certain || c.Certain, l.unknown && (!known || part.Key == addrs.AnyKey{})
		if !seen[part.String()] {
			seen[part.String()], l.lost = true, append(l.lost, part)
		}
	}
	return all
}

// headKeys holds the keys of the objects that have been asked about.
type headKeys map[*eval.Instances]map[addrs.InstanceKey]bool

// outermostMissing returns the first step of an address whose key is not among the head's, and
// whether those are known there. Where none is missing, it is the first whose keys are not known, or else the last.
func (h headKeys) outermostMissing(t *config.Tree, s *eval.Scope, address addrs.Object) (d config.Declaration, level int, known bool) {
	var unknown config.Declaration
	var unknownLevel int
	for ; ; level++ {
		step := plan.CallAt(address, level)
		d = t.Declares(t.Module.Lookup(config.NameOf(step)))
		in := s.Instances(d.Object)
		if h[in] == nil {
			h[in] = map[addrs.InstanceKey]bool{}
			for _, key := range in.Keys() {
				h[in][key] = true
			}
		}
		if !in.Listed() && unknown.Object == nil {
			unknown, unknownLevel = d, level
		}
		switch isLast := level == len(address.Module); {
		case !h[in][step.Key], isLast && unknown.Object == nil:
			return d, level, in.Listed()
		case isLast:
			return unknown, unknownLevel, false
		}
		t, s = d.Child(), s.Child(d.Object, step.Key)
	}
}

// partOf returns the instance of an object, given without keys, that is or holds an instance.
func partOf(object, instance addrs.Object) (addrs.Object, bool) {
	if !change.Covers(object, instance) {
		return instance, false
	}
	return plan.CallAt(instance, len(object.Module)), true
}

// planned returns the instances of an object that an action of the plan lies in.
func (p *pass) planned(object addrs.Object, action plan.Action) (parts []addrs.Object) {
	for _, c := range p.Plan.Actions {
		if part, ok := partOf(object, c.Address); ok && c.Action == action {
			parts = append(parts, part)
		}
	}
	return distinct(parts)
}

// gainedBy returns the instances of an object that are wholly new.
func gainedBy(p *pass, d config.Declaration) []addrs.Object {
	gained := p.planned(d.Addr(), plan.Create)
	if d.Call == nil || len(gained) == 0 {
		return gained
	}
	created, older := map[*eval.Instance]bool{}, map[string]bool{}
	for _, c := range p.Plan.Result.Changes {
		created[c.After] = created[c.After] || c.Action == plan.Create
	}
	for _, instance := range p.Plan.Result.Head.Resources() {
		if part, ok := partOf(d.Addr(), instance.Addr); ok && instance.Addr.Kind == addrs.Resource && !created[instance] {
			older[part.String()] = true
		}
	}
	return slices.DeleteFunc(gained, func(o addrs.Object) bool { return older[o.String()] })
}

// hasKeyedMove reports whether some moved block names a key of an object.
func hasKeyedMove(d config.Declaration) bool {
	for t := d.Tree; t != nil; t = t.Parent {
		if slices.ContainsFunc(t.Module.Moves, func(m config.Move) bool {
			return (m.From.Key != nil || m.To.Key != nil) && plan.Under(t.Addr, m.To).Overlaps(d.Addr())
		}) {
			return true
		}
	}
	return false
}

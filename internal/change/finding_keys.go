package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change/differ"
	"github.com/refgraph/refgraph/internal/eval"
)

// A keyCheck finds the objects that stay while instances of them do not.
type keyCheck struct {
	*rootPair
	reported map[declared]int // the index of the finding about an object of the base

	old, new *world
	varFile  string // the one that the worlds were given, if any
}

// findRekeyed evaluates both revisions with the variables that the root has,
// and again with each changed var file. Where that settles nothing, it goes by
// how the objects repeat.
func (p *rootPair) findRekeyed(im *impact) {
	suspects := p.suspects(im)
	if len(suspects) == 0 {
		return
	}
	k := keyCheck{rootPair: p, reported: map[declared]int{}}
	for _, s := range append([]scenario{{}}, p.scenarios...) {
		k.old, k.new, k.varFile = newWorld(p.base, s.base), newWorld(p.head, s.head), s.file
		for _, d := range suspects {
			k.findShift(d)
		}
		k.findLostInstances(suspects)
	}
	for _, d := range suspects {
		if _, ok := k.reported[d]; !ok {
			k.findOtherRepetition(d)
		}
	}
}

// suspects returns the resources and calls of the base that are moved, or of
// which a change reaches the instances or an argument.
func (p *rootPair) suspects(im *impact) (suspects []declared) {
	if p.base.Root == nil || p.head.Root == nil {
		return nil
	}
	reached := map[declared]bool{}
	note := func(o addrs.Object) {
		if o.Kind == addrs.Variable && len(o.Module) > 0 {
			o = callAt(o, len(o.Module)-1)
		}
		d, _ := lookup(p.head.tree(), o)
		reached[d] = true
	}
	for _, r := range im.byID {
		if r.Certainty != graph.OrderOnly {
			note(r.Ref.Object)
		}
	}
	for _, c := range p.out.Changes {
		if d, ok := lookup(p.head.tree(), c.Ref.Object); ok && d.hasState() && (c.Action == differ.Moved || slices.Equal(c.Ref.Path, shape)) {
			for inner := range d.within() {
				reached[inner] = true
			}
		}
	}
	for old, new := range p.match.became {
		if reached[new] && !neverExists(old) {
			suspects = append(suspects, old)
		}
	}
	slices.SortFunc(suspects, func(a, b declared) int { return a.addr().Compare(b.addr()) })
	return suspects
}

// findLostInstances follows each instance of a resource into the head. One
// that goes with an instance of a module is put down to that module's call.
func (k keyCheck) findLostInstances(suspects []declared) {
	lost := map[declared][]addrs.Object{}
	var culprits []declared
	seen := map[string]bool{}
	for _, d := range suspects {
		if !d.isLeaf() {
			continue
		}
		for _, module := range k.old.instancesOf(d.tree) {
			for _, key := range keysIn(module.scope, d.Object) {
				instance := d.Name.In(module.addr)
				instance.Key = key
				if instance, ok := k.lostPart(instance); ok && !seen[instance.String()] {
					culprit, _ := lookup(k.base.tree(), instance)
					if seen[instance.String()] = true; lost[culprit] == nil {
						culprits = append(culprits, culprit)
					}
					lost[culprit] = append(lost[culprit], instance)
				}
			}
		}
	}
	for _, d := range culprits {
		if _, kept := k.match.became[d]; kept {
			k.reportLost(d, lost[d])
		}
	}
}

// lostPart returns the outermost instance in an address that the head lacks.
func (k keyCheck) lostPart(instance addrs.Object) (addrs.Object, bool) {
	last, exists := k.follow(instance)
	if exists {
		return instance, false
	}
	if _, level := k.new.missing(last); len(last.Module) == len(instance.Module) {
		return callAt(instance, level), true
	}
	return instance, true
}

func (k keyCheck) follow(instance addrs.Object) (addrs.Object, bool) {
	return k.match.moves.follow(instance, true, func(o addrs.Object) bool { _, level := k.new.missing(o); return level < 0 })
}

// gained returns the keys that an object has in the head and that no instance
// of the base takes, in the module instance of one that is lost.
func (k keyCheck) gained(d declared, lost addrs.Object) (keys []addrs.InstanceKey) {
	var before, after *eval.Scope
	lost.Key = addrs.AnyKey{}
	if before, _ = k.old.missing(lost); before == nil {
		return nil
	}
	to, _ := k.follow(lost)
	if after, _ = k.new.missing(to); after == nil || to.Unkeyed().Compare(k.match.became[d].addr()) != 0 {
		return nil
	}
	taken := map[addrs.InstanceKey]bool{}
	for _, lost.Key = range keysIn(before, d.Object) {
		if to, exists := k.follow(lost); exists {
			key, _ := k.new.find(after, k.match.became[d].Object, to.Key)
			taken[key] = true
		}
	}
	return slices.DeleteFunc(keysIn(after, k.match.became[d].Object), func(key addrs.InstanceKey) bool { return taken[key] })
}

func (k keyCheck) reportLost(d declared, lost []addrs.Object) {
	if i, ok := k.reported[d]; ok {
		if earlier := &k.out.Findings[i]; earlier.Instances == nil {
			earlier.Instances = lost
		}
		return
	}
	var keys []addrs.InstanceKey
	for _, instance := range lost {
		if instance.Module.Compare(lost[0].Module) == 0 {
			keys = append(keys, instance.Key)
		}
	}
	after, gained := k.match.became[d], k.gained(d, lost[0])
	f := k.finding(d, Rekeyed)
	f.Instances = lost
	if len(gained) == 0 {
		f.Kind, f.Summary = Dropped, text("%s loses %s", after.Name, instanceList(keys))
		f.Advice = text("A plan may destroy what is lost. Check that this is meant.")
	} else {
		f.Summary = text("%s loses %s and gains %s", after.Name, instanceList(keys), instanceList(gained))
		f.Advice = text("A plan may destroy the one and create the other. If they are the same things, add these blocks, after checking how they are paired.")
		for i := range min(len(keys), len(gained), maxListed) {
			f.Fix += movedKey(after, keys[i], gained[i])
		}
	}
	if lost[0].Module.Compare(d.tree.Addr) != 0 {
		f.Summary = f.Summary.then(text(" in %s", lost[0].Module))
	}
	if len(lost) > len(keys) {
		f.Summary = f.Summary.then(text(fmt.Sprintf(", and loses %d more in other instances of the module", len(lost)-len(keys))))
	}
	k.report(d, f)
}

// maxListed is how many instances a finding spells out.
const maxListed = 8

func instanceList(keys []addrs.InstanceKey) string {
	var names []string
	for _, key := range keys[:min(len(keys), maxListed)] {
		if key == nil {
			return "its only instance"
		}
		names = append(names, key.String())
	}
	if len(keys) > maxListed {
		names = append(names, fmt.Sprintf("and %d more", len(keys)-maxListed))
	}
	return strings.Join(names, ", ")
}

// movedKey moves an instance within its object, under the name that this has in the head.
func movedKey(after declared, from, to addrs.InstanceKey) string {
	a, b := after.Name.In(nil), after.Name.In(nil)
	a.Key, b.Key = from, to
	return movedBlock(a, b)
}

func (k keyCheck) finding(d declared, kind Kind) Finding {
	after := k.match.became[d]
	at := after.Range
	if after.Repetition() != nil {
		at = after.Repetition().Range()
	}
	return Finding{Kind: kind, Object: d.addr(), Location: k.at(at, false), FixDir: k.name(after.tree.Module.Dir)}
}

func (k keyCheck) report(d declared, f Finding) {
	if k.reported[d] = len(k.out.Findings); k.varFile != "" {
		f.Summary = f.Summary.then(text(", with the values in %s", k.name(k.varFile)))
	}
	if k.match.became[d].tree.Installed {
		f.Fix = "" // it would have to go into someone else's module
	}
	k.find(f)
}

// findOtherRepetition reports keys of another type, unless moved blocks deal with them.
func (k keyCheck) findOtherRepetition(d declared) {
	after := k.match.became[d]
	from, to := someKey(d), someKey(after)
	if from == to || d.Call == nil && d.ForEach == nil && after.ForEach == nil || !holdsState(d) {
		return
	}
	for _, address := range []addrs.Object{d.addr(), after.addr()} {
		if slices.ContainsFunc(k.match.moves[address.String()], move.keyed) {
			return
		}
	}
	f := k.finding(d, Rekeyed)
	how := func(d declared) string { return cmp.Or(differ.Repetition(d.Object), "a single instance") }
	f.Summary = text("%s goes from "+how(d)+" to "+how(after), after.Name)
	f.Advice = text("Its instances get other keys, so a plan may destroy them and create them anew. Add a block like this for each.")
	f.Fix, k.varFile = movedKey(after, from, to), ""
	k.report(d, f)
}

func holdsState(d declared) bool {
	for inner := range d.within() {
		if inner.isLeaf() {
			return true
		}
	}
	return false
}

// someKey returns a key of the type that an object's instances have.
func someKey(d declared) addrs.InstanceKey {
	switch {
	case d.Count != nil:
		return addrs.IntKey(0)
	case d.ForEach != nil:
		return addrs.StringKey("KEY")
	}
	return nil
}

func movedBlock(from, to addrs.Object) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", from, to)
}

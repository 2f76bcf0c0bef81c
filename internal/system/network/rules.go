package network

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// A rule allows or denies some traffic in one direction.
type rule struct {
	thing        *system.Thing // nil for one that the cloud adds
	egress, deny bool
	// skips says that it leaves its traffic to the rules of the next owner.
	skips    bool
	owner    any
	priority int
	traffic  traffic
	// far holds the other end. Each list in near must hold the endpoint that the rule applies to.
	far    []*peer
	near   [][]*peer
	doubts doubts
}

// A filter is rules in the order in which they decide. What none fits is denied.
type filter struct {
	rules []*rule
	// atSubnet says that it does not see what stays in the subnet.
	atSubnet bool
}

// filterOf orders rules by priority, with a deny winning a tie.
func filterOf(rules ...[]*rule) *filter {
	f := &filter{rules: slices.Concat(rules...)}
	rank := func(r *rule) int {
		if r.deny {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(f.rules, func(a, b *rule) int { return cmp.Or(a.priority-b.priority, rank(a)-rank(b)) })
	return f
}

// last is a priority after any that a configuration can give.
const last = 1 << 20

// allow returns a rule of the cloud's own.
func allow(egress bool, t traffic, far ...*peer) *rule {
	return &rule{egress: egress, priority: last, traffic: t, far: far}
}

// readRules finds every rule, by the key of what it belongs to.
func (m *Model) readRules(it *system.Thing, table *tables.NetworkTable) {
	v := whole(it)
	if tables.Matches(table.Unmodelled, it.TypeName) {
		name := it.TypeName
		u := unknowns.Unknown{Kind: unknowns.Unsupported, Name: name, Summary: text.Sentencef("What %s allows and denies is not weighed", name), Range: it.Instance.Object.Range}
		u.Remedy = text.Sentencef("Read its rules.")
		m.leaveUnread(v, doubts{{Unknown: u, Of: it}})
	}
	if tables.Matches(table.DefaultGroups, it.TypeName) {
		m.takenOver[defaultGroup{it.Network()}] = true
	}
	for _, names := range table.Rules {
		if !tables.Matches(names.On, it.TypeName) {
			continue
		}
		for _, owner := range m.ownersOf(v, names) {
			for _, block := range blocksOf(v, &names.Ports) {
				for _, r := range m.rulesOf(block, names, owner) {
					r.doubts = r.doubts.with(owner.doubts, block.doubts, it.UnknownsOfExistence())
					if m.rules[owner.key] == nil {
						m.owners = append(m.owners, owner)
					}
					m.rules[owner.key] = append(m.rules[owner.key], r)
				}
			}
		}
	}
}

func (m *Model) ownersOf(v value, names *tables.Rule) []*peer {
	if names.Of == "" {
		return []*peer{canonical(&peer{Party: v.of.Party(), key: v.of})}
	}
	var owners []*peer
	for _, id := range v.read(names.Of) {
		// What holds rules is a group, a network, or of a type that has rules of its own.
		found := m.named(id, func(it *system.Thing) bool {
			return slices.ContainsFunc(tables.NetworkOf(v.of.TypeName).Rules, func(r *tables.Rule) bool { return r.Of == "" && tables.Matches(r.On, it.TypeName) })
		})
		if found == nil {
			found = m.boxesNamed([]value{id}, tables.Network)
		}
		if found == nil {
			found = m.groupsNamed([]value{id})
		}
		for _, owner := range found {
			owners = append(owners, canonical(owner))
		}
	}
	return owners
}

// rulesOf returns one rule, or where its direction or effect is unknown, one for each.
func (m *Model) rulesOf(v value, names *tables.Rule, owner *peer) (rules []*rule) {
	if !v.IsKnown() {
		m.leaveUnread(v, v.unknowns())
		// Nothing can be said of who may come in, but what is known to be let in may be let out, or be denied.
		for _, egress := range either(whole(v.of).holds(names.Egress)) {
			mayDeny := names.Deny != nil
			if egress || mayDeny {
				rules = append(rules, &rule{thing: v.of, egress: egress, deny: mayDeny, traffic: everything, far: []*peer{anyone}, doubts: v.unknowns()})
			}
		}
		return rules
	}
	applies, open := v.holds(&names.Condition)
	if !applies {
		return nil
	}
	t, unknownPorts := trafficOf(v, &names.Ports)
	isEgress, unknownDirection := v.holds(names.Egress)
	denies, unknownEffect := v.holds(names.Deny)
	skips, unknownSkip := v.holds(names.Skip)
	skips = skips && unknownSkip == nil
	priority, unknownPriority := priorityOf(v, names)
	for _, egress := range either(isEgress, unknownDirection) {
		for _, deny := range either(denies, unknownEffect) {
			r := &rule{thing: v.of, egress: egress, deny: deny, skips: skips, owner: owner.key, priority: priority, traffic: t}
			r.doubts = open.with(unknownPorts, unknownDirection, unknownEffect, unknownPriority)
			m.setEnds(r, v, names, owner)
			rules = append(rules, r)
		}
	}
	return rules
}

// anyone is everywhere, where no rule has written that.
var anyone = &peer{addresses: anywhere, kind: unlisted}

func either(holds bool, open doubts) []bool {
	if open != nil {
		return []bool{false, true}
	}
	return []bool{holds}
}

// priorityOf puts a rule whose priority is unknown first, as one that may apply.
func priorityOf(v value, names *tables.Rule) (int, doubts) {
	found := v.read(names.Priority)
	if len(found) == 0 {
		return names.Usual, nil
	}
	if n, ok := number(found[0]); ok && len(found) == 1 {
		return n, nil
	}
	return 0, found[0].unknowns()
}

func (m *Model) setEnds(r *rule, v value, names *tables.Rule, owner *peer) {
	if names.Peers != nil {
		r.far = m.peersOf(v, names.Peers, owner)
		return
	}
	far, near := m.peersOf(v, names.Source, owner), m.peersOf(v, names.Destination, owner)
	if r.egress {
		far, near = near, far
	}
	r.far = far
	if far == nil {
		r.far = []*peer{everywhere}
	}
	r.near = slices.DeleteFunc([][]*peer{near, m.peersOf(v, names.Target, owner)}, func(peers []*peer) bool { return peers == nil })
}

// An unread is a value that bears on access, and that cannot be weighed.
type unread struct {
	of       *system.Thing
	identity string
	unknowns doubts
}

func (m *Model) leaveUnread(v value, why doubts) {
	m.unread = append(m.unread, unread{v.of, eval.Identity(cty.TupleVal([]cty.Value{v.Value})), why})
}

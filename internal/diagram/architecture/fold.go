package architecture

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/system/tables"
)

var (
	glueType = regexp.MustCompile(`_(association|attachment|rule|policy|mapping|membership|binding|permission)$`)
	// mention matches the arguments that speak of a role or a group without joining it.
	mention = regexp.MustCompile(`(^|\.)source_|ingress|egress|allowed|security_group_rules|access_entries`)
)

// fold decides which resources get no node, and finds their hosts.
func (b *builder) fold() {
	for _, it := range b.resources {
		it.foldByType()
	}
	for _, it := range b.resources {
		if it.folded && it.into == nil && it.Group == "" {
			b.foldGlue(it)
		}
	}
	var folded []*item
	for _, it := range b.resources {
		if it.folded {
			folded = append(folded, it)
		}
	}
	for _, it := range b.items {
		// A data source's role or group is shared as a resource's is.
		if it.addr.Kind == addrs.Data && it.Is == tables.Support {
			it.folded, it.into = true, it.users()
		}
	}
	for _, it := range b.items {
		it.members = it.hosts(false)
	}
	b.shelter(folded)
	for _, it := range folded {
		for _, host := range it.hosts(false) {
			host.to.guests = append(host.to.guests, it)
		}
	}
}

// foldByType applies the rules that need only an item's own links.
func (it *item) foldByType() {
	if it.Is != tables.Support && it.Group != "" {
		return
	}
	for _, path := range it.Owner {
		it.into = slices.DeleteFunc(follow(it, anyBlock, path), func(e end) bool { return e.to.Group == helpers })
		// An id such as service/CLUSTER/NAME is not the cluster's.
		if members := slices.DeleteFunc(slices.Clone(it.into), func(e end) bool { return e.to.Is == tables.Cluster }); len(members) > 0 {
			it.into = members
		}
		if len(it.into) > 0 {
			it.folded, it.part = true, true
			return
		}
	}
	it.into = nil
	if it.Is == tables.Support {
		it.folded, it.into = true, it.users()
	}
	if it.into == nil {
		it.into = it.extended()
		it.part = it.into != nil
	}
	it.folded = it.folded || it.part || glueType.MatchString(it.typ)
}

// users returns the items that join or use a support item.
func (it *item) users() (users []end) {
	for _, l := range it.readers {
		// What a module that is not on disk does with a role cannot be told.
		joins := !l.from.isModule() || strings.Contains(l.argument, "security_group")
		if joins && !l.explained && !mention.MatchString(l.argument) && !freeForm.MatchString(l.argument) {
			users = append(users, end{l.from, max(l.doubt, l.from.existence())})
		}
	}
	return users
}

// extended returns the linked items with the longest type that the item's extends.
func (it *item) extended() (ends []end) {
	for _, l := range it.links {
		switch {
		case !it.extends(l.to):
		case ends == nil || len(l.to.typ) > len(ends[0].to.typ):
			ends = []end{l.end}
		case l.to.typ == ends[0].to.typ:
			ends = merge(ends, l.end)
		}
	}
	return ends
}

// foldGlue folds glue that no table has into the card that its type is most
// like. Its other links then give that card's arrows.
func (b *builder) foldGlue(it *item) {
	likeness := -1
	for _, l := range it.links {
		if l.to.Is == tables.Scope || !slices.ContainsFunc(l.to.hosts(true), func(e end) bool { return e.to.Is != tables.Support }) {
			continue
		}
		common := 0
		for word := range strings.SplitSeq(l.to.typ, "_") {
			common += count(strings.Contains(it.typ, word+"_"))
		}
		if common > likeness {
			likeness, it.into, it.part = common, []end{l.end}, true
		}
	}
	if it.into == nil {
		it.into = it.users()
	}
}

// hosts returns the items with nodes that an item is in, which is itself if it
// has one. With owners, it gives only those that it is a part of.
func (it *item) hosts(owners bool) (hosts []end) {
	seen := map[*item]doubt{}
	var visit func(at end)
	visit = func(at end) {
		if before, ok := seen[at.to]; ok && before <= at.doubt {
			return
		}
		seen[at.to] = at.doubt
		if !at.to.folded && at.to.Is != tables.Support {
			hosts = merge(hosts, at)
		} else if at.to.part || !owners {
			for _, next := range at.to.into {
				visit(end{next.to, max(at.doubt, next.doubt)})
			}
		}
	}
	visit(end{to: it})
	return hosts
}

// shelter finds a host for each item that nothing owns or reads: a card that it
// links to or the subnets that it groups, else the only card of its module, else one that counts its kind.
// Parts come last, so that they can follow their owners.
func (b *builder) shelter(folded []*item) {
	cards := b.cardsByModule()
	homeless := slices.DeleteFunc(slices.Clone(folded), func(it *item) bool { return len(it.members) > 0 })
	slices.SortStableFunc(homeless, func(x, y *item) int { return count(x.part) - count(y.part) })
	for _, it := range homeless {
		if it.part && len(it.hosts(false)) > 0 {
			continue
		}
		var hosts []end
		for _, l := range it.links {
			if !l.explained && l.doubt != ambiguous {
				hosts = merge(hosts, slices.DeleteFunc(l.to.hosts(true), func(e end) bool { return e.to.isBox() || !e.to.isManaged() })...)
			}
		}
		for _, box := range it.places() {
			if box.Is == tables.Subnet && box.isManaged() {
				hosts = merge(hosts, end{to: box})
			}
		}
		for module := it.addr.Module; hosts == nil && len(module) > 0; module = module[:len(module)-1] {
			if near := cards[module.String()]; len(near) == 1 || len(near) > 1 && it.Group == helpers {
				hosts = []end{{to: near[0]}}
			} else if len(near) > 1 {
				break
			}
		}
		if hosts == nil {
			hosts = []end{{to: counterOf(it)}}
		}
		it.into, it.part = hosts, false
	}
}

func (b *builder) cardsByModule() map[string][]*item {
	cards := map[string][]*item{}
	for _, it := range b.resources {
		if !it.folded {
			cards[it.addr.Module.String()] = append(cards[it.addr.Module.String()], it)
		}
	}
	return cards
}

// counterOf returns a card for an item with no host. Those of one group in one box are merged.
func counterOf(it *item) *item {
	title := cmp.Or(it.Group, "Other settings")
	icon := cmp.Or(map[string]string{"IAM": "users", "Firewall": "brick-wall", "DNS": "signpost", "Keys": "key-round", "Monitoring": "activity"}[title], "settings")
	return &item{Type: &tables.Type{Title: title, Icon: icon, Group: counted}, address: title, certain: true, links: it.links}
}

// counted is the group of the cards that count what has no host.
const counted = "counted"

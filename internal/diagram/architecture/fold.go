package architecture

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

var (
	glueType = regexp.MustCompile(`_(association|attachment|rule|policy|mapping|membership|binding|permission)$`)
	// mention matches the arguments that speak of a role or a group without joining it.
	mention = regexp.MustCompile(`(^|\.)(source|referenced)_|ingress|egress|allowed|security_group_rules|access_entries|cidr|address_prefix|^addresses$|principal_arn|^members?$|policy_data|inline_policy|(?i:(principal|object)_?id$)`)
)

// fold decides which resources get no node, and finds their hosts.
func (b *builder) fold() {
	for _, it := range b.resources {
		b.foldByType(it)
	}
	for _, it := range b.resources {
		if it.folded && it.into == nil && it.Group == "" {
			b.foldGlue(it)
		}
	}
	for _, it := range slices.Concat(b.resources, b.modules) {
		for _, l := range it.Links {
			// A data source's role or group is shared as a resource's is.
			if read := b.item(l.To); read.Addr.Kind == addrs.Data && read.Is == tables.Support && !read.folded {
				read.folded, read.into = true, read.users()
			}
		}
	}
	b.unfoldNeeded()
	for _, it := range b.items {
		it.members = b.hosts(it.Thing, false)
	}
	folded := slices.DeleteFunc(slices.Clone(b.resources), func(it *item) bool { return !it.folded })
	b.shelter(folded)
	for _, it := range folded {
		for _, host := range b.hosts(it.Thing, false) {
			b.item(host.To).guests = append(b.item(host.To).guests, it)
		}
	}
}

// unfoldNeeded gives a card to each supporting resource with a title that has no host, and
// that data flows through or traffic is allowed to or from.
func (b *builder) unfoldNeeded() {
	var ends []*system.Thing
	for _, t := range b.system.Relations {
		if Kind(t.Kind) == Flow && len(t.Starts) > 0 && len(t.Ends) > 0 {
			for _, e := range slices.Concat(t.Starts, t.Ends) {
				ends = append(ends, e.To)
			}
		}
	}
	for _, a := range b.allowed {
		if a.Kind == system.Network && (a.Exposed || a.From.Thing != nil && a.Within == "") {
			ends = append(ends, a.From.Thing, a.To.Thing)
		}
	}
	for _, thing := range ends {
		if thing != nil && thing.Is == tables.Support && thing.Title != "" && len(b.hosts(thing, false)) == 0 {
			it := b.item(thing)
			it.folded, it.isNeeded = false, true
		}
	}
}

// foldByType applies the rules that need only an item's own links.
func (b *builder) foldByType(it *item) {
	if it.Is != tables.Support && it.Group != "" {
		return
	}
	for _, path := range it.Owner {
		it.into = slices.DeleteFunc(it.Follow(system.AnyBlock, path), func(e system.End) bool { return e.To.Group == system.Helpers })
		// An id such as service/CLUSTER/NAME is not the cluster's.
		if members := slices.DeleteFunc(slices.Clone(it.into), func(e system.End) bool { return e.To.Is == tables.Cluster }); len(members) > 0 {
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
	it.folded = it.folded || it.part || glueType.MatchString(it.TypeName)
}

// users returns the items that join or use a support item.
func (it *item) users() (users []system.End) {
	for _, l := range it.Readers {
		// What a module that is not on disk does with a role cannot be told.
		joins := !l.From.IsModule() || strings.Contains(l.Argument, "security_group")
		isMention := l.Explained || mention.MatchString(l.Argument) || system.IsFreeForm(l.Argument) || it.Group == iam && l.Argument == "name"
		if joins && !isMention && (l.From.Group != dns || it.Group == dns) {
			users = append(users, system.End{To: l.From, Doubt: max(l.Doubt, l.From.Existence())})
		}
	}
	return users
}

// extended returns the linked items with the longest type that the item's extends.
func (it *item) extended() (ends []system.End) {
	for _, l := range it.Links {
		switch {
		case !it.Extends(l.To):
		case ends == nil || len(l.To.TypeName) > len(ends[0].To.TypeName):
			ends = []system.End{l.End}
		case l.To.TypeName == ends[0].To.TypeName:
			ends = system.Merge(ends, l.End)
		}
	}
	return ends
}

// foldGlue folds glue that no table has into the card that its type is most
// like. Its other links then give that card's arrows.
func (b *builder) foldGlue(it *item) {
	likeness := -1
	for _, l := range it.Links {
		if l.To.Is == tables.Scope || !slices.ContainsFunc(b.hosts(l.To, true), func(e system.End) bool { return e.To.Is != tables.Support }) {
			continue
		}
		common := 0
		for word := range strings.SplitSeq(l.To.TypeName, "_") {
			common += oneIf(strings.Contains(it.TypeName, word+"_"))
		}
		if common > likeness {
			likeness, it.into, it.part = common, []system.End{l.End}, true
		}
	}
	if it.into == nil {
		it.into = it.users()
	}
}

// hosts returns the items with nodes that an item is in, which is itself if it
// has one. With owners, it gives only those that it is a part of.
func (b *builder) hosts(thing *system.Thing, owners bool) (hosts []system.End) {
	seen := map[*system.Thing]system.Doubt{}
	var visit func(at system.End)
	visit = func(at system.End) {
		if before, ok := seen[at.To]; ok && before <= at.Doubt {
			return
		}
		seen[at.To] = at.Doubt
		if it := b.item(at.To); !it.folded && b.mayBeCard(at.To) {
			hosts = system.Merge(hosts, at)
		} else if it.part || !owners {
			for _, next := range it.into {
				visit(system.End{To: next.To, Doubt: max(at.Doubt, next.Doubt)})
			}
		}
	}
	visit(system.End{To: thing})
	return hosts
}

// shelter finds a host for each item that nothing owns or reads: a card that it
// links to or the subnets that it groups, else the only card of its module, else one that counts its kind.
// Parts come last, so that they can follow their owners.
func (b *builder) shelter(folded []*item) {
	cards := b.cardsByModule()
	homeless := slices.DeleteFunc(slices.Clone(folded), func(it *item) bool { return len(it.members) > 0 })
	slices.SortStableFunc(homeless, func(x, y *item) int { return oneIf(x.part) - oneIf(y.part) })
	for _, it := range homeless {
		if it.part && len(b.hosts(it.Thing, false)) > 0 {
			continue
		}
		var hosts []system.End
		for _, l := range it.Links {
			if !l.Explained && l.Doubt != system.Ambiguous {
				hosts = system.Merge(hosts, slices.DeleteFunc(b.hosts(l.To, true), func(e system.End) bool { return e.To.IsBox() || !e.To.IsManaged() })...)
			}
		}
		for _, box := range it.places() {
			if box.Is == tables.Subnet && box.IsManaged() {
				hosts = system.Merge(hosts, system.End{To: box})
			}
		}
		for module := it.Addr.Module; hosts == nil && len(module) > 0; module = module[:len(module)-1] {
			if near := cards[module.String()]; len(near) == 1 || len(near) > 1 && it.Group == system.Helpers {
				hosts = []system.End{{To: near[0].Thing}}
			} else if len(near) > 1 {
				break
			}
		}
		if hosts == nil {
			hosts, it.isStray = []system.End{{To: b.lastHost(it)}}, true
		}
		it.into, it.part = hosts, false
	}
}

func (b *builder) cardsByModule() map[string][]*item {
	cards := map[string][]*item{}
	for _, it := range b.resources {
		if !it.folded {
			cards[it.Addr.Module.String()] = append(cards[it.Addr.Module.String()], it)
		}
	}
	return cards
}

// footnoteTitle is that of the card that counts what has no other place.
const footnoteTitle = "Supporting resources"

// lastHost returns the box around an item, or else the footnote. Where all is drawn, it returns a card that counts the item's kind.
func (b *builder) lastHost(it *item) *system.Thing {
	if b.view.All {
		return counterOf(it)
	}
	if boxes := it.places(); len(boxes) > 0 {
		return slices.MaxFunc(boxes, func(x, y *system.Thing) int { return system.Depth(x.Is) - system.Depth(y.Is) })
	}
	return b.footnote
}

// counterOf returns a card for an item with no host. Those of one group in one box are merged.
func counterOf(it *item) *system.Thing {
	title := cmp.Or(it.Group, "Other settings")
	icon := cmp.Or(map[string]string{"IAM": "users", "Firewall": "brick-wall", "DNS": "signpost", "Keys": "key-round", "Monitoring": "activity"}[title], "settings")
	return &system.Thing{Type: &tables.Type{Title: title, Icon: icon, Group: counted}, Address: title, Certain: true, Links: it.Links}
}

// counted is the group of the cards that count what has no host.
const counted = "counted"

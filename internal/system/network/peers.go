package network

import (
	"slices"
	"strings"

	"go4.org/netipx"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A peer is one of the things that an end of a rule names.
type peer struct {
	system.Party
	// addresses is nil for what is picked by its key.
	addresses *netipx.IPSet
	// key is a *system.Thing, a [label] or a [defaultGroup].
	key  any
	kind peerKind
	// doubts says that the rule may not name it.
	doubts doubts
	// unknowns is set for a range that is not known.
	unknowns doubts
}

type peerKind uint8

const (
	// byMembership picks hosts, and is listed only where it picks none.
	byMembership peerKind = iota
	// byAddress is listed as it is written.
	byAddress
	// unlisted is the cloud's own.
	unlisted
)

// A label is the key of what is no thing: a tag, or the id of something outside.
type label string

// ownNetwork is the key of all in the networks that are joined to an endpoint's.
const ownNetwork = label("own network")

var everywhere = &peer{Party: system.Party{Name: "0.0.0.0/0"}, addresses: anywhere, kind: byAddress}

// serviceTags holds the words for addresses that have a meaning here. Others stand for themselves.
var serviceTags = map[string]peer{
	"*":              *everywhere,
	"any":            *everywhere,
	"internet":       {Party: everywhere.Party, addresses: public, kind: byAddress},
	"virtualnetwork": {key: ownNetwork, kind: unlisted},
}

// peersOf returns those that some arguments name. Own is the rule's group.
func (m *Model) peersOf(v value, names *tables.Peers, own *peer) (peers []*peer) {
	if names == nil {
		return nil
	}
	for _, r := range v.read(names.Ranges...) {
		peers = append(peers, m.rangesNamed(r)...)
	}
	peers = slices.Concat(peers, m.groupsNamed(v.read(names.Groups...)), labelsOf("tag:", v.read(names.Tags...)), m.identitiesNamed(v.read(names.Identities...)))
	if isSelf, open := v.fits(names.Self, "true"); isSelf {
		self := *own
		self.doubts = open
		peers = append(peers, &self)
	}
	return peers
}

// named returns the things that a value names, and that a test takes.
func (m *Model) named(v value, takes func(*system.Thing) bool) (peers []*peer) {
	for _, e := range m.system.Named(v.of, v.argument, v.Value) {
		if !takes(e.To) {
			continue
		}
		p := &peer{Party: e.To.Party(), key: e.To, doubts: v.doubts}
		if e.Doubt != system.Sure {
			p.doubts = p.doubts.with(v.unknowns())
		}
		peers = append(peers, p)
	}
	return peers
}

// outside returns the peer for a value that names no thing.
func outside(prefix string, v value) *peer {
	return &peer{Party: system.Party{Name: prefix + v.shown()}, key: label(prefix + v.identity()), doubts: v.doubts}
}

// groupsNamed returns the groups that some values name. A network stands for its default group.
func (m *Model) groupsNamed(values []value) (groups []*peer) {
	for _, v := range values {
		table := tables.NetworkOf(v.of.TypeName)
		found := m.named(v, func(it *system.Thing) bool { return tables.Matches(table.Groups, it.TypeName) })
		if found == nil {
			found = []*peer{outside("", v)}
			found[0].unknowns = v.unknowns()
		}
		for _, group := range found {
			groups = append(groups, canonical(group))
		}
	}
	return groups
}

// A defaultGroup is the key of a network's default group. The network is nil for an account's default one.
type defaultGroup struct{ network *system.Thing }

// canonical gives one key to a network's default group, however it is named.
func canonical(group *peer) *peer {
	if group.Thing == nil || tables.NetworkOf(group.Thing.TypeName) == nil {
		return group
	}
	table := tables.NetworkOf(group.Thing.TypeName)
	if group.Thing.Is == tables.Network && tables.Matches(table.Groups, group.Thing.TypeName) {
		group.key = defaultGroup{group.Thing}
	} else if tables.Matches(table.DefaultGroups, group.Thing.TypeName) {
		group.key = defaultGroup{group.Thing.Network()}
	}
	return group
}

func (m *Model) boxesNamed(values []value, role tables.Role) (boxes []*peer) {
	for _, v := range values {
		for _, box := range m.named(v, func(it *system.Thing) bool { return it.Is == role }) {
			if !slices.ContainsFunc(boxes, func(other *peer) bool { return other.key == box.key }) {
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}

func labelsOf(prefix string, values []value) (labels []*peer) {
	for _, v := range values {
		p := outside(prefix, v)
		if !v.IsKnown() {
			p.unknowns = v.unknowns()
		}
		labels = append(labels, p)
	}
	return labels
}

func (m *Model) identitiesNamed(values []value) (identities []*peer) {
	for _, v := range values {
		found := m.named(v, func(it *system.Thing) bool { return it.Is == tables.Support && it.Group != system.Helpers })
		if found == nil {
			found = labelsOf("", []value{v})
		}
		identities = append(identities, found...)
	}
	return identities
}

// rangesNamed returns the addresses that a value gives: a range, a service tag, or those of a thing.
func (m *Model) rangesNamed(v value) (peers []*peer) {
	if written, known := v.text(); known {
		p, isTag := serviceTags[strings.ToLower(written)]
		if !isTag {
			p = *outside("", v)
			p.kind = byAddress
			p.addresses = setOf(written)
		}
		p.doubts = v.doubts
		return []*peer{&p}
	}
	isPublic := slices.ContainsFunc(eval.Reads(v.Value), func(r eval.Read) bool { return strings.Contains(r.Path.String(), "public") })
	for _, p := range m.named(v, func(it *system.Thing) bool {
		return !isPublic && (rangeArguments(it) != nil || it.IsBox() || m.parts[it])
	}) {
		if m.parts[p.Thing] {
			peers = append(peers, p)
			continue
		}
		ranges := whole(p.Thing).read(rangeArguments(p.Thing)...)
		if isAttribute := len(eval.Origins(v.Value)) == 1 && eval.TermOf(v.Value).Attribute().Instance != nil; isAttribute && !p.Thing.IsBox() && ranges != nil {
			for _, r := range ranges {
				r.doubts = r.doubts.with(p.doubts)
				peers = append(peers, m.rangesNamed(r)...)
			}
		} else if isPartOfIt := slices.ContainsFunc(eval.Reads(v.Value), func(r eval.Read) bool { return !r.Certain }); !isPartOfIt && len(eval.Parts(v.Value)) == 1 {
			p.kind = byAddress
			peers = append(peers, p)
		}
	}
	if peers == nil {
		p := outside("", v)
		p.kind = byAddress
		p.unknowns = v.unknowns()
		peers = []*peer{p}
	}
	return peers
}

// rangeArguments returns those that give a subnet's, a network's or a list's addresses.
func rangeArguments(it *system.Thing) []tables.Reference {
	if table := tables.NetworkOf(it.TypeName); table != nil {
		return tables.Entry(table.Ranges, it.TypeName)
	}
	return nil
}

package network

import (
	"slices"

	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/system"
)

// placeModule makes a host that may send of an unresolved module which is given a group that has other members.
// A group with none stands for it.
func (m *Model) placeModule(it *system.Thing) {
	e := &endpoint{sends: true, keys: map[any]doubts{}, doubts: doubts{it.UnknownItself()}}
	for _, l := range it.Links {
		if !convention.JoinsGroup(l.Argument) {
			continue
		}
		if group := canonical(&peer{Party: l.To.Party(), key: l.To}); m.isAttached[group.key] && !l.To.IsBox() {
			e.keys[group.key] = nil
			e.network = networkOfGroup(group)
		}
	}
	if len(e.keys) > 0 {
		e.takeAddresses()
		e.host = m.hostOf(it)
		e.host.endpoints = []*endpoint{e}
	}
}

// addStandIns makes a host of each group, and of all else that a rule lets in and that is not a known range.
func (m *Model) addStandIns() {
	members := map[any]bool{}
	for _, h := range m.hosts {
		for _, e := range h.endpoints {
			for key := range e.keys {
				members[key] = true
			}
		}
	}
	byKey := map[any]*endpoint{}
	standIn := func(p *peer) *endpoint {
		if byKey[p.key] == nil {
			h := &host{Party: p.Party, standsFor: p, hasMembers: members[p.key] && p.kind == byMembership}
			byKey[p.key] = &endpoint{host: h, keys: map[any]doubts{p.key: nil}, doubts: p.unknowns}
			h.endpoints = []*endpoint{byKey[p.key]}
			m.hosts = append(m.hosts, h)
		}
		return byKey[p.key]
	}
	for _, owner := range m.owners {
		if filter := cloudOf(m.rules[owner.key][0].thing).filterOfGroup(m, owner); filter != nil {
			e := standIn(owner)
			e.takes = true
			e.doubts = nil
			e.network = networkOfGroup(owner)
			e.takeAddresses()
			delete(e.keys, e.network)
			e.keys[owner.key] = nil
			e.filters = append(e.filters, filter)
			e.host.hasMembers = m.isAttached[owner.key]
			m.addTargets(owner, filter, members)
		}
	}
	for _, h := range slices.Clone(m.hosts) {
		for _, p := range h.allowedPeers() {
			if p.addresses != nil || p.kind == unlisted {
				continue
			}
			e := standIn(p)
			e.sends = true
			isGroup := p.Thing != nil && p.kind == byMembership && !m.parts[p.Thing]
			if !isGroup || e.filters != nil {
				continue
			}
			if c := cloudOf(p.Thing); c != nil && c.filtersSenders() {
				e.network = networkOfGroup(p)
				e.filters = []*filter{c.filterOfGroup(m, p)}
			}
		}
	}
}

// addTargets makes a host of each tag, group or unknown range that an owner's rules apply to.
func (m *Model) addTargets(owner *peer, f *filter, members map[any]bool) {
	seen := map[any]bool{}
	for _, r := range f.rules {
		for _, p := range slices.Concat(r.near...) {
			if r.egress || r.deny || p.addresses != nil || p.kind == unlisted || seen[p.key] {
				continue
			}
			seen[p.key] = true
			h := &host{Party: p.Party, standsFor: p, under: owner.Name, hasMembers: members[p.key] && m.isAttached[owner.key]}
			h.endpoints = []*endpoint{{host: h, takes: true, network: networkOfGroup(owner), keys: map[any]doubts{p.key: nil}, filters: []*filter{f}}}
			m.hosts = append(m.hosts, h)
		}
	}
}

package network

import (
	"slices"
	"strings"

	"go4.org/netipx"

	"github.com/refgraph/refgraph/internal/system"
)

// Accesses returns who can reach each host.
func (m *Model) Accesses() (all system.Accesses) {
	for _, to := range m.hosts {
		if !to.hasMembers {
			all.Entries = append(all.Entries, m.beyond(to, &counterpart{})...)
		}
	}
	for _, u := range m.unread {
		all.Unknowns = append(all.Unknowns, u.unknowns...)
	}
	return all
}

// Compare returns what is gained and lost, by what is allowed and not by how it is written.
func Compare(base, head *Model, key system.Key) system.AccessChange {
	change := system.AccessChange{Gained: head.allBeyond(base, key), Lost: base.allBeyond(head, key)}
	for _, pair := range [2][2]*Model{{head, base}, {base, head}} {
		had := map[[2]string]bool{}
		for _, u := range pair[1].unread {
			had[[2]string{key(u.of), u.identity}] = true
		}
		for _, u := range pair[0].unread {
			if !had[[2]string{key(u.of), u.identity}] {
				change.Unknowns = append(change.Unknowns, u.unknowns...)
			}
		}
	}
	return change
}

// A counterpart is the other revision, as far as one host is compared with it. Its zero value allows nothing.
type counterpart struct {
	*Model
	host  *host // may be nil
	hosts map[*host]*host
}

func (m *Model) allBeyond(other *Model, key system.Key) (entries []*system.Access) {
	idOf := func(h *host) [2]string {
		id := [2]string{h.Name}
		if h.Thing != nil {
			id[0] = key(h.Thing)
		}
		if h.standsFor != nil {
			written, _ := h.standsFor.key.(label)
			id[1] = "stands for " + string(written) + h.under
		}
		return id
	}
	byID, same := map[[2]string]*host{}, map[*host]*host{}
	for _, h := range other.hosts {
		byID[idOf(h)] = h
	}
	for _, h := range m.hosts {
		same[h] = byID[idOf(h)]
	}
	for _, to := range m.hosts {
		if !to.hasMembers {
			entries = append(entries, m.beyond(to, &counterpart{other, same[to], same})...)
		}
	}
	return entries
}

// beyond returns what can reach a host, less what can reach its counterpart.
func (m *Model) beyond(to *host, other *counterpart) (entries []*system.Access) {
	if !slices.ContainsFunc(to.endpoints, func(e *endpoint) bool { return e.takes }) {
		return nil
	}
	all := pieces(slices.Concat(to.addressSets(), other.host.addressSets()))
	now, before := to.byPiece(all), other.host.byPiece(all)
	entries = slices.Concat(to.internetEntries(now, before), to.rangeEntries(now, before))
	for _, from := range m.hosts {
		if from == to || from.hasMembers || from.Thing != nil && from.Thing == to.Thing {
			continue
		}
		v := m.between(from, to)
		if v.may.isEmpty() || m.isWithinCluster(from, to, v) {
			continue
		}
		had := before.fromEverywhere(from)
		if other.host != nil && other.hosts[from] != nil {
			had = had.or(other.between(other.hosts[from], other.host))
		}
		for _, entry := range to.entries(from.Party, v.beyond(had)) {
			entry.Within = v.rangeOf(from)
			entries = append(entries, entry)
		}
	}
	if other.Model == nil {
		return entries
	}
	ranges := slices.DeleteFunc(slices.Clone(entries), func(entry *system.Access) bool { return entry.Within != "" })
	return slices.DeleteFunc(entries, func(entry *system.Access) bool { return isImplied(entry, ranges) })
}

// isWithinCluster reports whether all that lets one part of a cluster reach another is the cloud's own doing.
func (m *Model) isWithinCluster(from, to *host, v verdict) bool {
	cluster := m.clusters[from.Thing]
	isWritten := slices.ContainsFunc(v.reasons, func(r reason) bool { return r.peer != nil && r.peer.kind != unlisted })
	return cluster != nil && cluster == m.clusters[to.Thing] && !isWritten
}

// isImplied reports whether a host's gain or loss is only that of a range which holds it.
func isImplied(entry *system.Access, others []*system.Access) bool {
	return entry.Within != "" && slices.ContainsFunc(others, func(other *system.Access) bool {
		isRange := other.From.Name == entry.Within || other.From.Name == system.Internet && strings.HasSuffix(entry.Within, "/0")
		return isRange && !slices.ContainsFunc(entry.Allows, func(allowed string) bool {
			return !slices.Contains(other.Allows, allowed) && other.Allows[0] != "all"
		})
	})
}

func (m *Model) between(from, to *host) (v verdict) {
	for _, source := range from.endpoints {
		for _, target := range to.endpoints {
			if source.sends && target.takes {
				v = v.or(m.reaches(source, target))
			}
		}
	}
	return v
}

// rangeOf returns the range by which a host is let in, or "" where a rule names the host or a group of it.
func (v verdict) rangeOf(from *host) (name string) {
	for _, r := range v.reasons {
		if r.peer != nil && (r.peer.kind != byAddress || from.standsFor != nil) {
			return ""
		} else if r.peer != nil && name == "" {
			name = r.peer.Name
		}
	}
	return name
}

// beyond returns what a verdict adds to another. What is as uncertain in both is no addition.
func (v verdict) beyond(other verdict) verdict {
	sure := v.must.minus(other.may.widened())
	added := verdict{may: v.may.minus(other.may).union(v.must.minus(other.must)), must: sure, reasons: slices.Clip(v.reasons)}
	if added.may.isEmpty() && added.must.isEmpty() {
		return verdict{}
	}
	for _, r := range other.reasons {
		if r.doubts != nil {
			added.reasons = append(added.reasons, reason{traffic: r.traffic, doubts: r.doubts})
		}
	}
	return added
}

// entries returns one for what must pass, and one for what only may.
func (h *host) entries(from system.Party, v verdict) (entries []*system.Access) {
	for i, t := range []traffic{v.must, v.may.minus(v.must)} {
		if t.isEmpty() {
			continue
		}
		entry := &system.Access{Kind: system.Network, From: from, To: h.Party, Allows: t.texts()}
		isPossible := i == 1
		for _, r := range v.reasons {
			if !r.traffic.overlaps(t) || r.doubts != nil && !isPossible {
				continue
			}
			if r.thing != nil && !slices.Contains(entry.Via, r.thing) {
				entry.Via = append(entry.Via, r.thing)
			}
			entry.Unknowns = append(entry.Unknowns, r.doubts...)
		}
		if h.standsFor != nil && h.standsFor.kind == byMembership {
			entry.Conditions = []string{"no member is known"}
		}
		entries = append(entries, entry)
	}
	return entries
}

// addressSets returns those that a host's ingress rules tell apart. The host may be nil.
func (h *host) addressSets() (sets []*netipx.IPSet) {
	if h == nil {
		return nil
	}
	for r := range h.ingress() {
		for _, p := range r.far {
			sets = append(sets, p.addresses)
		}
	}
	for _, e := range h.endpoints {
		sets = append(sets, e.networkAddresses)
	}
	return slices.DeleteFunc(sets, func(set *netipx.IPSet) bool { return set == nil })
}

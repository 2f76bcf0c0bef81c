package network

import (
	"slices"

	"go4.org/netipx"

	"github.com/refgraph/refgraph/internal/system"
)

// An intake is what a host takes from each piece of all addresses.
type intake struct {
	pieces []netipx.IPRange
	// allowed is what the rules allow, and reached what also has a way in from the Internet.
	allowed, reached []verdict
	// exposed is reached, but for the cloud's own endpoints.
	exposed []verdict
}

// byPiece returns a host's intake. The host may be nil.
func (h *host) byPiece(all []netipx.IPRange) *intake {
	in := &intake{all, make([]verdict, len(all)), make([]verdict, len(all)), make([]verdict, len(all))}
	if h == nil {
		return in
	}
	for _, e := range h.endpoints {
		for i, piece := range all {
			isPublic := public.ContainsRange(piece)
			if !e.takes || e.isOutside && !isPublic {
				continue
			}
			v := e.pass(false, remote{piece: piece})
			in.allowed[i] = in.allowed[i].or(v)
			if !isPublic {
				continue
			}
			v = v.and(e.fromInternet)
			in.reached[i] = in.reached[i].or(v)
			if !e.isOwn {
				in.exposed[i] = in.exposed[i].or(v)
			}
		}
	}
	return in
}

// fromInternet returns what most of the Internet has, of the verdicts of the pieces.
func (in *intake) fromInternet(verdicts []verdict) (most verdict) {
	most.may = mostOfTheInternet(in.pieces, func(i int) traffic { return verdicts[i].may })
	if most.may.isEmpty() {
		return most
	}
	most.must = mostOfTheInternet(in.pieces, func(i int) traffic { return verdicts[i].must })
	for i, v := range verdicts {
		// A small range adds nothing to it.
		if sizeOf(in.pieces[i]) > 1<<16 {
			most.reasons = append(most.reasons, v.reasons...)
		}
	}
	return most
}

// fromEverywhere returns what every address is allowed, and so what a host that stands for some is.
func (in *intake) fromEverywhere(from *host) verdict {
	if from.standsFor == nil {
		return verdict{}
	}
	all := passing(everything, nil)
	for i, piece := range in.pieces {
		if publicIPv4.ContainsRange(piece) {
			all = all.and(in.allowed[i])
		}
	}
	return all
}

func (h *host) internetEntries(now, before *intake) []*system.Access {
	internet := system.Party{Name: system.Internet}
	exposed := now.fromInternet(now.exposed).beyond(before.fromInternet(before.exposed))
	entries := h.entries(internet, exposed)
	for _, entry := range entries {
		entry.Exposed = true
	}
	own := now.fromInternet(now.reached).beyond(before.fromInternet(before.reached)).without(exposed.may)
	for _, entry := range h.entries(internet, own) {
		entry.Conditions = append(entry.Conditions, "a caller also needs a permission")
		entries = append(entries, entry)
	}
	return entries
}

func (v verdict) without(t traffic) verdict {
	return verdict{v.may.minus(t), v.must.minus(t), v.reasons}
}

// rangeEntries returns those of each range as written, but for what the Internet's say.
func (h *host) rangeEntries(now, before *intake) (entries []*system.Access) {
	internet := now.fromInternet(now.reached)
	seen := map[string]bool{}
	for _, p := range h.allowedPeers() {
		if p.addresses == nil || p.kind != byAddress || seen[p.Name] {
			continue
		}
		seen[p.Name] = true
		added, hasWayIn := now.beyond(before, p)
		isPublic := p.addresses.Overlaps(public)
		if isPublic {
			possible := added.may.minus(added.must).minus(internet.may)
			added = added.without(internet.must)
			added.may = added.must.union(possible)
		}
		for _, entry := range h.entries(p.Party, added) {
			if isPublic && !hasWayIn && h.standsFor == nil {
				entry.Conditions = append(entry.Conditions, "no direct way in from the Internet")
			}
			if now.deniesPart(p, added.may) {
				entry.Conditions = append(entry.Conditions, "part of the range is denied")
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// wide is the size from which a range is taken to be a part of the Internet, and not somebody's own.
const wide = 1 << 24

// beyond returns what the rules that name a range let in from it, less what another intake takes from there.
func (in *intake) beyond(other *intake, p *peer) (added verdict, hasWayIn bool) {
	isWide := sizeOf(p.addresses.Ranges()...) > wide
	for i, piece := range in.pieces {
		if !p.addresses.ContainsRange(piece) {
			continue
		}
		hasWayIn = hasWayIn || !in.reached[i].may.isEmpty()
		added = added.or(in.allowed[i].by(p.Name).beyond(other.allowed[i]))
		if !isWide && !other.allowed[i].may.isEmpty() {
			// The rule was there, and the way in is new.
			added = added.or(in.reached[i].by(p.Name).beyond(other.reached[i]))
		}
	}
	return added, hasWayIn
}

// by returns the part of a verdict that rests on the rules for one range.
func (v verdict) by(name string) verdict {
	var own traffic
	reasons := slices.DeleteFunc(slices.Clone(v.reasons), func(r reason) bool { return r.peer != nil && !r.names(name) })
	for _, r := range reasons {
		if r.peer != nil {
			own = own.union(r.traffic)
		}
	}
	return verdict{v.may.intersect(own), v.must.intersect(own), reasons}
}

// deniesPart reports whether some of a range does not get all of some traffic.
func (in *intake) deniesPart(p *peer, t traffic) bool {
	hasPublic := p.addresses.Overlaps(public)
	for i, piece := range in.pieces {
		counts := p.addresses.ContainsRange(piece) && (!hasPublic || publicIPv4.ContainsRange(piece))
		if counts && !t.minus(in.allowed[i].may).isEmpty() {
			return true
		}
	}
	return false
}

// names reports whether the rule that let something in has a peer of some name.
func (r reason) names(name string) bool {
	return slices.ContainsFunc(r.rule.far, func(p *peer) bool { return p.Name == name })
}

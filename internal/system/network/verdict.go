package network

import (
	"slices"

	"go4.org/netipx"

	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/text"
)

// A verdict is what may pass and, within that, what must.
type verdict struct {
	may, must traffic
	reasons   []reason
}

// A reason is a rule or a route that some traffic rests on, or a doubt about it.
type reason struct {
	traffic traffic
	thing   *system.Thing // may be nil
	doubts  doubts
	// peer is the one that the rule let in. It is nil for any other reason.
	peer *peer
	rule *rule
}

// passing returns the verdict that some traffic passes, or with doubts that it may.
func passing(t traffic, open doubts, via ...*system.Thing) verdict {
	v := verdict{may: t}
	if open == nil {
		v.must = t
	} else {
		v.reasons = []reason{{traffic: t, doubts: open}}
	}
	for _, it := range via {
		v.reasons = append(v.reasons, reason{traffic: t, thing: it})
	}
	return v
}

func (v verdict) or(other verdict) verdict {
	if other.may.isEmpty() {
		return v
	}
	return verdict{v.may.union(other.may), v.must.union(other.must), slices.Concat(v.reasons, other.reasons)}
}

func (v verdict) and(other verdict) verdict {
	may := v.may.intersect(other.may)
	if may.isEmpty() {
		return verdict{}
	}
	return verdict{may, v.must.intersect(other.must), slices.Concat(v.reasons, other.reasons)}
}

// A remote is the far end of a packet, as an endpoint's filters see it: another endpoint, or a range.
type remote struct {
	*endpoint
	piece netipx.IPRange
	// isJoined says that it lies in the endpoint's network, or in one that is peered with that.
	isJoined bool
}

// pass returns what an endpoint's filters let in from a remote, or out to it.
func (e *endpoint) pass(egress bool, far remote) verdict {
	all := passing(everything, e.doubts)
	for _, f := range slices.Backward(e.filters) {
		staysInSubnet := far.endpoint != nil && far.subnet == e.subnet
		isNamedByID := far.endpoint != nil && far.host.standsFor != nil && far.host.standsFor.kind == byMembership
		if f.atSubnet && (staysInSubnet || isNamedByID) {
			continue
		}
		all = all.and(f.pass(egress, e, far))
		if all.may.isEmpty() {
			break
		}
	}
	return all
}

func (f *filter) pass(egress bool, near *endpoint, far remote) (v verdict) {
	var surelyDenied, maybeDenied traffic
	var denials []reason
	skips := map[any]verdict{}
	for _, r := range f.rules {
		if r.egress != egress {
			continue
		}
		p, open := r.fits(near, far)
		if skipped := skips[r.owner]; p != nil && skipped.may.overlaps(r.traffic) {
			r, open = r.after(skipped, open)
		}
		switch {
		case p == nil:
		case r.skips:
			skips[r.owner] = skips[r.owner].or(passing(r.traffic, open))
		case r.deny && open == nil:
			surelyDenied = surelyDenied.union(r.traffic)
		case r.deny:
			maybeDenied = maybeDenied.union(r.traffic.widened())
			denials = append(denials, reason{traffic: r.traffic.widened(), doubts: open})
		default:
			allowed := r.traffic.minus(surelyDenied)
			isOnTheWay := egress || f.atSubnet
			if allowed.isEmpty() || isOnTheWay && allowed.minus(v.must).isEmpty() {
				continue
			}
			v.may = v.may.union(allowed)
			if open == nil {
				v.must = v.must.union(allowed.minus(maybeDenied))
			}
			if isOnTheWay {
				p = nil
			}
			v.reasons = append(v.reasons, reason{allowed, r.thing, open, p, r})
		}
	}
	v.reasons = append(v.reasons, denials...)
	return v
}

// after returns a rule without what an earlier one has passed on, and the doubts of that.
func (r *rule) after(skipped verdict, open doubts) (*rule, doubts) {
	rest := *r
	rest.traffic = r.traffic.minus(skipped.must)
	for _, why := range skipped.reasons {
		if why.traffic.overlaps(rest.traffic) {
			open = open.with(why.doubts)
		}
	}
	return &rest, open
}

// fits returns the peer by which a rule may apply to a packet, or nil, and what leaves that open.
func (r *rule) fits(near *endpoint, far remote) (*peer, doubts) {
	// Who comes in by a range that is not known is listed under that range.
	p, open := anyFits(r.far, near, far, r.deny || r.egress)
	if p == nil {
		return nil, nil
	}
	for _, peers := range r.near {
		if near.host.standsFor != nil {
			if !r.isFor(near.host, peers) {
				return nil, nil
			}
			continue
		}
		own, openHere := anyFits(peers, near, remote{endpoint: near, isJoined: true}, true)
		if own == nil {
			return nil, nil
		}
		open = open.with(openHere)
	}
	return p, open.with(r.doubts)
}

// isFor reports whether the targets of a rule take in a host that stands for others. What holds
// the rule stands for every range, and a target only for itself.
func (r *rule) isFor(h *host, targets []*peer) bool {
	return slices.ContainsFunc(targets, func(p *peer) bool {
		if p.addresses == nil {
			return p.key == h.standsFor.key || p.key == ownNetwork
		}
		return h.under == "" && !r.deny || holdsAll(p.addresses, everyIPv4.Ranges())
	})
}

// anyFits returns the peer that most surely holds a remote, or nil.
func anyFits(peers []*peer, near *endpoint, far remote, unknownFits bool) (best *peer, open doubts) {
	for _, p := range peers {
		fits, why := p.fits(near, far)
		if !fits && unknownFits && p.unknowns != nil && (far.endpoint != nil || p.kind == byAddress) {
			fits, why = true, p.unknowns
		}
		why = why.with(p.doubts)
		if fits && why == nil {
			return p, nil
		} else if fits && best == nil {
			best, open = p, why
		}
	}
	return best, open
}

func (p *peer) fits(near *endpoint, far remote) (bool, doubts) {
	if far.endpoint == nil {
		set := p.addresses
		if p.key == ownNetwork {
			set = near.networkAddresses
		}
		return set != nil && set.ContainsRange(far.piece), nil
	}
	if open, has := far.keys[p.key]; has && (far.isJoined || p.kind != byAddress || far.host.standsFor != nil || near.isOutside) {
		return true, open
	}
	isLabel := p.Thing == nil && p.kind == byMembership
	switch {
	case p.addresses != nil && holdsAll(p.addresses, everyIPv4.Ranges()):
		return true, nil
	case !far.isJoined:
		return false, nil
	case p.key == ownNetwork:
		return true, nil
	case isLabel && far.unknownLabels != nil:
		return true, far.unknownLabels
	case p.addresses == nil:
		return false, nil
	case far.addresses == nil:
		return !holdsAll(public, p.addresses.Ranges()) && p.addresses.Overlaps(everyIPv4), far.unknownAddress()
	case holdsAll(p.addresses, far.addresses):
		return true, nil
	}
	return slices.ContainsFunc(far.addresses, p.addresses.OverlapsRange), far.unknownAddress()
}

func (e *endpoint) unknownAddress() doubts {
	it := e.host.Thing
	u := unknowns.Unknown{Kind: unknowns.Computed, Name: e.host.Name + " address"}
	u.Summary = text.Sentencef("The address of %s is not known", e.host.Name)
	if it != nil && it.Instance != nil {
		u.Range = it.Instance.Object.Range
	}
	return doubts{{Unknown: u, Of: it}}
}

// reaches returns what one endpoint can send to another.
func (m *Model) reaches(from, to *endpoint) verdict {
	through, isJoined := m.joins(from, to)
	// What stands for itself is listed only where a rule names it, and nothing else reaches another network.
	mustBeNamed := !isJoined || from.host.standsFor != nil
	if mustBeNamed && !to.hasRuleFor(from) {
		return verdict{}
	}
	in := to.pass(false, remote{endpoint: from, isJoined: isJoined})
	if mustBeNamed && !slices.ContainsFunc(in.reasons, func(r reason) bool { return from.isPickedBy(r.peer) }) {
		return verdict{}
	}
	if to.isOutside {
		return in.and(passing(everything, from.doubts))
	}
	return in.and(from.pass(true, remote{endpoint: to, isJoined: true})).and(passing(everything, nil, through...))
}

// hasRuleFor reports whether any of an endpoint's rules names another.
func (e *endpoint) hasRuleFor(other *endpoint) bool {
	names := func(r *rule) bool { return slices.ContainsFunc(r.far, other.isPickedBy) }
	return slices.ContainsFunc(e.filters, func(f *filter) bool { return f != nil && slices.ContainsFunc(f.rules, names) })
}

// isPickedBy takes nil for no peer.
func (e *endpoint) isPickedBy(p *peer) bool {
	if p == nil {
		return false
	}
	_, has := e.keys[p.key]
	return has
}

// joins reports whether two endpoints lie in one network or in peered ones, and returns what peers them.
func (m *Model) joins(from, to *endpoint) (through []*system.Thing, _ bool) {
	switch {
	case to.isOutside:
		return nil, false
	case from.subnet != nil && from.subnet == to.subnet, from.network != nil && from.network == to.network:
		return nil, true
	case from.network == nil || to.network == nil:
		return nil, false
	}
	through = m.peerings[[2]*system.Thing{from.network, to.network}]
	if through == nil {
		return nil, false
	}
	c := cloudOf(through[0])
	return through, c != nil && c.crosses(m, from.subnet, through) && c.crosses(m, to.subnet, through)
}

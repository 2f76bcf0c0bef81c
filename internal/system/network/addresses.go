package network

import (
	"math/big"
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"
)

var (
	anywhere   = setOf("0.0.0.0/0", "::/0")
	everyIPv4  = setOf("0.0.0.0/0")
	globalIPv6 = setOf("2000::/3")
	public     = difference(setOf("0.0.0.0/0", "2000::/3"),
		setOf("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16", "224.0.0.0/3"))
	publicIPv4 = difference(public, globalIPv6)
)

// parseRange reads a prefix, an address, or two addresses with a hyphen between them.
func parseRange(text string) (netipx.IPRange, bool) {
	text = strings.TrimSpace(text)
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return netipx.RangeOfPrefix(prefix), true
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return netipx.IPRangeFrom(address, address), true
	}
	r, err := netipx.ParseIPRange(text)
	return r, err == nil
}

// setOf returns the addresses of some ranges, or nil where none can be read.
func setOf(texts ...string) (set *netipx.IPSet) {
	var b netipx.IPSetBuilder
	for _, text := range texts {
		if r, ok := parseRange(text); ok {
			b.AddRange(r)
			set, _ = b.IPSet()
		}
	}
	return set
}

func difference(a, b *netipx.IPSet) *netipx.IPSet {
	var rest netipx.IPSetBuilder
	rest.AddSet(a)
	rest.RemoveSet(b)
	set, _ := rest.IPSet()
	return set
}

func holdsAll(outer *netipx.IPSet, inner []netipx.IPRange) bool {
	return !slices.ContainsFunc(inner, func(r netipx.IPRange) bool { return !outer.ContainsRange(r) })
}

// pieces cuts all addresses into ranges that each lie wholly in or out of each of some sets.
func pieces(sets []*netipx.IPSet) (all []netipx.IPRange) {
	var starts []netip.Addr
	for _, set := range append([]*netipx.IPSet{anywhere, public}, sets...) {
		for _, r := range set.Ranges() {
			starts = append(starts, r.From())
			if next := r.To().Next(); next.IsValid() {
				starts = append(starts, next)
			}
		}
	}
	slices.SortFunc(starts, netip.Addr.Compare)
	starts = slices.Compact(starts)
	for _, family := range anywhere.Ranges() {
		own := slices.DeleteFunc(slices.Clone(starts), func(a netip.Addr) bool { return !family.Contains(a) })
		for i, start := range own {
			last := family.To()
			if i+1 < len(own) {
				last = own[i+1].Prev()
			}
			all = append(all, netipx.IPRangeFrom(start, last))
		}
	}
	return all
}

func sizeOf(ranges ...netipx.IPRange) (size float64) {
	for _, r := range ranges {
		span := new(big.Int).Sub(new(big.Int).SetBytes(r.To().AsSlice()), new(big.Int).SetBytes(r.From().AsSlice()))
		n, _ := span.Float64()
		size += n + 1
	}
	return size
}

// mostOfTheInternet returns the traffic that more than half of the public
// addresses of one family have, given that of each piece.
func mostOfTheInternet(all []netipx.IPRange, of func(piece int) traffic) (most traffic) {
	for _, family := range []*netipx.IPSet{publicIPv4, globalIPv6} {
		// The shares have no traffic in common.
		type share struct {
			traffic
			size float64
		}
		var shares []share
		for i, piece := range all {
			rest := of(i)
			if rest.isEmpty() || !family.ContainsRange(piece) {
				continue
			}
			var next []share
			for _, s := range shares {
				outside := s.minus(rest)
				next = append(next, share{outside, s.size}, share{s.minus(outside), s.size + sizeOf(piece)})
				rest = rest.minus(s.traffic)
			}
			shares = slices.DeleteFunc(append(next, share{rest, sizeOf(piece)}), share.isEmpty)
		}
		for _, s := range shares {
			if s.size > sizeOf(family.Ranges()...)/2 {
				most = most.union(s.traffic)
			}
		}
	}
	return most
}
